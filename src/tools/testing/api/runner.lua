-- The `_` that games and specs see, and running the tests of a loaded program.

---@type TestNatives, TestSuite, function, table, TestFunctions, TestSpecs, (fun(inGame: function): table, function)?
local native, suite, expect, foreign, functions, specs, makePlay = ...

local NOTHING_RAN = "0 Passed, 0 Ignored, 0 Failed\n"

---A declaration or a test function, yet to be run.
---@class TestEntry
---@field run function
---@field file? string
---@field line? integer
---@field order? string
---@field name? string that of a test function
---@field body? function the function itself

---What the game declared at the top level of its files, which waits for `_.execute()`.
---@type TestEntry[]
local waiting = {}

---Where each is in that list, by its place, its title and how many like it came before it in the same turn. So code
---that runs on every frame declares its tests only once, and a loop declares them all.
---@type table<string, integer>
local positions = {}

---@type table<string, integer>, string?
local repeats, turn = {}, nil

---Under `sconce test`, what has been run: each declaration by its place in `waiting`, and each function by its name.
---@type table<integer|string, true>
local done = {}

---What a declaration does now: "wait", "run", or "skip" inside a game that `play` is driving.
local mode = "wait"

---The summary of the game's own tests, once they have run.
---@type string?
local lastSummary

-- A test that runs out of time is stopped before any Lua of its own can put the mode back.
local guard = native.guard
function native.guard(body)
  local before = mode
  local problem = guard(body)
  mode = before
  return problem
end

local runner = {}
---@type table<string, any>
local unit = { detailed = false }
unit.__index = unit
local underscore = setmetatable({}, unit)

---@param condition any
local function countedAssert(condition, ...)
  suite.checked()
  if condition then
    return condition, ...
  end
  error(select("#", ...) > 0 and ... or "assertion failed!", 0)
end

---Defines a method of `_` that may be called with a dot or a colon.
---@param name string
---@param body function
local function method(name, body)
  unit[name] = function(first, ...)
    if rawequal(first, underscore) or rawequal(first, unit) then
      return body(...)
    end
    return body(first, ...)
  end
end

---@param name string
---@param action fun(title: string, body: function, file: string?, line: integer?)
local function declaration(name, action)
  method(name, function(title, body)
    if type(body) ~= "function" and name ~= "ignore" then
      error("bad argument #2 to '" .. name .. "' (function expected, got " .. type(body) .. ")")
    end
    local file, line = native.place()
    local function run()
      action(tostring(title), body, file, line)
    end
    if mode == "run" then
      run()
    elseif mode == "wait" and not native.shipped then
      if turn ~= native.turn() then
        repeats, turn = {}, native.turn()
      end
      local key = string.format("%s:%s:%s", file, line, title)
      repeats[key] = (repeats[key] or 0) + 1
      key = repeats[key] .. ":" .. key
      positions[key] = positions[key] or #waiting + 1
      waiting[positions[key]] = { run = run, file = file, line = line }
    end
  end)
end

declaration("describe", suite.describe)
declaration("test", suite.test)
declaration("ignore", function(title, _, file, line)
  suite.test(title, nil, file, line)
end)
for _, stage in ipairs { "before", "after" } do
  method(stage, function(body)
    if mode ~= "skip" then
      suite.around(stage, body)
    end
  end)
end
method("expect", expect)

---Runs tests in the order that their files loaded, and by line within a file.
---@param entries TestEntry[]
local function runInOrder(entries)
  for index, entry in ipairs(entries) do
    entry.order = string.format("%09d %09d %09d", native.loadOrder(entry.file or "") or 0, entry.line or 0, index)
  end
  table.sort(entries, function(a, b)
    return a.order < b.order
  end)
  for _, entry in ipairs(entries) do
    -- A game may well use `_` for a value that it does not want.
    if type(rawget(_G, "_")) ~= "table" then
      rawset(_G, "_", underscore)
    end
    entry.run()
  end
end

