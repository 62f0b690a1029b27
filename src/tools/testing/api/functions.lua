-- Finding test functions: the globals whose names start with "test".
-- They are never used as keys here, because that would change the order in which `pairs` visits the game's objects.

---@type TestNatives, TestSuite
local native, suite = ...

---@class TestFunctions
local functions = {}

---Each such name and function that a spec has assigned, even one that a later definition replaced.
---@type [string, function][]
local assigned = {}

---@param name any
---@param body any
---@return boolean
local function isNamedAsTest(name, body)
  return type(body) == "function" and type(name) == "string" and string.find(name, "^test") ~= nil
end

---Call it with each global that a spec sets.
---@param name any
---@param value any
function functions.noteAssigned(name, value)
  assigned[#assigned + 1] = isNamedAsTest(name, value) and { name, value } or nil
end

---@param accept fun(file: string): boolean which files to look in
---@return TestEntry[] tests those that have no parameters
---@return TestEntry[] others
function functions.find(accept)
  local tests, others, seen = {}, {}, {}
  local function add(name, body)
    local info = debug.getinfo(body, "Su")
    local file, line = string.match(info.source, "^@(.*)"), info.linedefined
    if file and accept(file) and not rawequal(seen[name], body) then
      local function run()
        suite.testFunction(name, body, file, line)
      end
      seen[name] = body
      table.insert(
        (info.nparams > 0 or info.isvararg) and others or tests,
        { run = run, name = name, body = body, file = file, line = line }
      )
    end
  end
  for _, pair in ipairs(assigned) do
    add(pair[1], pair[2])
  end
  for name, body in next, _G do
    if isNamedAsTest(name, body) then
      add(name, body)
    end
  end
  return tests, others
end

---Fails each of the `others` that has not served as a helper.
---@param others TestEntry[]
function functions.failUncalled(others)
  for _, entry in ipairs(others) do
    if not native.filtered() and not native.hasRun(entry.body) then
      local why = "it never ran: a test function has no parameters, and nothing calls this one"
      suite.neverRan(why, entry.name, entry.file, entry.line)
    end
  end
end

---Fails each one in the game's files that another has replaced.
function functions.failReplaced()
  for _, twin in ipairs(native.replacedTests()) do
    local why = "it never ran, since the function of the same name at " .. twin.by .. " replaces it"
    suite.neverRan(why, twin.name, twin.file, twin.line)
  end
end

return functions
