-- What the screens call the buttons that are bound now.

local controls = require "controls"

---Any other button is called by its own name, with a capital.
local NAMES = {
  ["return"] = "Enter",
  escape = "Esc",
  pageup = "Page Up",
  pagedown = "Page Down",
  capslock = "Caps Lock",
  minus = "-",
  equals = "=",
  leftbracket = "[",
  rightbracket = "]",
  backslash = "\\",
  backquote = "`",
  slash = "/",
  period = "Dot",
  kpplus = "Num +",
  kpminus = "Num -",
  kpmultiply = "Num *",
  kpdivide = "Num /",
  kpperiod = "Num .",
  kpenter = "Num Enter",
  lshift = "L Shift",
  rshift = "R Shift",
  lctrl = "L Ctrl",
  rctrl = "R Ctrl",
  lalt = "L Alt",
  ralt = "R Alt",
  lsuper = "L Super",
  rsuper = "R Super",
  pad_lb = "LB",
  pad_rb = "RB",
  pad_lt = "LT",
  pad_rt = "RT",
  pad_ls = "LS",
  pad_rs = "RS",
}

local PREFIXES = { kp = "Num ", mouse = "Mouse ", stick_ = "Stick ", rstick_ = "R stick ", pad_ = "" }

local labels = {}

---@param button string
---@return string
function labels.button(button)
  if NAMES[button] then
    return NAMES[button]
  end
  for prefix, words in pairs(PREFIXES) do
    local rest = button:match("^" .. prefix .. "(.+)")
    if rest then
      return words .. (words == "" and labels.button(rest) or rest)
    end
  end
  return button:sub(1, 1):upper() .. button:sub(2)
end

---@param action string
---@param device Device
---@param most? integer Of its buttons. One unless given.
---@return string
function labels.action(action, device, most)
  local names = {}
  for index, button in ipairs(controls.buttons(action, device)) do
    names[index] = index <= (most or 1) and labels.button(button) or nil
  end
  return names[1] and table.concat(names, ", ") or "none"
end

return labels
