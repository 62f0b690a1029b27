-- Running features and tests. As in CodeaUnit, each runs at the moment that it is declared.

---@class TestNatives
---@field testing boolean whether this is `sconce test`
---@field shipped boolean
---@field depended boolean whether the project lists CodeaUnit as a dependency
---@field guard fun(body: function): TestProblem?
---@field report fun(feature: string, name: string, file: string?, line: integer?, problems: TestProblem[]?, output: string?)
---@field show fun(value: any): string
---@field place fun(): string?, integer?
---@field takeOutput fun(): string
---@field isGameCode fun(file: string): boolean
---@field loadOrder fun(file: string): integer?
---@field selects fun(name: string): boolean
---@field filtered fun(): boolean
---@field executing fun(starting: boolean)
---@field turn fun(): string changes with each frame and each reload
---@field hasRun fun(body: function?): boolean
---@field replacedTests fun(): { name: string, file: string, line: integer, by: string }[]
---@field loadBusted? fun(native: TestNatives, suite: TestSuite, compare: TestCompare, specs: TestSpecs): Busted
---@field bustedSettings fun(): string? this and the rest come with busted
---@field excludes fun(name: string): boolean whether it has a tag that is left out
---@field defaultTags fun(wanted: string, unwanted: string)
---@field isGamesGlobal fun(name: any): boolean
---@field loadedModules fun(): table

---@class TestProblem
---@field message string
---@field detail? string
---@field file? string
---@field line? integer
---@field isError? boolean
---@field isPending? boolean whether it only says that the test is not written yet

---What a test, or the body of a feature, has done so far.
---@class TestScope
---@field problems TestProblem[]
---@field checks integer
---@field unmatched table<table, TestProblem> the expectations that have had no matcher
---@field output string
---@field children integer the features and tests declared inside it
---@field isTest boolean
---@field isPending? boolean

---@class TestFeature
---@field title string its name after those of the features around it
---@field outer? TestFeature
---@field before? function
---@field after? function
---@field counts { passed: integer, failed: integer, ignored: integer }

---@type TestNatives
local native = ...

local MAX_PROBLEMS = 20

---@class TestSuite
---@field scope? TestScope
---@field summary string[] what CodeaUnit prints about each outermost feature
---@field uncaught? TestProblem what the last error stood for, if one of busted's assertions raised it
---@field reported integer how many tests have been reported
---@field declared integer how many have been declared, selected or not
local suite = { summary = {}, reported = 0, declared = 0 }

---@return TestFeature
local function newRoot()
  return { title = "", counts = { passed = 0, failed = 0, ignored = 0 } }
end

local feature = newRoot()

---@param name string
---@return string
local function titled(name)
  return feature.title == "" and name or feature.title .. " / " .. name
end

---Counts as a check for the test that is running.
function suite.checked()
  local scope = suite.scope
  if scope then
    scope.checks = scope.checks + 1
  end
end

