-- The steps that a monster can take: at random, towards a cell or away from the lamplighter.

local Level = require "levels.level"
local dice = require "rules.dice"
local lists = require "rules.lists"

local LONGEST_CHASE = { maxCost = 16 }

local moves = {}

---@param level Level
---@param monster Monster
---@param thing Thing?
---@return boolean?
local function stops(level, monster, thing)
  return thing and (thing.solid or (level:isRaisedSpikes(thing) and not monster.entry.flies))
end

---The cell one step from a monster, if it is free.
---@param run Run
---@param monster Monster
---@param step GridCell
---@return GridCell?
local function option(run, monster, step)
  local level, x, y = run.level, monster.x + step.x, monster.y + step.y
  local taken = level:isRock(x, y) or (x == run.hero.x and y == run.hero.y) or level:monsterAt(x, y)
  return not (taken or stops(level, monster, level:thingAt(x, y))) and { x = x, y = y } or nil
end

---@param run Run
---@param monster Monster
---@return GridCell[]
local function options(run, monster)
  local cells = {}
  for _, step in ipairs(Level.DIRECTIONS) do
    cells[#cells + 1] = option(run, monster, step)
  end
  return cells
end

---@param monster Monster
---@param cell GridCell?
---@return boolean moved
local function stepTo(monster, cell)
  if cell then
    monster.x, monster.y = cell.x, cell.y
  end
  return cell ~= nil
end

---@param run Run
---@param monster Monster
---@return boolean moved
function moves.atRandom(run, monster)
  return stepTo(monster, option(run, monster, dice.pick(run.rng, Level.DIRECTIONS)))
end

---Follows the shortest way. Where another monster is in it, tries any step that gets closer, and so surrounds.
---@param run Run
---@param monster Monster
---@param target GridCell
---@return boolean moved
function moves.towards(run, monster, target)
  local area = run.level:area(function(thing)
    return stops(run.level, monster, thing)
  end)
  local path = grid.path(area, monster.x, monster.y, target.x, target.y, LONGEST_CHASE)
  local ideal, closer = path and path[1], nil
  for _, cell in ipairs(options(run, monster)) do
    if ideal and cell.x == ideal.x and cell.y == ideal.y then
      return stepTo(monster, cell)
    elseif Level.distance(cell, target) < Level.distance(monster, target) then
      closer = cell
    end
  end
  return stepTo(monster, closer)
end

---@param run Run
---@param monster Monster
---@return boolean moved False if it is cornered.
function moves.away(run, monster)
  local further = lists.filter(options(run, monster), function(cell)
    return Level.distance(cell, run.hero) > Level.distance(monster, run.hero)
  end)
  return #further > 0 and stepTo(monster, dice.pick(run.rng, further))
end

return moves
