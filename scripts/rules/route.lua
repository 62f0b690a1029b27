-- Finds the lamplighter's way to a cell through what has been seen, for walking by mouse or finger.

local Level = require "levels.level"

local TRAP_COST, BUMP_COST = 30, 2

local route = {}

---Whether a walk that is only passing should never touch a thing.
---@param level Level
---@param thing Thing
---@return boolean?
local function isInTheWay(level, thing)
  local givesWay = thing.kind == "pot" or (thing.kind == "door" and not thing.locked)
  return (thing.solid and not givesWay) or thing.kind == "stairs" or level:isRaisedSpikes(thing)
end

---The cells to move into, one after another. The last may be something to bump, such as a chest or a sconce.
---@param run Run
---@param target GridCell
---@return GridCell[]? steps Nil if no way is known.
function route.to(run, target)
  local level, disguised = run.level, {}
  local goal = level:thingAt(target.x, target.y)
  if not level:isSeen(target.x, target.y) or (level:isRock(target.x, target.y) and not goal) then
    return nil
  end
  for _, monster in ipairs(level.monsters) do
    disguised[level:index(monster.x, monster.y)] = monster.state == "hiding"
  end
  local area = {
    width = level.width,
    height = level.height,
    blocked = function(x, y)
      local index = level:index(x, y)
      local thing = level.thingsByCell[index]
      if x == target.x and y == target.y then
        return level:isRaisedSpikes(thing)
      end
      local isOpen = level.seen[index] and level.cells[index] ~= "rock" and not disguised[index]
      return not isOpen or (thing and isInTheWay(level, thing))
    end,
    cost = function(x, y)
      local thing = level:thingAt(x, y)
      return thing and (thing.solid and BUMP_COST or thing.kind == "trap" and not thing.used and TRAP_COST) or 1
    end,
  }
  return (grid.path(area, run.hero.x, run.hero.y, target.x, target.y))
end

---The shortest way to bare floor beside a cell.
---@param run Run
---@param target GridCell
---@return GridCell[]? steps
local function beside(run, target)
  local level, shortest = run.level, nil
  for _, side in ipairs(Level.DIRECTIONS) do
    local x, y = target.x + side.x, target.y + side.y
    local steps = not (level:thingAt(x, y) or level:monsterAt(x, y)) and route.to(run, { x = x, y = y })
    if steps and (not shortest or #steps < #shortest) then
      shortest = steps
    end
  end
  return shortest
end

---The step that leads most nearly towards a cell without meeting rock, or none.
---@param run Run
---@param target GridCell
---@return GridCell[] steps
local function stepTowards(run, target)
  local who, steps, best = run.hero, {}, 0
  for _, side in ipairs(Level.DIRECTIONS) do
    local x, y = who.x + side.x, who.y + side.y
    local gain = side.x * (target.x - who.x) + side.y * (target.y - who.y)
    if gain > best and not run.level:isRock(x, y) then
      steps, best = { { x = x, y = y } }, gain
    end
  end
  return steps
end

---As `route.to`, but forgives a rough aim: with no way to the cell it goes beside it, or else takes one step that way.
---@param run Run
---@param target GridCell
---@return GridCell[] steps
function route.towards(run, target)
  return route.to(run, target) or beside(run, target) or stepTowards(run, target)
end

return route
