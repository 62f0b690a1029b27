-- Comparing and copying values by luassert's rules, which respect `__eq` and `__index` where CodeaUnit's do not.

---@class BustedValues
---@field Spy table the metatable of every spy
local values = { Spy = { __name = "spy" } }

---@param value any
---@param name string
---@return any
local function metamethod(value, name)
  local metatable = debug.getmetatable(value)
  return metatable and rawget(metatable, name)
end

---@param value any
---@return boolean
function values.isCallable(value)
  return type(value) == "function" or metamethod(value, "__call") ~= nil
end

---@param value any
---@return boolean
function values.isSpy(value)
  return rawequal(debug.getmetatable(value), values.Spy)
end

---@param value any
---@return string? text nil unless it is a string, a number or has `__tostring`
function values.text(value)
  local hasText = type(value) == "string" or type(value) == "number" or metamethod(value, "__tostring")
  return hasText and tostring(value) or nil
end

---Whether two values have the same contents. Two tables of a class that has `__eq` are left to it.
---@param first any
---@param second any
---@param opensFirst? boolean looks into the outermost tables whatever their class
---@return boolean
function values.same(first, second, opensFirst)
  local begun = {}
  local function alike(a, b, opens)
    if type(a) ~= "table" or type(b) ~= "table" then
      return a == b
    elseif values.isSpy(a) or values.isSpy(b) then
      return rawequal(a, b)
    elseif not opens and metamethod(a, "__eq") and rawequal(debug.getmetatable(a), debug.getmetatable(b)) then
      return a == b
    elseif rawequal(a, b) or begun[a] and begun[a][b] then
      return true
    end
    begun[a] = begun[a] or {}
    begun[a][b] = true
    for key, value in next, a do
      if not alike(value, b[key]) then
        return false
      end
    end
    for key in next, b do
      if a[key] == nil then
        return false
      end
    end
    return true
  end
  return alike(first, second, opensFirst)
end

---What makes each of the API's values that a game can change in place.
local MAKERS = { vec2 = vec2, vec3 = vec3, vec4 = vec4, color = color }

---A copy at every depth, with the same metatables. Spies are shared.
---@generic T
---@param original T
---@return T
function values.copy(original)
  local copies = {}
  local function copy(value)
    local make = type(value) == "userdata" and MAKERS[metamethod(value, "__name")]
    if make then
      return make(value:unpack())
    elseif type(value) ~= "table" or values.isSpy(value) then
      return value
    elseif not copies[value] then
      local new = {}
      copies[value] = new
      for key, field in next, value do
        new[key] = copy(field)
      end
      debug.setmetatable(new, debug.getmetatable(value))
    end
    return copies[value]
  end
  return copy(original)
end

---@param original table
---@return table
function values.fields(original)
  local copy = {}
  for key, value in next, original do
    copy[key] = value
  end
  return copy
end

---@param list table
---@param deep? boolean compares by contents
---@return boolean
function values.areUnique(list, deep)
  local earlier = {}
  for _, value in pairs(list) do
    for _, other in ipairs(earlier) do
      if value == other or deep and values.same(value, other, true) then
        return false
      end
    end
    earlier[#earlier + 1] = value
  end
  return true
end

---@param list table one with a count in `n`, or a sequence
---@param from? integer
---@param to? integer
---@return any ...
function values.unpack(list, from, to)
  return table.unpack(list, from or 1, to or list.n or #list)
end

return values
