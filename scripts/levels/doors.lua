-- Hangs real doors in the doorways that deserve one, once all the carving is done.

local Level = require "levels.level"

local doors = {}

---Whether a cell has rock on two opposite sides and floor on the other two.
---@param level Level
---@param x integer
---@param y integer
---@return boolean
function doors.isFramed(level, x, y)
  local west, south = level:isRock(x - 1, y), level:isRock(x, y - 1)
  return west ~= south and west == level:isRock(x + 1, y) and south == level:isRock(x, y + 1)
end

---@param level Level
---@param cell GridCell
---@return Thing?
function doors.at(level, cell)
  local thing = level:thingAt(cell.x, cell.y)
  return thing and thing.kind == "door" and thing or nil
end

---@param level Level
---@param cell GridCell
---@return boolean
function doors.isBesideDoor(level, cell)
  for _, step in ipairs(Level.DIRECTIONS) do
    if doors.at(level, { x = cell.x + step.x, y = cell.y + step.y }) then
      return true
    end
  end
  return false
end

---Finds every room's entrances, and hangs the doors. Only an entrance adjoins a room, so no other cell is tried.
---@param level Level
function doors.hang(level)
  for _, room in ipairs(level.rooms) do
    room:findEntrances(level)
    for _, cell in ipairs(room.entrances) do
      local fits = level:get(cell.x, cell.y) == "doorway" and doors.isFramed(level, cell.x, cell.y)
      if fits and not doors.at(level, cell) and not doors.isBesideDoor(level, cell) then
        level:add(cell, { kind = "door", solid = true })
      end
    end
  end
end

---The door that is the only way into a room, and so can lock it.
---@param level Level
---@param room Room
---@return Thing?
function doors.onlyWayInto(level, room)
  return #room.entrances == 1 and doors.at(level, room.entrances[1]) or nil
end

return doors
