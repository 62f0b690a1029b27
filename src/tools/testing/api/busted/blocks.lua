-- `describe`, `it` and the hooks. Unlike CodeaUnit's, they run only once the block that declares them has ended, so a
-- hook applies to the tests above it too.

---@type TestNatives, TestSuite, BustedValues, BustedChecks
local native, suite, values, checks = ...

---A file, a `describe`, a test or a hook.
---@class BustedBlock
---@field kind string
---@field name? string
---@field body? function
---@field file? string
---@field line? integer
---@field outer? BustedBlock
---@field inner BustedBlock[] its describes and tests
---@field hooks table<string, BustedBlock[]> by kind
---@field globals table those that the spec has set in it
---@field isReady? boolean whether its `lazy_setup` went well, once that has been tried
---@field saved? table what an `insulate` puts back

---@class BustedBlocks
---@field current BustedBlock whose globals the spec sees
---@field isTesting boolean whether a test or a hook is running
---@field declarers table<string, function>
local blocks = { isTesting = false, declarers = {} }

---@type BustedBlock
local root = { kind = "file", inner = {}, hooks = {}, globals = {} }
blocks.current = root

---What the running test has given to `finally`.
---@type function[]?
local lastly

---@param block BustedBlock
---@param isTesting boolean
---@param work function it must not fail
---@return any
local function inside(block, isTesting, work, ...)
  local outer, wasTesting = blocks.current, blocks.isTesting
  blocks.current, blocks.isTesting = block, isTesting
  local result = work(...)
  blocks.current, blocks.isTesting = outer, wasTesting
  return result
end

---Runs hooks that belong to no one test, so that each that fails is reported alone.
---@param block BustedBlock
---@param kind string
---@return boolean ok
local function runOnce(block, kind)
  local ok = true
  for _, hook in ipairs(block.hooks[kind] or {}) do
    ok = inside(block, true, suite.container, "(" .. kind .. ")", hook.body, hook.file, hook.line) and ok
  end
  return ok
end

---@param block BustedBlock
---@param kind string
---@return boolean ok
local function runForTest(block, kind)
  local ok = true
  for _, hook in ipairs(block.hooks[kind] or {}) do
    ok = inside(block, true, suite.attempt, hook.body, kind) and ok
  end
  return ok
end

---@param block? BustedBlock
---@return boolean
local function makeReady(block)
  if block and block.isReady == nil and makeReady(block.outer) then
    block.isReady = runOnce(block, "lazy_setup")
  end
  return not block or block.isReady == true
end

---Runs `work` between the hooks of a block and of those around it.
---@param block? BustedBlock
---@param work function
local function betweenHooks(block, work)
  if not block then
    return work()
  end
  betweenHooks(block.outer, function()
    if runForTest(block, "before_each") then
      work()
    end
    runForTest(block, "after_each")
  end)
end

---@param test BustedBlock
local function runTest(test)
  local function body()
    lastly = {}
    suite.attempt(test.body)
    while lastly[1] do
      suite.attempt(table.remove(lastly), "finally")
    end
    lastly = nil
  end
  local function whole()
    -- busted passes a test that checks nothing.
    suite.checked()
    betweenHooks(test.outer, function()
      inside(test, true, body)
    end)
  end
  if test.kind == "pending" or not suite.selects(test.name, test.file) or makeReady(test.outer) then
    suite.test(test.name, test.kind ~= "pending" and whole or nil, test.file, test.line)
  end
end

---@return table
local function save()
  local loaded = native.loadedModules()
  return { loaded = loaded, modules = values.fields(loaded), globals = values.fields(_G), metatable = getmetatable(_G) }
end

---@param target table
---@param fields table
local function refill(target, fields)
  for key in next, target do
    rawset(target, key, fields[key])
  end
  for key, value in next, fields do
    rawset(target, key, value)
  end
end

---@param saved table
local function restore(saved)
  -- After `play.start` they are those of a game that has gone.
  if rawequal(saved.loaded, native.loadedModules()) then
    refill(_G, saved.globals)
    refill(saved.loaded, saved.modules)
    debug.setmetatable(_G, saved.metatable)
  end
end

local runInner

---@param block BustedBlock
local function runDescribe(block)
  block.saved = block.kind == "insulate" and save() or nil
  suite.describe(block.name, function()
    if inside(block, false, suite.attempt, block.body) then
      runInner(block)
    end
  end, block.file, block.line)
  if block.saved then
    restore(block.saved)
  elseif block.kind == "expose" and block.outer.saved then
    block.outer.saved = save()
  end
end

---@param block BustedBlock
function runInner(block)
  for _, inner in ipairs(runOnce(block, "setup") and block.inner or {}) do
    if inner.kind == "it" or inner.kind == "pending" then
      runTest(inner)
    elseif not native.excludes(inner.name) then
      runDescribe(inner)
    end
  end
  if block.isReady ~= nil then
    runOnce(block, "lazy_teardown")
  end
  runOnce(block, "teardown")
end

---Runs what the file has declared, and gives whether there was any.
---@return boolean
function blocks.run()
  runInner(root)
  return root.inner[1] ~= nil
end

---@param word string what the spec calls it
---@param kind string
---@param isHook? boolean
local function declarer(word, kind, isHook)
  blocks.declarers[word] = function(...)
    local name, body = ...
    if body == nil and type(name) == "function" then
      name, body = word, name
    end
    local games = rawget(_G, word)
    if body == nil and kind ~= "pending" and type(games) == "function" then
      return games(...)
    elseif blocks.isTesting and kind == "pending" then
      checks.raise { message = tostring(name), isPending = true }
    elseif blocks.isTesting then
      error(word .. " cannot be used inside a test or a hook", 2)
    end
    local outer, file, line = blocks.current, native.place()
    local function declare(work)
      if not values.isCallable(work) and kind ~= "pending" then
        error(string.format("%s takes a function, and got %s", word, type(work)), 2)
      end
      local block = { kind = kind, name = tostring(name), body = work, file = file, line = line, outer = outer }
      block.inner, block.hooks, block.globals = {}, {}, {}
      outer.hooks[kind] = isHook and (outer.hooks[kind] or {}) or nil
      table.insert(outer.hooks[kind] or outer.inner, block)
    end
    -- As in `describe "doors" (function() end)`.
    if body == nil and kind ~= "pending" and not isHook then
      return declare
    end
    declare(body)
  end
end

for word in string.gmatch("describe insulate expose it pending", "%S+") do
  declarer(word, word)
end
declarer("context", "describe")
declarer("spec", "it")
declarer("test", "it")
for word in string.gmatch("before_each after_each setup teardown lazy_setup lazy_teardown", "%S+") do
  declarer(word, word, true)
end
declarer("strict_setup", "setup", true)
declarer("strict_teardown", "teardown", true)

---@param body function
function blocks.finally(body)
  if not lastly or not values.isCallable(body) then
    error("finally takes a function, inside an it", 2)
  end
  lastly[#lastly + 1] = body
end

return blocks
