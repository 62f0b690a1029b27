-- A rectangle of floor, and the ways into it.

---@class Room
---@field left integer
---@field bottom integer
---@field right integer
---@field top integer
---@field entrances GridCell[] The open cells just outside it, once `findEntrances` has run.
---@field locked? boolean
---@overload fun(left: integer, bottom: integer, width: integer, height: integer): Room
local Room = class()

---@param left integer
---@param bottom integer
---@param width integer
---@param height integer
function Room:init(left, bottom, width, height)
  self.left, self.bottom = left, bottom
  self.right, self.top = left + width - 1, bottom + height - 1
  self.entrances = {}
end

---@return GridCell
function Room:centre()
  return { x = (self.left + self.right) // 2, y = (self.bottom + self.top) // 2 }
end

---@param x integer
---@param y integer
---@return boolean
function Room:contains(x, y)
  return x >= self.left and x <= self.right and y >= self.bottom and y <= self.top
end

---Rooms that only touch do not overlap.
---@param other Room
---@return boolean
function Room:overlaps(other)
  return self.left <= other.right and other.left <= self.right and self.bottom <= other.top and other.bottom <= self.top
end

---@return GridCell[]
function Room:cells()
  local cells = {}
  for y = self.bottom, self.top do
    for x = self.left, self.right do
      cells[#cells + 1] = { x = x, y = y }
    end
  end
  return cells
end

---Corridors cross rooms and run along them, and rooms touch, so only the finished map can say where a room opens.
---@param level Level
function Room:findEntrances(level)
  self.entrances = {}
  local function look(x, y)
    if not level:isRock(x, y) then
      table.insert(self.entrances, { x = x, y = y })
    end
  end
  for x = self.left, self.right do
    look(x, self.bottom - 1)
    look(x, self.top + 1)
  end
  for y = self.bottom, self.top do
    look(self.left - 1, y)
    look(self.right + 1, y)
  end
end

---@param cell GridCell
---@return boolean
function Room:isBesideEntrance(cell)
  for _, entrance in ipairs(self.entrances) do
    if math.abs(entrance.x - cell.x) + math.abs(entrance.y - cell.y) == 1 then
      return true
    end
  end
  return false
end

return Room