---@param newMode string
---@param work function
local function inMode(newMode, work, ...)
  local oldMode = mode
  mode = newMode
  local _ <close> = setmetatable({}, {
    __close = function()
      mode = oldMode
    end,
  })
  return work(...)
end

-- While `play` drives the game, the game's own tests are switched off.
local play
if makePlay then
  local requireForSpec
  play, requireForSpec = makePlay(function(work, ...)
    return inMode("skip", work, ...)
  end)
  specs.own._, specs.own.play, specs.own.require = underscore, play, specs.withBusted(requireForSpec)
end

---Runs the tests in the game's own files.
---@return string summary
local function execute()
  if native.shipped then
    return ""
  elseif mode ~= "wait" then
    return lastSummary or NOTHING_RAN
  end
  local entries = {}
  for _, list in ipairs { functions.find(native.isGameCode), waiting } do
    for index, entry in ipairs(list) do
      if not done[entry.name or index] then
        entries[#entries + 1], done[entry.name or index] = entry, native.testing or nil
      end
    end
  end
  if native.testing and lastSummary and not entries[1] then
    return lastSummary
  end
  if not native.testing then
    -- Code that declares its tests and then runs them may be called again before the next frame.
    turn = nil
  end
  local ownAssert = rawget(_G, "assert")
  rawset(_G, "assert", ownAssert == assert and countedAssert or ownAssert)
  suite.summary = {}
  if not native.testing then
    native.executing(true)
  end
  inMode("run", runInOrder, entries)
  native.executing(false)
  rawset(_G, "assert", ownAssert)
  lastSummary = table.concat(suite.summary)
  return lastSummary
end

unit.execute, unit.executeToString = execute, execute
setmetatable(unit, {
  __call = function()
    return underscore
  end,
})

---Sets the game's globals for testing.
function runner.export()
  rawset(_G, "_", underscore)
  rawset(_G, "CodeaUnit", not native.shipped and unit or nil)
  if native.testing then
    rawset(_G, "assert", countedAssert)
    rawset(_G, "play", play)
  end
  if native.depended then
    rawset(_G, "runTests", function()
      rawset(_G, "Console", execute())
    end)
    rawset(_G, "showTests", function()
      local summary = lastSummary or ""
      pushStyle()
      fill(string.find(summary, "[1-9]%d* Failed") and color(255, 0, 0) or color(0, 160, 0))
      textMode(CENTER)
      fontSize(24)
      text(summary, WIDTH / 2, HEIGHT - 150)
      popStyle()
    end)
  end
  specs.export()
end

---@return table
function runner.specEnvironment()
  return specs.environment
end

---@param file string
---@param load function compiles and runs the spec
---@param mustDeclare boolean whether the file is named as a spec
---@param isBusted boolean
function runner.runSpec(file, load, mustDeclare, isBusted)
  local declared, reported = suite.declared, suite.reported
  local hasTests = inMode("run", specs.run, file, load, isBusted, runInOrder)
  hasTests = hasTests or suite.declared > declared or suite.reported > reported
  if mustDeclare and not hasTests and native.selects(file) then
    local why = "it is named as a spec, but has no _:test, no it, and no global function whose name starts with test"
    suite.neverRan(why, "(the file)", file)
  end
end

---Runs the tests in the game's own files. The game may have to be set up first, and may then run them itself.
---@param setup? function
function runner.runGame(setup)
  local own = rawget(_G, "_")
  if own ~= underscore and type(own) == "table" and type(own.describe) == "function" and own.test then
    foreign.countPrinted(native.takeOutput())
    foreign.follow(own)
  end
  local reportedBefore = suite.reported
  local problem = setup and native.guard(setup)
  local output = native.takeOutput()
  -- A project's own CodeaUnit has found its test functions in its own way.
  if suite.reported == reportedBefore or lastSummary then
    execute()
  end
  functions.failReplaced()
  if problem then
    suite.report("(setup)", nil, nil, { problem }, output)
  end
end

return runner
