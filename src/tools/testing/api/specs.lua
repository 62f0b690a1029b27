-- The globals that the files under `spec/` see, and running one of those files.

---@type TestNatives, TestSuite, TestCompare, TestFunctions
local native, suite, compare, functions = ...

---How the names of busted's modules start.
local BUSTED = { busted = true, luassert = true, say = true }

---@class TestSpecs
---@field globals table those that a spec set outside its tests, such as helper functions. They outlast `play.start`
---@field own table what the game cannot take from a spec: `_`, `play` and `require`
local specs = { globals = {}, own = {}, noteAssigned = functions.noteAssigned }

---It is loaded when a spec first needs it.
---@type Busted?
local busted

---@return Busted
local function loadBusted()
  busted = busted or native.loadBusted(native, suite, compare, specs)
  return busted
end

---@return boolean?
function specs.isTesting()
  return suite.scope and suite.scope.isTest
end

---A spec's globals are the game's, but for its own.
specs.environment = setmetatable({}, {
  __index = setmetatable(specs.own, { __index = _G }),
  __newindex = function(_, name, value)
    if rawget(_G, name) == nil and not specs.isTesting() then
      specs.globals[name] = value
    end
    functions.noteAssigned(name, value)
    rawset(_G, name, value)
  end,
})

---@param requireGames function finds the game's modules
---@return function require which finds busted's too
function specs.withBusted(requireGames)
  return function(name)
    local isBusteds = native.loadBusted and type(name) == "string" and BUSTED[string.match(name, "^[^./]*")]
    local module = isBusteds and loadBusted().module(name)
    if module then
      return module
    end
    return requireGames(name)
  end
end

---Gives a new game what the spec had given the last.
function specs.export()
  for name, value in next, specs.globals do
    rawset(_G, name, value)
  end
  if busted then
    busted.export()
  end
end

---@param file string
---@param load fun(environment: table?) compiles and runs the spec
---@param isBusted boolean
---@param runInOrder fun(entries: TestEntry[])
---@return boolean hasBlocks whether it has declared any of busted's
function specs.run(file, load, isBusted, runInOrder)
  local hasLoaded = suite.container("(loading the file)", function()
    load(isBusted and loadBusted().begin() or nil)
  end, file)
  if hasLoaded and busted and busted.run() then
    return true
  end
  local tests, others = functions.find(function(other)
    return other == file
  end)
  runInOrder(tests)
  functions.failUncalled(others)
  return false
end

return specs
