-- The open screens, each a module in this folder. The top one takes the input, and all are drawn, from the bottom up.

---@class Screen
---@field enter? fun(...: any)
---@field update fun() Reads the input.
---@field draw fun()

local stack = {}

---@type string[]
local names = {}

---Screens are named rather than required, because they lead to each other in circles.
---@param name string
---@return Screen
local function screen(name)
  return (require("screens." .. name))
end

---@param name string
---@param ... any For the screen's `enter`.
function stack.open(name, ...)
  table.insert(names, name)
  local enter = screen(name).enter
  if enter then
    enter(...)
  end
end

function stack.close()
  table.remove(names)
end

---Closes every screen and opens one.
---@param name string
---@param ... any
function stack.reset(name, ...)
  names = {}
  stack.open(name, ...)
end

---@return string
function stack.top()
  return names[#names]
end

function stack.update()
  screen(stack.top()).update()
end

function stack.draw()
  for _, name in ipairs(names) do
    screen(name).draw()
  end
end

return stack
