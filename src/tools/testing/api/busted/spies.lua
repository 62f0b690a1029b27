-- Spies, stubs and mocks.

---@type BustedValues, BustedChecks, BustedCalls, string[]
local values, checks, calls, callbacks = ...
local record, fits, giving, spyBehind = calls.record, calls.fits, calls.giving, calls.spyBehind

local Spy = values.Spy
Spy.__index = Spy

---@param spy table
local function keepResults(spy, ...)
  table.insert(spy.returnvals, record(...))
  return ...
end

function Spy:__call(...)
  table.insert(self.calls, record(...))
  return keepResults(self, self.callback(...))
end

function Spy:__tostring()
  return "spy"
end

function Spy:clear()
  self.calls, self.returnvals = {}, {}
  return self
end

---Puts back what the spy replaced, and gives that.
function Spy:revert()
  if self.owner then
    self.owner[self.key], self.owner = self.original, nil
  end
  return self.original
end

---@param times? integer
---@return boolean
---@return integer
function Spy:called(times)
  return #self.calls == times or not times and #self.calls > 0, #self.calls
end

---@param name string
---@param make function
---@return table library which can be called in place of its `new`
local function library(name, make)
  return setmetatable({ new = make }, {
    __name = name,
    __call = function(_, ...)
      return make(...)
    end,
  })
end

local spy = library("spy", function(callback)
  if callback ~= nil and not values.isCallable(callback) then
    error("only a function can be spied on, and this is " .. checks.show(callback), 0)
  end
  callback = callback or function() end
  local new = setmetatable({ callback = callback, original = callback }, Spy):clear()
  checks.assert:add_spy(new)
  return new
end)
spy.is_spy = values.isSpy

---@param owner table
---@param key any
---@param callback any
---@return table spy
local function replace(owner, key, callback)
  local new = spy.new(callback)
  new.owner, new.key, new.original = owner, key, owner[key]
  owner[key] = new
  for _, name in ipairs(rawequal(owner, _G) and callbacks or {}) do
    if name == key then
      owner[key] = function(...)
        return new(...)
      end
      spyBehind[owner[key]] = new
    end
  end
  return new
end

function spy.on(owner, key)
  return replace(owner, key, owner[key])
end

local stub = library("stub", function(owner, key, ...)
  if owner == nil and key == nil then
    owner, key = {}, "stub"
  elseif type(owner) ~= "table" or key == nil then
    error("stub takes a table and the key of a function in it", 0)
  elseif owner[key] ~= nil and not values.isCallable(owner[key]) then
    error(string.format("only a function can be stubbed, and %s is %s", key, checks.show(owner[key])), 0)
  end
  local cases = {}
  local usual = select("#", ...) == 1 and values.isCallable(...) and ... or giving(...)
  local new = replace(owner, key, function(...)
    local arguments = table.pack(...)
    for _, case in ipairs(cases) do
      if fits({ vals = arguments, refs = arguments }, case.expected) then
        return case.answer(...)
      end
    end
    return usual(...)
  end)
  ---@param choose fun(answer: function)
  local function answers(choose)
    local function invokes(answer)
      choose(answer)
      return new
    end
    return {
      invokes = invokes,
      returns = function(...)
        return invokes(giving(...))
      end,
    }
  end
  new.by_default = answers(function(answer)
    usual = answer
  end)
  new.returns, new.invokes = new.by_default.returns, new.by_default.invokes
  function new.on_call_with(...)
    local expected = record(...).vals
    return answers(function(answer)
      cases[#cases + 1] = { expected = expected, answer = answer }
    end)
  end
  return new
end)

---Visits each field at any depth that is not a plain table.
---@param root any
---@param visit fun(value: any, owner: table, key: any): any
---@return any root
local function eachLeaf(root, visit)
  local seen = {}
  local function enter(owner)
    seen[owner] = true
    for key, value in pairs(owner) do
      if type(value) ~= "table" or values.isSpy(value) then
        visit(value, owner, key)
      elseif not seen[value] then
        enter(value)
      end
    end
  end
  enter { root }
  return root
end

local mock = library("mock", function(object, asStubs, answer)
  local holder = eachLeaf({ object }, function(value, owner, key)
    if type(value) == "function" then
      return asStubs and stub(owner, key, answer) or spy.on(owner, key)
    end
  end)
  return holder[1]
end)
for _, action in ipairs { "clear", "revert" } do
  mock[action] = function(object)
    if values.isSpy(object) then
      return object[action](object)
    end
    return eachLeaf(object, function(value)
      return values.isSpy(value) and value[action](value)
    end)
  end
end

return { spy = spy, stub = stub, mock = mock }
