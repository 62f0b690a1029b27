-- Saying how two values differ.

---@type TestNatives
local native = ...
local show = native.show

local MAX_DIFFERENCES = 10
local MAX_DEPTH = 20000

---@param actual string
---@param expected string
---@return string
local function comparison(actual, expected)
  local indent = "\n          "
  return "Actual:   " .. string.gsub(actual, "\n", indent) .. "\nExpected: " .. string.gsub(expected, "\n", indent)
end

---@param a any
---@param b any
---@param epsilon? number
---@return boolean
local function same(a, b, epsilon)
  if a == b then
    return true
  elseif not epsilon or type(a) ~= type(b) then
    return false
  elseif type(a) == "number" then
    return b - epsilon <= a and a <= b + epsilon
  elseif type(a) ~= "userdata" or getmetatable(a).__name ~= getmetatable(b).__name or type(a[1]) ~= "number" then
    return false
  end
  for i = 1, 16 do
    if not same(a[i], b[i], epsilon) then
      return false
    end
  end
  return true
end

---@param actual table
---@param expected table
---@return any[] keys of both, numbers first, then strings, in order
local function keysOf(actual, expected)
  local numbers, strings, others = {}, {}, {}
  local function add(key)
    table.insert(type(key) == "number" and numbers or type(key) == "string" and strings or others, key)
  end
  for key in next, expected do
    add(key)
  end
  for key in next, actual do
    if rawget(expected, key) == nil then
      add(key)
    end
  end
  table.sort(numbers)
  table.sort(strings)
  table.move(strings, 1, #strings, #numbers + 1, numbers)
  return table.move(others, 1, #others, #numbers + 1, numbers)
end

---@param keys any[]
---@return string
local function pathOf(keys)
  local parts = {}
  for i, key in ipairs(keys) do
    local isName = type(key) == "string" and string.find(key, "^[%a_][%w_]*$")
    parts[i] = isName and (i > 1 and "." or "") .. key or "[" .. show(key) .. "]"
  end
  return table.concat(parts)
end

---A line for each place where two tables differ, at any depth.
---@param actualRoot table
---@param expectedRoot table
---@param epsilon? number
---@return string[]
local function differences(actualRoot, expectedRoot, epsilon)
  local found, compared, path = {}, {}, {}
  local function compare(actual, expected)
    if #found > MAX_DIFFERENCES or same(actual, expected, epsilon) then
      return
    elseif type(actual) ~= "table" or type(expected) ~= "table" then
      local line = "at " .. pathOf(path) .. ": actual " .. show(actual) .. ", expected " .. show(expected)
      found[#found + 1] = #found < MAX_DIFFERENCES and line or "and more"
      return
    end
    compared[actual] = compared[actual] or {}
    if compared[actual][expected] then
      return
    elseif #path > MAX_DEPTH then
      error("equals: the tables are nested too deeply to compare")
    end
    compared[actual][expected] = true
    for _, key in ipairs(keysOf(actual, expected)) do
      path[#path + 1] = key
      compare(rawget(actual, key), rawget(expected, key))
      path[#path] = nil
    end
  end
  compare(actualRoot, expectedRoot)
  return found
end

---@class TestCompare
local compare = { lines = comparison, same = same, differences = differences }

return compare
