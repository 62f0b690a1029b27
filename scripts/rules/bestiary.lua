-- Makes monsters from the entries in monsters.lua.

local dice = require "rules.dice"
local monsters = require "monsters"

---@class Monster: GridCell
---@field entry MonsterEntry
---@field health integer
---@field maxHealth integer
---@field speed integer
---@field strength integer
---@field energy integer Gained by speed, and spent on actions.
---@field state "hiding"|"wandering"|"hunting"|"fleeing"
---@field patience integer How many more actions it will hunt out of sight, or flee.
---@field home GridCell
---@field hasFled? boolean
---@field hasWarned? boolean

local bestiary = {}

---Picks an entry of a level up to `depth`, favouring the deeper ones.
---@param rng RandomStream
---@param depth integer
---@return MonsterEntry?
function bestiary.draw(rng, depth)
  return dice.weighted(rng, monsters, function(entry)
    return entry.level <= depth and (entry.frequency or 1) * entry.level ^ 1.5 or 0
  end)
end

---@param entry MonsterEntry
---@param rng RandomStream
---@param cell GridCell
---@return Monster
function bestiary.make(entry, rng, cell)
  local health = dice.roll(rng, entry.health)
  return {
    entry = entry,
    x = cell.x,
    y = cell.y,
    home = { x = cell.x, y = cell.y },
    health = health,
    maxHealth = health,
    speed = dice.roll(rng, entry.speed),
    strength = dice.roll(rng, entry.strength),
    energy = 0,
    state = entry.behaviour == "ambush" and "hiding" or "wandering",
    patience = 0,
  }
end

return bestiary
