-- Finds places in a room to put things.

local dice = require "rules.dice"

local TRIES = 30

local spots = {}

---Whether nothing lies or stands in a cell.
---@param level Level
---@param cell GridCell
---@return boolean
function spots.isEmpty(level, cell)
  local x, y = cell.x, cell.y
  return not (level:thingAt(x, y) or level:monsterAt(x, y) or (x == level.start.x and y == level.start.y))
end

---Whether an obstacle here could be walked round. With no entrance beside it and no other thing touching it, even at a
---corner, the cells around it stay joined; so no arrangement of obstacles ever cuts a level in two.
---@param level Level
---@param cell GridCell
---@param room Room
---@return boolean
function spots.isClear(level, cell, room)
  for y = cell.y - 1, cell.y + 1 do
    for x = cell.x - 1, cell.x + 1 do
      if level:thingAt(x, y) and not level:isRock(x, y) then
        return false
      end
    end
  end
  return spots.isEmpty(level, cell) and not room:isBesideEntrance(cell)
end

---Whether a cell is empty, against a wall and out of the way.
---@param level Level
---@param cell GridCell
---@param room Room
---@return boolean
function spots.isByWall(level, cell, room)
  local onEdge = cell.x == room.left or cell.x == room.right or cell.y == room.bottom or cell.y == room.top
  return onEdge and spots.isEmpty(level, cell) and not room:isBesideEntrance(cell)
end

---A random cell that passes a test, in one of some rooms.
---@param level Level
---@param rng RandomStream
---@param rooms Room[]
---@param test fun(level: Level, cell: GridCell, room: Room): boolean
---@return GridCell? cell Nil only if no cell passes.
function spots.find(level, rng, rooms, test)
  -- A few darts nearly always hit, and are much cheaper than listing every cell.
  for _ = 1, #rooms > 0 and TRIES or 0 do
    local room = dice.pick(rng, rooms)
    local cell = { x = rng:random(room.left, room.right), y = rng:random(room.bottom, room.top) }
    if test(level, cell, room) then
      return cell
    end
  end
  for _, room in ipairs(rooms) do
    for _, cell in ipairs(room:cells()) do
      if test(level, cell, room) then
        return cell
      end
    end
  end
end

return spots
