-- The assertions about values and errors. As in luassert, what is expected comes before the actual value.

---@type TestCompare, BustedValues, BustedChains, BustedChecks
local compare, values, chains, checks = ...
local show = checks.show

---Gives whether it holds, what the call returns if not its arguments, and a function that explains a failure.
---@alias BustedAssertion fun(state: BustedState, ...): boolean, table?, fun(): string

---@param names string separated by spaces
---@param needed integer how many arguments it cannot do without
---@param messageAt? integer the argument that is the spec's own message
---@param assertion BustedAssertion
local function define(names, needed, messageAt, assertion)
  for name in string.gmatch(names, "%S+") do
    chains.define("assertion", name, function(state, arguments)
      if arguments.n < needed then
        error(string.format("the assertion '%s' needs %d values, and got %d", name, needed, arguments.n), 0)
      elseif messageAt and arguments[messageAt] ~= nil then
        state.failure_message = arguments[messageAt]
      end
      return assertion(state, values.unpack(arguments))
    end)
  end
end

---@param state BustedState
---@param actual any
---@param wanted string what is expected, unless the check is negated
---@return string
local function unlike(state, actual, wanted)
  return compare.lines(show(actual), (state.mod and "" or "anything but ") .. wanted)
end

---@param names string
---@param wanted string
---@param needed integer
---@param holds fun(value: any): boolean
local function quality(names, wanted, needed, holds)
  define(names, needed, 2, function(state, actual)
    return holds(actual), nil, function()
      return unlike(state, actual, wanted)
    end
  end)
end

-- stylua: ignore start
quality("true", "true", 0, function(value) return value == true end)
quality("false", "false", 0, function(value) return value == false end)
quality("truthy", "a value other than nil or false", 1, function(value) return not not value end)
quality("falsy", "nil or false", 1, function(value) return not value end)
-- stylua: ignore end
for kind in string.gmatch("nil boolean number string table function userdata thread", "%S+") do
  quality(kind, kind == "nil" and kind or "a " .. kind, 0, function(value)
    return type(value) == kind
  end)
end

define("equal equals", 2, 3, function(state, expected, actual)
  return expected == actual,
    nil,
    function()
      local areTwins = state.mod and type(actual) == "table" and values.same(expected, actual, true)
      local hint = areTwins and "\nThese are two tables with the same contents: use same to compare contents." or ""
      return unlike(state, actual, show(expected)) .. hint
    end
end)

define("same", 2, 3, function(state, expected, actual)
  return values.same(expected, actual, true),
    nil,
    function()
      local areTables = state.mod and type(actual) == "table" and type(expected) == "table"
      local lines = areTables and compare.differences(actual, expected) or {}
      lines[#lines + 1] = unlike(state, actual, show(expected))
      return table.concat(lines, "\n")
    end
end)

define("near", 3, 4, function(state, expected, actual, tolerance)
  local middle, value, reach = tonumber(expected), tonumber(actual), tonumber(tolerance)
  if not (middle and value and reach) then
    error(
      string.format("near takes three numbers, and got %s, %s and %s", show(expected), show(actual), show(tolerance)),
      0
    )
  end
  return middle - reach <= value and value <= middle + reach,
    nil,
    function()
      return unlike(state, actual, show(expected) .. " ± " .. show(tolerance))
    end
end)

define("unique", 1, nil, function(state, list, ...)
  local deep = false
  for _, option in pairs { ... } do
    if type(option) == "boolean" then
      deep = option
    else
      state.failure_message = option
    end
  end
  return values.areUnique(list, deep),
    nil,
    function()
      return compare.lines(show(list), state.mod and "no value twice" or "some value twice")
    end
end)

define("holes", 0, nil, function(state, length)
  local list, last = state.payload, 0
  if type(list) ~= "table" then
    error("holes goes after assert.array(list)", 0)
  end
  for key in pairs(list) do
    last = math.type(key) == "integer" and math.max(last, key) or last
  end
  local hole = 1
  while list[hole] ~= nil do
    hole = hole + 1
  end
  local found = hole <= (length or last) and hole or nil
  return found ~= nil,
    { found, n = 1 },
    function()
      return compare.lines(show(list), found and "no hole, but there is one at " .. found or "an array with a hole")
    end
end)

define("returned_arguments", 1, nil, function(state, expected, ...)
  local count = select("#", ...)
  return expected == count, nil, function()
    return unlike(state, count, show(expected) .. " values")
  end
end)

---Looks for a pattern. After it may come `string.find`'s start and `plain`, with the spec's message anywhere among them.
---@param state BustedState
---@param text? string
---@param pattern string
---@return table? captures
local function search(state, text, pattern, ...)
  local options = table.pack(...)
  for index = 1, options.n do
    local option = options[index]
    if option and option ~= true and not tonumber(option) then
      state.failure_message = option
      table.move(options, index + 1, options.n + 1, index)
      break
    end
  end
  if type(pattern) ~= "string" then
    error("a pattern must be a string, and this is " .. show(pattern), 0)
  elseif not text then
    return nil
  elseif options[2] then
    return string.find(text, pattern, options[1], true) and { pattern }
  end
  local captures = { string.match(text, pattern, options[1]) }
  return captures[1] and captures
end

define("match matches", 2, nil, function(state, pattern, actual, ...)
  local text = values.text(actual) or error("a pattern cannot be looked for in " .. show(actual), 0)
  local captures = search(state, text, pattern, ...)
  return captures ~= nil,
    captures or {},
    function()
      return unlike(state, actual, "a string that matches " .. show(pattern))
    end
end)

---@param body any
---@return boolean hasThrown
---@return any thrown less the place that Lua put before it
local function try(body)
  if not values.isCallable(body) then
    error("an assertion about errors takes a function to call, and got " .. show(body), 0)
  end
  local ok, thrown = pcall(body)
  if ok then
    return false, nil
  end
  return true, type(thrown) == "string" and string.gsub(thrown, "^.-:%d+: ", "", 1) or thrown
end

---@param state BustedState
---@param hasThrown boolean
---@param thrown any
---@param wanted? string
---@return fun(): string
local function wrongError(state, hasThrown, thrown, wanted)
  return function()
    local expected = (state.mod and "an error" or "no error") .. (wanted or "")
    return compare.lines(hasThrown and "the error " .. show(thrown) or "nothing thrown", expected)
  end
end

define("error errors", 1, 3, function(state, body, expected)
  local hasThrown, thrown = try(body)
  local isExpected = expected == nil or values.same(expected, thrown, true)
  if type(expected) == "string" and type(thrown) ~= "number" then
    thrown = values.text(thrown) or thrown
    isExpected = thrown == expected
  elseif type(expected) == "number" and type(thrown) == "string" then
    isExpected = tonumber(thrown) == expected
  end
  local wanted = expected ~= nil and " that is " .. show(expected) or nil
  return hasThrown and isExpected,
    { thrown, expected, n = expected == nil and 1 or 2 },
    wrongError(state, hasThrown, thrown, wanted)
end)

define("error_match error_matches match_error matches_error", 2, nil, function(state, body, pattern, ...)
  local hasThrown, thrown = try(body)
  local text = type(thrown) == "boolean" and tostring(thrown) or values.text(thrown)
  local captures = pattern == nil and thrown == nil and {} or search(state, text, pattern, ...)
  local explain = wrongError(state, hasThrown, thrown, " that matches " .. show(pattern))
  return hasThrown and captures ~= nil, captures or { text or thrown, n = 1 }, explain
end)
