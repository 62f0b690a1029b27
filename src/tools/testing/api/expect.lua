-- Expectations and their matchers.

---@type TestNatives, TestSuite, TestCompare
local native, suite, compare = ...
local show, comparison, same, differences = native.show, compare.lines, compare.same, compare.differences

---@param container any
---@param wanted any
---@return boolean? found nil if it cannot hold anything
local function holds(container, wanted)
  if type(container) == "string" and type(wanted) == "string" then
    return string.find(container, wanted, 1, true) ~= nil
  elseif type(container) ~= "table" then
    return nil
  end
  for _, value in pairs(container) do
    if value == wanted then
      return true
    end
  end
  return false
end

---Each gives nothing if it is satisfied, and otherwise the lines that explain why not.
---@type table<string, fun(actual: any, expected: any, epsilon: number?): string?>
local matchers = {}

function matchers.is(actual, expected, epsilon)
  if same(actual, expected, epsilon) then
    return nil
  end
  local detail = comparison(show(actual), show(expected) .. (epsilon and " ± " .. show(epsilon) or ""))
  if type(actual) == "table" and type(expected) == "table" and #differences(actual, expected) == 0 then
    return detail .. "\nThese are two tables with the same contents: use equals to compare contents."
  end
  return detail
end

function matchers.isnt(actual, expected, epsilon)
  return same(actual, expected, epsilon) and comparison(show(actual), "anything but " .. show(expected)) or nil
end

function matchers.equals(actual, expected, epsilon)
  if type(actual) ~= "table" or type(expected) ~= "table" then
    return matchers.is(actual, expected, epsilon)
  end
  local found = differences(actual, expected, epsilon)
  return found[1] and table.concat(found, "\n") .. "\n" .. comparison(show(actual), show(expected))
end

function matchers.has(actual, expected)
  return holds(actual, expected) ~= true and comparison(show(actual), "something that has " .. show(expected)) or nil
end

function matchers.hasnt(actual, expected)
  return holds(actual, expected) ~= false and comparison(show(actual), "a table or string without " .. show(expected))
    or nil
end

function matchers.matches(actual, pattern)
  local found = type(actual) == "string" and string.find(actual, pattern)
  return not found and comparison(show(actual), "a string that matches " .. show(pattern)) or nil
end

---Whether an error's message has the text. The places that Lua put before it count only for a text that has a line number.
---@param thrown string
---@param wanted string
---@return boolean
local function mentions(thrown, wanted)
  local found = string.find(wanted, ":%d") and 0 or 1
  while found > 0 do
    thrown, found = string.gsub(thrown, "^[^:\n]+:%d+: ", "")
  end
  return string.find(thrown, wanted, 1, true) ~= nil
end

function matchers.throws(actual, expected)
  local wanted = expected == nil and "an error" or "an error that has " .. show(expected)
  if type(actual) ~= "function" then
    return comparison(show(actual) .. ", which is not a function to call", wanted)
  end
  local ok, thrown = pcall(actual)
  if ok then
    return comparison("nothing thrown", wanted)
  elseif expected ~= nil and thrown ~= expected and not mentions(tostring(thrown), tostring(expected)) then
    return comparison(show(thrown), wanted)
  end
  return nil
end

---@param words string
---@param ordered fun(a: any, b: any): boolean
local function ordering(words, ordered)
  return function(actual, bound)
    local comparable, satisfied = pcall(ordered, actual, bound)
    return not (comparable and satisfied) and comparison(show(actual), words .. " " .. show(bound)) or nil
  end
end

-- stylua: ignore start
matchers.above = ordering("above", function(a, b) return a > b end)
matchers.below = ordering("below", function(a, b) return a < b end)
matchers.atLeast = ordering("at least", function(a, b) return a >= b end)
matchers.atMost = ordering("at most", function(a, b) return a <= b end)
-- stylua: ignore end

local MATCHER_NAMES = "is, isnt, equals, has, hasnt, matches, throws, above, below, atLeast and atMost"
local NO_MATCHER = "this expect has no matcher, such as .is(value)"

---An expectation keeps its value, message and place at 1, 2 and 3, where no matcher's name can clash.
local Expectation = {}

---@param expectation table
---@param name string
---@return function
function Expectation.__index(expectation, name)
  local matcher = matchers[name]
  if not matcher then
    error("there is no matcher '" .. tostring(name) .. "': they are " .. MATCHER_NAMES, 2)
  end
  return function(first, second, third)
    if rawequal(first, expectation) then -- called with a colon
      first, second = second, third
    end
    if suite.scope then
      suite.scope.unmatched[expectation] = nil
    end
    suite.checked()
    local detail = matcher(rawget(expectation, 1), first, type(second) == "number" and second or nil)
    if detail then
      local message, place = rawget(expectation, 2) or "", expectation[3]
      suite.fail { file = place.file, line = place.line, message = tostring(message), detail = detail }
    end
    return not detail
  end
end

---@param actual any
---@param message? any
---@return table
return function(actual, message)
  local file, line = native.place()
  local place = { file = file, line = line, message = NO_MATCHER }
  local expectation = setmetatable({ actual, message, place }, Expectation)
  if suite.scope then
    suite.scope.unmatched[expectation] = place
  end
  return expectation
end
