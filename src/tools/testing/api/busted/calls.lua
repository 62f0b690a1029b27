-- The calls that a spy records, and the assertions about them.

---@type TestCompare, BustedValues, BustedChains, BustedChecks, table
local compare, values, chains, checks, match = ...

local MAX_CALLS_SHOWN = 5

---The arguments or results of one call. The names are luassert's, since specs read them.
---@class BustedCall
---@field vals table copies, as they were at the time
---@field refs table the values themselves

---@return BustedCall
local function record(...)
  local call = { vals = table.pack(...), refs = table.pack(...) }
  for index = 1, call.refs.n do
    if not match.is_matcher(call.refs[index]) then
      call.vals[index] = values.copy(call.refs[index])
    end
  end
  return call
end

---@param call BustedCall
---@param expected table values and matchers
---@return boolean
local function fits(call, expected)
  for index = 1, expected.n do
    local wanted = expected[index]
    if match.is_matcher(wanted) then
      if not wanted(call[wanted.name == "ref" and "refs" or "vals"][index]) then
        return false
      end
    elseif not values.same(call.vals[index], wanted) then
      return false
    end
  end
  return call.vals.n == expected.n
end

---The engine calls `draw` and its kin only if they are functions, so one stands in front of a spy on those.
---@type table<function, table>
local spyBehind = setmetatable({}, { __mode = "k" })

---@return function
local function giving(...)
  local results = table.pack(...)
  return function()
    return values.unpack(results)
  end
end

---@param list table
---@return string
local function showList(list)
  return "(" .. table.concat(checks.assert:format(values.fields(list)), ", ") .. ")"
end

---@param calls BustedCall[]
---@return string
local function showCalls(calls)
  local lines = { #calls == 1 and "1 call" or #calls .. " calls" }
  if #calls > MAX_CALLS_SHOWN then
    lines[1] = lines[1] .. ", of which the last are"
  end
  for index = math.max(1, #calls - MAX_CALLS_SHOWN + 1), #calls do
    lines[#lines + 1] = showList(calls[index].vals)
  end
  return table.concat(lines, "\n")
end

---@param name string
---@param field "calls"|"returnvals"
---@param judge fun(calls: BustedCall[], arguments: table): boolean, fun(): string
local function define(name, field, judge)
  chains.define("assertion", name, function(state, arguments)
    local subject = spyBehind[state.payload] or state.payload
    if not values.isSpy(subject) then
      error(name .. " goes after assert.spy(s), where s is a spy or a stub, not " .. checks.show(subject), 0)
    end
    local calls = subject[field]
    local holds, wanted = judge(calls, arguments)
    return holds,
      nil,
      function()
        return compare.lines(showCalls(calls), (state.mod and "" or "anything but ") .. wanted())
      end
  end)
end

for name, words in pairs { called_with = { "calls", "with " }, returned_with = { "returnvals", "that returned " } } do
  define(name, words[1], function(calls, expected)
    local found = false
    for _, call in ipairs(calls) do
      found = found or fits(call, expected)
    end
    return found, function()
      return "a call " .. words[2] .. showList(expected)
    end
  end)
end

---For each way to count calls: whether too few, just so many, and too many will do.
local COUNTS = {
  called = { false, true, false },
  called_at_least = { false, true, true },
  called_at_most = { true, true, false },
  called_more_than = { false, false, true },
  called_less_than = { true, false, false },
}
for name, allowed in pairs(COUNTS) do
  define(name, "calls", function(calls, arguments)
    local times = arguments[1]
    if times == nil and name == "called" then
      return #calls > 0, giving("a call")
    elseif type(times) ~= "number" then
      error(name .. " takes a number of calls, and got " .. checks.show(times), 0)
    end
    local bound = string.gsub(string.sub(name .. "_", #"called_" + 1), "_", " ")
    local wanted = bound .. times .. (times == 1 and " call" or " calls")
    return allowed[#calls < times and 1 or #calls == times and 2 or 3], giving(wanted)
  end)
end

---@class BustedCalls
local shared = { record = record, fits = fits, giving = giving, spyBehind = spyBehind }

return shared
