-- The game's actions, and the keys and buttons that do them.

local controls = {}

---@class Direction
---@field action string
---@field x integer
---@field y integer

---@type Direction[]
controls.DIRECTIONS = {
  { action = "north", x = 0, y = 1 },
  { action = "east", x = 1, y = 0 },
  { action = "south", x = 0, y = -1 },
  { action = "west", x = -1, y = 0 },
}

function controls.bind()
  input.bind("north", "up", "w", "kp8", "pad_up", "stick_up")
  input.bind("east", "right", "d", "kp6", "pad_right", "stick_right")
  input.bind("south", "down", "s", "kp2", "pad_down", "stick_down")
  input.bind("west", "left", "a", "kp4", "pad_left", "stick_left")
  input.bind("wait", "space", "period", "kp5", "pad_a")
  input.bind("torch", "t", "pad_x")
  input.bind("inventory", "i", "tab", "pad_y")
  input.bind("map", "m", "pad_back")
  input.bind("help", "h", "slash")
  input.bind("menu", "escape", "pad_start", "mouse2")
  input.bind("confirm", "return", "kpenter", "space", "pad_a")
  input.bind("cancel", "escape", "pad_b", "pad_start", "mouse2")
  input.bind("dismiss", "return", "kpenter", "space", "escape", "pad_a", "pad_b", "pad_start", "mouse1", "mouse2")
end

return controls
