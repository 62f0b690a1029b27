-- What a busted spec sees: its globals, the modules that it may require, and the settings of `.busted`.

---@type TestNatives, TestSpecs, BustedValues, BustedChecks, table, table, BustedBlocks
local native, specs, values, checks, match, spies, blocks = ...

---Where busted looks for modules after where Lua does, unless `.busted` says otherwise.
local SEARCH_PATH = "src/?.lua;src/?/?.lua;src/?/init.lua"

---@class Busted
local busted = { run = blocks.run }

---Whether the running spec is one of busted's, and not only one that has required `luassert`.
local isActive = false

local names = values.fields(blocks.declarers)
names.assert, names.match, names.finally = checks.assert, match, blocks.finally
names.spy, names.stub, names.mock = spies.spy, spies.stub, spies.mock
-- Tests run in one order.
names.randomize = function() end

---@param relative? string
---@return string path from the file that is running
local function beside(relative)
  local folder = string.match(native.place() or "", "^(.*)/") or "."
  return (string.find(folder .. "/", "^spec/") and "/" or "") .. folder .. (relative and "/" .. relative or "")
end

local modules = {
  busted = names,
  ["busted.runner"] = function() end,
  ["busted.fixtures"] = {
    path = beside,
    read = function(relative)
      local file <close> = assert(io.open(beside(relative), "rb"))
      return file:read("a")
    end,
    load = function(relative)
      return dofile(beside(relative))
    end,
  },
  luassert = checks.assert,
  ["luassert.assert"] = checks.assert,
  ["luassert.match"] = match,
  ["luassert.spy"] = spies.spy,
  ["luassert.stub"] = spies.stub,
  ["luassert.mock"] = spies.mock,
  ["luassert.util"] = {
    deepcompare = values.same,
    deepcopy = values.copy,
    shallowcopy = values.fields,
    callable = values.isCallable,
    pack = table.pack,
    unpack = values.unpack,
  },
  say = checks.say,
}

---One of busted's modules, unless the game has its own of that name. A busted spec needs the `assert` that it sees.
---@param name string
---@return any
function busted.module(name)
  local module, package = modules[string.gsub(name, "/", ".")], native.loadedModules().package
  if isActive and name ~= "say" then
    return module
  end
  local isGames = package.loaded[name] or package.preload[name] or package.searchpath(name, package.path)
  return not isGames and module or nil
end

---What a helper under `spec/` sees: busted's names too, where the game has no use for them.
local helpers = {}

function helpers.__index(_, name)
  if names[name] ~= nil and (name == "assert" and specs.globals.assert == nil or rawget(_G, name) == nil) then
    return names[name]
  end
  return _G[name]
end

---Whether the code that is running is CodeaUnit's after all: one of its tests, or a spec whose helper has defined its own
---way to declare those. There the globals are the game's, as in any such spec.
---@return any
local function isCodeaUnits()
  local helped = specs.globals
  return not blocks.isTesting and (specs.isTesting() or helped.describe or helped.it or helped.test)
end

local environment = {}

function environment.__index(_, name)
  local block = blocks.current
  while block do
    if block.globals[name] ~= nil then
      return block.globals[name]
    end
    block = block.outer
  end
  local own = names[name]
  if own == nil or specs.globals[name] ~= nil then
    return specs.environment[name]
  end
  -- Nothing can be declared in a test, so there `setup` and its kin are the game's.
  local yields = blocks.isTesting and blocks.declarers[name] and name ~= "pending"
    or name ~= "assert" and isCodeaUnits()
  if yields and rawget(_G, name) ~= nil then
    return rawget(_G, name)
  end
  return own
end

function environment.__newindex(_, name, value)
  local block = blocks.current
  if isCodeaUnits() or names[name] == nil and native.isGamesGlobal(name) then
    specs.environment[name] = value
    return
  end
  local holder = block.kind == "expose" and (block.outer.outer or block.outer) or block
  holder.globals[name] = value
  specs.noteAssigned(name, value)
end

---The settings that busted would run with: those under `_all`, and then those under `default`.
---@return table
local function readSettings()
  local source, settings = native.bustedSettings(), {}
  local tasks = source and assert(load(source, "@.busted", "t", setmetatable({}, { __index = _G })))() or {}
  if type(tasks) ~= "table" then
    error(".busted must return a table", 0)
  end
  for _, task in ipairs { "_all", "default" } do
    for key, value in pairs(tasks[task] or {}) do
      settings[key] = value
    end
  end
  return settings
end

local searchPath = SEARCH_PATH

---Lets the files outside `spec/` find what the spec does. Each new game needs it again.
function busted.export()
  local package = isActive and native.loadedModules().package
  if package then
    package.path = package.path .. ";" .. searchPath
    for name in pairs(modules) do
      local module = busted.module(name)
      package.preload[name] = package.preload[name] or module and function()
        return module
      end
    end
  end
end

---@param tags? string|string[]
---@return string
local function joined(tags)
  return table.concat(type(tags) == "table" and tags or { tags }, ",")
end

---Makes the running spec one of busted's.
---@return table environment the globals of its file
function busted.begin()
  local settings = readSettings()
  isActive, searchPath = true, settings.lpath or SEARCH_PATH
  busted.export()
  setmetatable(specs.own, helpers)
  native.defaultTags(joined(settings.tags), joined(settings["exclude-tags"]))
  local helper = settings.helper
  if helper then
    specs.environment.require((string.gsub(string.gsub(helper, "^%./", ""), "%.lua$", "")))
  end
  return setmetatable({}, environment)
end

return busted