---@param problem TestProblem
function suite.fail(problem)
  local problems = suite.scope and suite.scope.problems
  if not problems then
    suite.report("outside any test", problem.file, problem.line, { problem })
  elseif #problems < MAX_PROBLEMS or problem.isError then
    problems[#problems + 1] = problem
  elseif #problems == MAX_PROBLEMS then
    problems[#problems + 1] = { message = "and more, which are not shown" }
  end
end

---@param name string
---@param file? string
---@param line? integer
---@param problems? TestProblem[] nil for an ignored test
---@param output? string
function suite.report(name, file, line, problems, output)
  local verdict = not problems and "ignored" or #problems == 0 and "passed" or "failed"
  feature.counts[verdict] = feature.counts[verdict] + 1
  suite.reported = suite.reported + 1
  native.report(feature.title, name, file, line, problems, output)
end

---Reports as failed a test that could not be run.
---@param why string
---@param name? string
---@param file? string
---@param line? integer
function suite.neverRan(why, name, file, line)
  suite.report(name or "", file, line, { { message = why, file = file, line = line } })
end

---Runs `body` so that an error in it is one more problem. Gives whether it had none.
---@param body function
---@param stage? string
---@return boolean
function suite.attempt(body, stage)
  local problem = native.guard(body)
  local raised = problem and suite.uncaught
  suite.uncaught = nil
  if not problem then
    return true
  elseif raised and raised.isPending then
    suite.scope.isPending = true
  elseif raised then
    -- Under its heading, one line of traceback would only repeat the place.
    local calls = string.find(problem.detail, "\n.*\n") and "\n" .. problem.detail or ""
    local message = stage and "in " .. stage .. (raised.message ~= "" and ": " or "") .. raised.message
      or raised.message
    suite.fail { file = raised.file, line = raised.line, message = message, detail = raised.detail .. calls }
  else
    problem.message = (stage and "error in " .. stage or "error") .. ": " .. problem.message
    suite.fail(problem)
  end
  return false
end
local attempt = suite.attempt

---Runs `work` in a scope of its own, and gives that scope.
---@param isTest boolean
---@param work fun()
---@return TestScope
function suite.scoped(isTest, work)
  local outer = suite.scope
  local earlier = native.takeOutput()
  if outer then
    outer.children, outer.output = outer.children + 1, #outer.output < 4096 and outer.output .. earlier or outer.output
  end
  ---@type TestScope
  local scope = { problems = {}, checks = 0, unmatched = {}, output = "", children = 0, isTest = isTest }
  suite.scope = scope
  work()
  -- An error may have come between an expectation and its matcher.
  local problems = scope.problems
  if next(scope.unmatched) and not (problems[#problems] or {}).isError then
    local forgotten = {}
    for _, problem in pairs(scope.unmatched) do
      forgotten[#forgotten + 1] = problem
    end
    table.sort(forgotten, function(a, b)
      return (a.line or 0) < (b.line or 0)
    end)
    for _, problem in ipairs(forgotten) do
      suite.fail(problem)
    end
  end
  scope.output = scope.output .. native.takeOutput()
  suite.scope = outer
  return scope
end

---@param scope TestScope
---@param name string
---@param file? string
---@param line? integer
local function reportTest(scope, name, file, line)
  if scope.checks == 0 and scope.children == 0 and #scope.problems == 0 and not scope.isPending then
    scope.problems[1] = { message = "the test checks nothing: it has no expect, assert or frames played" }
  end
  local isIgnored = scope.isPending and #scope.problems == 0
  suite.report(name, file, line, not isIgnored and scope.problems or nil, scope.output)
end

---Runs each `before` from the outermost feature in, then the body, then each `after` whose `before` was reached.
---@param features TestFeature[]
---@param index integer
---@param body function
local function runWithin(features, index, body)
  local current = features[index]
  if not current then
    attempt(body)
    return
  end
  if not current.before or attempt(current.before, "before") then
    runWithin(features, index + 1, body)
  end
  if current.after then
    attempt(current.after, "after")
  end
end

---Whether the command's flags let a test of the current feature run.
---@param name string
---@param file? string
---@return boolean
function suite.selects(name, file)
  return native.selects(titled(name)) or native.selects((file or "") .. " " .. feature.title .. " " .. name)
end

---@param name string
---@param body? function nil for an ignored test
---@param file? string
---@param line? integer
function suite.test(name, body, file, line)
  suite.declared = suite.declared + 1
  if not suite.selects(name, file) then
    if suite.scope then
      suite.scope.children = suite.scope.children + 1
    end
    return
  end
  local features = {}
  local current = feature
  while current do
    table.insert(features, 1, current)
    current = current.outer
  end
  local scope = suite.scoped(true, function()
    if body then
      runWithin(features, 1, body)
    end
  end)
  if body then
    reportTest(scope, name, file, line)
  else
    suite.report(name, file, line, nil)
  end
end

---Runs code that declares tests. It is reported, under `name`, only if it fails.
---@param name string
---@param body function
---@param file? string
---@param line? integer
---@return boolean ok whether it ran to its end
function suite.container(name, body, file, line)
  local ok
  local scope = suite.scoped(false, function()
    ok = attempt(body)
  end)
  if #scope.problems > 0 or scope.isPending then
    reportTest(scope, name, file, line)
  end
  return ok
end

---Runs a global function whose name starts with "test": it is one test, unless it declares some.
---@param name string
---@param body function
---@param file string
---@param line integer
function suite.testFunction(name, body, file, line)
  local outer = feature
  feature = newRoot()
  local scope = suite.scoped(false, function()
    attempt(body)
  end)
  local isOneTest = scope.children == 0
  suite.declared = suite.declared + (isOneTest and 1 or 0)
  if isOneTest and native.selects(file .. " " .. name) or not isOneTest and #scope.problems > 0 then
    reportTest(scope, name, file, line)
  end
  suite.summarise(name)
  feature = outer
end

---@param name string
---@param body function
---@param file? string
---@param line? integer
function suite.describe(name, body, file, line)
  local outer = feature
  local outermost = not outer.outer
  feature = { title = titled(name), outer = outer, counts = outermost and newRoot().counts or outer.counts }
  suite.container("(the describe itself)", body, file, line)
  if outermost then
    suite.summarise(name, true)
  end
  feature = outer
end

---Adds the current feature's counts to the summary.
---@param name string
---@param evenIfEmpty? boolean
function suite.summarise(name, evenIfEmpty)
  local counts = feature.counts
  if evenIfEmpty or counts.passed + counts.ignored + counts.failed > 0 then
    local format = "Feature: %s\n%d Passed, %d Ignored, %d Failed\n"
    table.insert(suite.summary, string.format(format, name, counts.passed, counts.ignored, counts.failed))
  end
end

---Sets the function that runs before, or after, each later test of the current feature.
---@param stage "before"|"after"
---@param body? function
function suite.around(stage, body)
  feature[stage] = body
end

return suite
