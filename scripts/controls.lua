-- The game's actions, the keys and buttons that do them, and the rules for changing those.
-- The menus' own buttons never change, so the options can always be reached and undone.

local lists = require "rules.lists"

local controls = {}

---@alias Device "keys"|"pad"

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

---What a player may rebind. Each needs a key and a gamepad button, so that it has one to give in a swap.
---@type { action: string, label: string, buttons: string[] }[]
controls.ACTIONS = {
  { action = "north", label = "Move up", buttons = { "up", "w", "kp8", "pad_up", "stick_up" } },
  { action = "west", label = "Move left", buttons = { "left", "a", "kp4", "pad_left", "stick_left" } },
  { action = "south", label = "Move down", buttons = { "down", "s", "kp2", "pad_down", "stick_down" } },
  { action = "east", label = "Move right", buttons = { "right", "d", "kp6", "pad_right", "stick_right" } },
  { action = "wait", label = "Wait a turn", buttons = { "space", "period", "kp5", "pad_a" } },
  { action = "torch", label = "Torch on, off", buttons = { "t", "pad_x" } },
  { action = "inventory", label = "Inventory", buttons = { "i", "tab", "pad_y" } },
  { action = "map", label = "Map", buttons = { "m", "pad_back" } },
  { action = "help", label = "Help", buttons = { "h", "slash", "pad_lb" } },
}

controls.BELT_KEYS = { "1", "2", "3", "4", "5", "6", "7", "8", "9" }

---The action that goes each way in a menu.
local STEERING = { north = "menuUp", east = "menuRight", south = "menuDown", west = "menuLeft" }

function controls.bind()
  for _, entry in ipairs(controls.ACTIONS) do
    input.bind(entry.action, table.unpack(entry.buttons))
    if STEERING[entry.action] then
      input.bind(STEERING[entry.action], table.unpack(entry.buttons))
    end
  end
  input.bind("menu", "escape", "pad_start", "mouse2")
  input.bind("confirm", "return", "kpenter", "space", "pad_a")
  input.bind("cancel", "escape", "pad_b", "pad_start", "mouse2")
  input.bind("dismiss", "confirm", "cancel", "mouse1")
  input.bind("menuButton", "dismiss", "menuUp", "menuRight", "menuDown", "menuLeft")
  input.bind("point", "mouse1")
  input.bind("belt", table.unpack(controls.BELT_KEYS))
end

---Whether an action of the player's was pressed in a menu, by a button that has no other meaning there.
---@param action string
---@return boolean
function controls.pressedInMenu(action)
  return input.pressed(action) and not input.pressed("menuButton")
end

---Whether to move in a menu, by its own buttons or by those that the player walks with.
---@param direction "north"|"east"|"south"|"west"
---@return boolean
function controls.steers(direction)
  local isMenuButton = input.down("menuButton") or input.pressed("menuButton")
  return input.repeated(STEERING[direction]) or (input.repeated(direction) and not isMenuButton)
end

---@param button string
---@return Device
local function deviceOf(button)
  return (button:find("^pad_") or button:find("stick_")) and "pad" or "keys"
end

---@param action string
---@param device Device
---@return string[]
function controls.buttons(action, device)
  return lists.filter(input.bindings(action), function(button)
    return deviceOf(button) == device
  end)
end

---@param action string
---@param button string
---@return boolean
local function has(action, button)
  for _, bound in ipairs(input.bindings(action)) do
    if bound == button then
      return true
    end
  end
  return false
end

---The fixed action that keeps a button from being given to another.
---@param button string
---@return "menu"|"point"|"belt"|nil
function controls.keeperOf(button)
  return has("menu", button) and "menu" or has("point", button) and "point" or has("belt", button) and "belt" or nil
end

---Gives an action these buttons on one device, and leaves those of the other.
---@param action string
---@param device Device
---@param buttons string[]
local function replace(action, device, buttons)
  local others = controls.buttons(action, device == "pad" and "keys" or "pad")
  input.rebind(action, table.move(others, 1, #others, #buttons + 1, buttons))
end

---Makes a button the action's only one on its device. An action that so loses its last gets this one's old button.
---@param action string
---@param button string
---@return string? loser The label of the action that had it.
function controls.assign(action, button)
  local device, loser = deviceOf(button), nil
  local spare = controls.buttons(action, device)[1]
  for _, other in ipairs(controls.ACTIONS) do
    if other.action ~= action and has(other.action, button) then
      local left = lists.filter(controls.buttons(other.action, device), function(bound)
        return bound ~= button
      end)
      replace(other.action, device, left[1] and left or { spare })
      loser = other.label
    end
  end
  replace(action, device, { button })
  return loser
end

---Takes up saved bindings, but none for the menus' own actions.
---@param saved any What `input.overrides` gave. Nil brings back the defaults.
function controls.restore(saved)
  local allowed = {}
  for _, entry in ipairs(type(saved) == "table" and controls.ACTIONS or {}) do
    allowed[entry.action] = saved[entry.action]
  end
  input.overrides(allowed)
end

return controls
