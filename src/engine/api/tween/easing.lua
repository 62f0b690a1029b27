-- The easing curves. Each family is one curve from (0, 0) to (1, 1); its four forms are made by
-- turning that curve about and joining halves. Scripts see them with Robert Penner's arguments.

local cos, sqrt, pi = math.cos, math.sqrt, math.pi

---@alias Curve fun(progress: number): number

---@param overshoot number
---@return Curve
local function back(overshoot)
  return function(p)
    return p * p * ((overshoot + 1) * p - overshoot)
  end
end

---@param period number
---@return Curve
local function elastic(period)
  return function(p)
    return 2 ^ (10 * (p - 1)) * cos((p - 1) * 2 * pi / period)
  end
end

-- Each arc of a bounce, seen from the end: where it stops, where its top is, and how low that is.
local ARCS = { { 1, 0, 0 }, { 2, 1.5, 0.75 }, { 2.5, 2.25, 0.9375 }, { math.huge, 2.625, 0.984375 } }

---@type Curve
local function bounce(p)
  local x = (1 - p) * 2.75
  local index = 1
  while index < #ARCS and x >= ARCS[index][1] do
    index = index + 1
  end
  local offset = x - ARCS[index][2]
  return 1 - (offset * offset + ARCS[index][3])
end

---@param exponent integer
---@return Curve
local function power(exponent)
  return function(p)
    local result = p
    for _ = 2, exponent do
      result = result * p
    end
    return result
  end
end

---The `In` curves, with a gentler one for `InOut` where Penner has it.
---@type { name: string, curve: Curve, inOut: Curve? }[]
local FAMILIES = {
  { name = "quad", curve = power(2) },
  { name = "cubic", curve = power(3) },
  { name = "quart", curve = power(4) },
  { name = "quint", curve = power(5) },
  {
    name = "sine",
    curve = function(p)
      return 1 - cos(p * pi / 2)
    end,
  },
  {
    name = "expo",
    curve = function(p)
      return 2 ^ (10 * (p - 1))
    end,
  },
  {
    name = "circ",
    curve = function(p)
      return 1 - sqrt(1 - p * p)
    end,
  },
  { name = "elastic", curve = elastic(0.3), inOut = elastic(0.45) },
  { name = "back", curve = back(1.70158), inOut = back(1.70158 * 1.525) },
  { name = "bounce", curve = bounce },
}

---@param curve Curve
---@return Curve
local function reversed(curve)
  return function(p)
    return 1 - curve(1 - p)
  end
end

---@param first Curve
---@param second Curve
---@return Curve
local function joined(first, second)
  return function(p)
    if p < 0.5 then
      return first(2 * p) / 2
    end
    return 0.5 + second(2 * p - 1) / 2
  end
end

---@param curve Curve
---@return Easing
local function penner(curve)
  return function(time, start, change, duration)
    -- Some curves only come close to their ends.
    local progress = time <= 0 and 0 or time >= duration and 1 or curve(time / duration)
    return start + change * progress
  end
end

---@type table<string, Easing>
local easing = {}

function easing.linear(time, start, change, duration)
  return start + change * (time / duration)
end

for _, family in ipairs(FAMILIES) do
  local name, curve, half = family.name, family.curve, family.inOut or family.curve
  easing[name .. "In"] = penner(curve)
  easing[name .. "Out"] = penner(reversed(curve))
  easing[name .. "InOut"] = penner(joined(half, reversed(half)))
  easing[name .. "OutIn"] = penner(joined(reversed(curve), curve))
end

return easing
