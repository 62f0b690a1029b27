-- Fills a level's rooms with treasure, light, traps and monsters. Nothing here can make a level impossible.

local bestiary = require "rules.bestiary"
local dice = require "rules.dice"
local items = require "items"
local lists = require "rules.lists"
local monsters = require "monsters"
local spots = require "levels.spots"
local store = require "rules.store"
local traps = require "traps"

-- No monster starts this near to the lamplighter.
local SAFE_DISTANCE = 7

local furnish = {}

---@param rng RandomStream
---@return string id
local function loot(rng)
  local item = dice.weighted(rng, items, function(item)
    return item.loot or 0
  end)
  return (item or items[1]).id
end

---@param rng RandomStream
---@param depth integer
---@param richness integer
---@return table
function furnish.chest(rng, depth, richness)
  local item = (richness > 1 or dice.chance(rng, 0.5)) and loot(rng) or nil
  return { kind = "chest", solid = true, amount = richness * (rng:random(6, 12) + 2 * depth), item = item }
end

---Puts a thing in one of the rooms, if there is space.
---@param level Level
---@param rng RandomStream
---@param rooms Room[]
---@param test fun(level: Level, cell: GridCell, room: Room): boolean
---@param thing table
local function put(level, rng, rooms, test, thing)
  local cell = spots.find(level, rng, rooms, test)
  if cell then
    level:add(cell, thing)
  end
end

---@param level Level
---@param rng RandomStream
---@param rooms Room[]
function furnish.merchant(level, rng, rooms)
  local function isStall(_, cell, room)
    return cell.y == room.top and level:isRock(cell.x + 1, cell.y + 1) and spots.isClear(level, cell, room)
  end
  local cell = spots.find(level, rng, rooms, isStall) or spots.find(level, rng, rooms, spots.isClear)
  if cell then
    level:add(cell, { kind = "merchant", solid = true, stock = store.freshStock() })
  end
end

---@param level Level
---@param rng RandomStream
---@param depth integer
function furnish.treasure(level, rng, depth)
  for _, room in ipairs(level.rooms) do
    if room.locked then
      put(level, rng, { room }, spots.isClear, furnish.chest(rng, depth, 3))
    end
  end
  for _ = 1, 2 do
    put(level, rng, level.rooms, spots.isClear, furnish.chest(rng, depth, 1))
  end
  for _ = 1, 5 do
    put(level, rng, level.rooms, spots.isEmpty, { kind = "gold", amount = rng:random(3, 7) + depth })
  end
  put(level, rng, level.rooms, spots.isEmpty, { kind = "item", item = loot(rng) })
end

---@param level Level
---@param rng RandomStream
---@param depth integer
function furnish.traps(level, rng, depth)
  for _ = 1, depth + 1 do
    local entry = dice.weighted(rng, traps, function(trap)
      return trap.level <= depth and 1 or 0
    end)
    if entry then
      put(level, rng, level.rooms, spots.isClear, { kind = "trap", trap = entry.name })
    end
  end
end

---Pots break at a touch, so unlike other obstacles they may crowd together.
---@param level Level
---@param rng RandomStream
function furnish.pots(level, rng)
  for _ = 1, 9 do
    local pot, roll = { kind = "pot", solid = true }, rng:random(10)
    pot.amount = roll <= 4 and roll or nil
    pot.item = roll == 10 and loot(rng) or nil
    put(level, rng, level.rooms, spots.isByWall, pot)
  end
end

---Hangs a sconce on the north wall of each room. The first room's and the merchant's are burning already.
---@param level Level
---@param rng RandomStream
function furnish.sconces(level, rng)
  local merchant = lists.find(level.things, "kind", "merchant")
  for _, room in ipairs(level.rooms) do
    local cell = spots.find(level, rng, { room }, function(_, below)
      local x, y = below.x, below.y
      return y == room.top and level:isRock(x, y + 1) and not level:thingAt(x, y) and not level:thingAt(x, y + 1)
    end)
    if cell then
      local lit = room:contains(level.start.x, level.start.y) or (merchant and room:contains(merchant.x, merchant.y))
      level:add({ x = cell.x, y = cell.y + 1 }, { kind = "sconce", solid = true, used = lit or nil })
    end
  end
end

---@param level Level
---@param rng RandomStream
---@param depth integer
---@param count integer
function furnish.monsters(level, rng, depth, count)
  local function isLair(_, cell, room)
    return level.distance(cell, level.start) >= SAFE_DISTANCE and spots.isClear(level, cell, room)
  end
  for _ = 1, count do
    local entry, cell = bestiary.draw(rng, depth), spots.find(level, rng, level.rooms, isLair)
    if entry and cell then
      table.insert(level.monsters, bestiary.make(entry, rng, cell))
    end
  end
end

---Posts the guardian beside the goal.
---@param level Level
---@param rng RandomStream
---@param goal GridCell
function furnish.guard(level, rng, goal)
  local entry = lists.find(monsters, "behaviour", "guard")
  if entry then
    local guard = bestiary.make(entry, rng, goal)
    guard.y = goal.y + 1
    table.insert(level.monsters, guard)
  end
end

return furnish
