-- Carves the cells of one corridor as it is walked, and marks a doorway wherever it leaves or meets existing floor.

---@class Marker
---@field level Level
---@field seeking "rock"|"floor"|nil Nil before the first cell.
---@field lastX integer
---@field lastY integer
---@overload fun(level: Level): Marker
local Marker = class()

---@param level Level
function Marker:init(level)
  self.level = level
end

---@param x integer
---@param y integer
function Marker:visit(x, y)
  if self.level:isRock(x, y) then
    self.level:set(x, y, self.seeking == "rock" and "doorway" or "floor")
    self.seeking = "floor"
  else
    if self.seeking == "floor" then
      self.level:set(self.lastX, self.lastY, "doorway")
    end
    self.seeking = "rock"
  end
  self.lastX, self.lastY = x, y
end

return Marker
