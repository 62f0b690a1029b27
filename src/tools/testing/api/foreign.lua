-- Following a project's own copy of CodeaUnit, which runs the tests in its own way.
--
-- The copies agree on little but their method names, a count of failures and the lines that they print.

---@type TestNatives, TestSuite
local native, suite = ...

local foreign = {}

---@param unit table
---@return number
local function failuresOf(unit)
  return type(unit.failures) == "number" and unit.failures or 0
end

---@param unit table the project's `_`
---@param test function its own `test`
---@return function
local function followTest(unit, test)
  return function(self, name, body, ...)
    local file, line = native.place()
    local arguments = table.pack(...)
    suite.test(tostring(name), function()
      local before, failure = failuresOf(unit), nil
      test(self, name, function()
        failure = native.guard(body)
        return failure and error(failure.message, 0)
      end, table.unpack(arguments, 1, arguments.n))
      local output = native.takeOutput()
      suite.checked()
      if failure then
        suite.fail(failure)
      elseif failuresOf(unit) > before or string.find(output, "Actual: ", 1, true) then
        suite.fail { message = "the project's CodeaUnit reports a failure", detail = output }
      end
    end, file, line)
  end
end

---Makes the tests that the project's own `_` runs from now on count.
---@param unit table
function foreign.follow(unit)
  local describe, ignore = unit.describe, unit.ignore
  unit.test = followTest(unit, unit.test)
  function unit.describe(self, name, body)
    suite.describe(tostring(name), function()
      describe(self, name, body)
    end, native.place())
  end
  function unit.ignore(self, name, body)
    suite.test(tostring(name), nil, native.place())
    return ignore and ignore(self, name, body)
  end
end

---Counts the tests that it ran while the project was loading, from what it printed.
---@param output string
function foreign.countPrinted(output)
  for passed, ignored, failed in string.gmatch(output, "(%-?%d+) Passed, (%d+) Ignored, (%d+) Failed") do
    local problem = { message = "the project's CodeaUnit reports a failure", detail = output }
    for _, verdict in ipairs { { passed, {} }, { ignored }, { failed, { problem } } } do
      for _ = 1, math.min(tonumber(verdict[1]) or 0, 10000) do
        suite.report("a test run while loading", nil, nil, verdict[2])
      end
    end
  end
end

return foreign
