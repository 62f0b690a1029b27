-- `lerp` and `clamp`.

local type, getmetatable = type, getmetatable
local Color = getmetatable(color())

---@param name string
---@param position integer
---@param expected string
---@param value any
local function refuse(name, position, expected, value)
  local got = type(value) == "userdata" and getmetatable(value).__name or type(value)
  error(("bad argument #%d to '%s' (%s expected, got %s)"):format(position, name, expected, got), 3)
end

---@generic T
---@param from T
---@param to T
---@param amount number
---@return T
function lerp(from, to, amount)
  local kind = getmetatable(from)
  if type(amount) ~= "number" then
    refuse("lerp", 3, "number", amount)
  elseif type(from) == "number" then
    if type(to) ~= "number" then
      refuse("lerp", 2, "number", to)
    end
    return amount == 1 and to + 0.0 or from + (to - from) * amount
  elseif type(kind) ~= "table" or not kind.__sub or type(from) == "string" then
    refuse("lerp", 1, "number, vector or color", from)
  elseif getmetatable(to) ~= kind then
    refuse("lerp", 2, kind.__name or "another of the same class", to)
  end
  -- A colour's own arithmetic stops at 0 and 255, which would spoil the difference.
  return kind == Color and kind.mix(to, from, amount) or from + (to - from) * amount
end

---@param value number
---@param low number
---@param high number
---@return number
function clamp(value, low, high)
  if type(value) ~= "number" then
    refuse("clamp", 1, "number", value)
  elseif type(low) ~= "number" then
    refuse("clamp", 2, "number", low)
  elseif type(high) ~= "number" then
    refuse("clamp", 3, "number", high)
  end
  value = value > high and high or value
  return value < low and low or value
end
