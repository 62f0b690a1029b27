-- LuaJIT's libraries: `bit`, whose numbers are signed and have 32 bits, `table.new` and `table.clear`.

---@type table<string, function>
local builtIn = ...

local mathType, fmod, floor = math.type, math.fmod, math.floor

---An argument's lowest 32 bits, with whatever above them. A fraction goes to the nearest whole number, or the even one.
---@param value any
---@return integer
local function bits(value)
  if mathType(value) == "integer" then
    return value
  end
  local number = tonumber(value)
  if not number then
    error("bad argument to a function of 'bit' (number expected, got " .. type(value) .. ")", 3)
  end
  local rounded = fmod(number, 0x1p32) + 0x1.8p52 - 0x1.8p52
  return rounded == rounded and floor(rounded) or 0
end

---@param value integer
---@return integer
local function signed(value)
  return (value + 0x80000000 & 0xffffffff) - 0x80000000
end

---@param combine fun(a: integer, b: integer): integer
---@return fun(...: number): integer
local function overAll(combine)
  return function(first, ...)
    local result = bits(first)
    for i = 1, select("#", ...) do
      result = combine(result, bits((select(i, ...))))
    end
    return signed(result)
  end
end

---@param shift fun(value: integer, count: integer): integer
---@return fun(value: number, count: number): integer
local function shifting(shift)
  return function(value, count)
    return signed(shift(bits(value) & 0xffffffff, bits(count) & 31))
  end
end

-- stylua: ignore
local library = {
  band = overAll(function(a, b) return a & b end),
  bor = overAll(function(a, b) return a | b end),
  bxor = overAll(function(a, b) return a ~ b end),
  lshift = shifting(function(value, count) return value << count end),
  rshift = shifting(function(value, count) return value >> count end),
  arshift = shifting(function(value, count) return signed(value) // (1 << count) end),
  rol = shifting(function(value, count) return value << count | value >> 32 - count end),
  ror = shifting(function(value, count) return value >> count | value << 32 - count end),
}

---@param value number
---@return integer
function library.tobit(value)
  return signed(bits(value))
end

---@param value number
---@return integer
function library.bnot(value)
  return signed(~bits(value))
end

---@param value number
---@return integer
function library.bswap(value)
  return (string.unpack(">i4", string.pack("<I4", bits(value) & 0xffffffff)))
end

---@param value number
---@param digits? number negative for capitals
---@return string
function library.tohex(value, digits)
  local count = signed(bits(digits or 8))
  local all = string.format(count < 0 and "%08X" or "%08x", bits(value) & 0xffffffff)
  return string.sub(all, 9 - math.min(math.abs(count), 8))
end

bit = library

function builtIn.bit()
  return library
end

builtIn["table.new"] = function()
  function _G.table.new()
    return {}
  end
  return _G.table.new
end

builtIn["table.clear"] = function()
  ---@param list table
  function _G.table.clear(list)
    for key in next, list do
      rawset(list, key, nil)
    end
  end
  return _G.table.clear
end
