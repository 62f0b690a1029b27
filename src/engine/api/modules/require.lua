-- Modules. "a.b" and "a/b" name one module, which package.loaded keeps under "a.b".

---@class ModuleNatives
---@field find fun(file: any): string? the file's full path, if it exists
---@field hint fun(name: string): string
---@field compile fun(file: any): function?, string?
---@field pop fun(list: table)
---@field read fun(file: any): string

---@type ModuleNatives, table<string, any>
local native, loaded = ...

---@param name any
---@return any
local function canonical(name)
  if type(name) ~= "string" then
    return name
  end
  return (string.gsub(string.gsub(name, "^%./", ""), "[/\\]", "."))
end

for _, library in ipairs { "_G", "coroutine", "debug", "io", "math", "os", "string", "table", "utf8" } do
  loaded[library] = _G[library]
end
setmetatable(loaded, {
  __index = function(_, name)
    return rawget(loaded, canonical(name))
  end,
  __newindex = function(_, name, module)
    rawset(loaded, canonical(name), module)
  end,
})

local preload = {}
local library = { loaded = loaded, preload = preload, path = "?.lua;?/init.lua", cpath = "" }
library.config = "/\n;\n?\n!\n-\n"
package, loaded.package = library, library

---The loaders of the engine's own modules, which a game's file of the same name hides.
---@type table<string, function>
local builtIn = {}

---The name that each file was first required by, so that a second name gives the same module.
---@type table<string, string>
local nameOfFile = {}

---The modules whose files are running, outermost first.
---@type string[]
local loading = {}
-- The closer is native because Lua cannot run while a time limit is unwinding the stack.
setmetatable(loading, { __close = native.pop })

---@param template string
---@param name string
---@return string
local function fill(template, name)
  return (string.gsub(template, "%?", { ["?"] = name }))
end

---Where a module may be, in the order of the search.
---@param given string the name as the game wrote it, which may have a `..` or a dot in a folder's name
---@param searchPath string
---@return string[] files
---@return string[] templates the one that gave each file
local function candidates(given, searchPath)
  -- A library in the source folder itself has "" for its folder's name, and so asks for ".part" or for "".
  local path = given == "" and "." or string.gsub(string.gsub(canonical(given), "^%.", ""), "%.", "/")
  local files, templates = {}, {}
  for _, spelling in ipairs(given ~= path and string.find(given, "/", 1, true) and { given, path } or { path }) do
    for template in string.gmatch(searchPath, "[^;]+") do
      files[#files + 1] = fill(template, spelling)
      templates[#files] = template
    end
  end
  return files, templates
end

---@param files string[]
---@return string
local function noneOf(files)
  return "no file '" .. table.concat(files, "'\n\tno file '") .. "'"
end

---@param name string
---@param path string
---@param separator? string
---@param replacement? string
---@return string?, string?
function library.searchpath(name, path, separator, replacement)
  if type(name) ~= "string" or type(path) ~= "string" then
    error("bad argument #" .. (type(name) == "string" and 2 or 1) .. " to 'searchpath' (string expected)", 2)
  elseif separator ~= "" then
    name = string.gsub(name, string.gsub(separator or ".", "%p", "%%%0"), function()
      return replacement or "/"
    end)
  end
  local files = {}
  for template in string.gmatch(path .. ";", "([^;]*);") do
    files[#files + 1] = fill(template, name)
    local ok, file = pcall(native.find, files[#files], true)
    if ok and file then
      return files[#files]
    end
  end
  return nil, noneOf(files)
end

---@param file string|userdata
---@return function
local function compile(file)
  local chunk, problem = native.compile(file)
  return chunk or error(problem, 0)
end

---@param file string a full path
---@param given string
---@return function loader
---@return string shown
local function loaderOf(file, given)
  local shown, module = string.gsub(file, "^/project/", ""), loaded[nameOfFile[file]]
  if module then
    return function()
      return module
    end, shown
  end
  nameOfFile[file] = given
  return compile(file), shown
end

---@param given string
---@return function|string, string?
local function searchPreload(given)
  local loader = preload[given] or preload[canonical(given)]
  return loader or ("no field package.preload['%s']"):format(given), loader and ":preload:"
end

---@param given string
---@return function|string, string?
local function searchFiles(given)
  if type(library.path) ~= "string" then
    error("'package.path' must be a string", 3)
  end
  local files, templates = candidates(given, library.path)
  for i, candidate in ipairs(files) do
    local ok, file = pcall(native.find, candidate)
    if ok and file then
      return loaderOf(file, given)
    elseif not ok and templates[i] == "?.lua" then
      error(file, 0)
    end
  end
  return noneOf(files)
end

---@param given string
---@return function?, string?
local function searchBuiltIn(given)
  return builtIn[canonical(given)], ":sconce:"
end

library.searchers = { searchPreload, searchFiles, searchBuiltIn }

---@param given string
---@return function loader
---@return any data
local function search(given)
  local searchers, reasons = library.searchers, {}
  if type(searchers) ~= "table" then
    error("'package.searchers' must be a table", 3)
  end
  for _, searcher in ipairs(searchers) do
    local loader, data = searcher(given)
    if type(loader) == "function" then
      return loader, data
    elseif type(loader) == "string" then
      -- A searcher that was written for an older Lua starts its own line.
      reasons[#reasons + 1] = "\n\t" .. string.gsub(loader, "^\n\t", "")
    end
  end
  error("module '" .. given .. "' not found:" .. native.hint(canonical(given)) .. table.concat(reasons), 3)
end

---@param name string
local function refuseCycle(name)
  for i, other in ipairs(loading) do
    if other == name then
      error("modules require each other in a circle: " .. table.concat(loading, " -> ", i) .. " -> " .. name, 3)
    end
  end
end

---@param wanted string|number|userdata a module's name, or the asset key of its file
---@return any module
---@return any? data
function require(wanted)
  if type(wanted) ~= "string" and type(wanted) ~= "number" and type(wanted) ~= "userdata" then
    error("bad argument #1 to 'require' (string expected, got " .. type(wanted) .. ")", 2)
  end
  local file = type(wanted) == "userdata" and native.find(wanted) or nil
  local given = file and canonical(string.match(file, "^/[^/]*/(.*)%.")) or tostring(wanted)
  local name = canonical(given)
  if rawget(loaded, name) then
    return loaded[name]
  end

  local loader, data
  if file then
    loader, data = loaderOf(file, given)
  else
    loader, data = search(given)
  end
  refuseCycle(name)
  loading[#loading + 1] = name
  local _ <close> = loading
  local module = loader(given, data)
  if module ~= nil then
    loaded[name] = module
  elseif loaded[name] == nil then
    loaded[name] = true
  end
  return loaded[name], data
end

---@param file string|userdata
---@param mode? string
---@param ... table the environment
---@return function?, string?
function loadfile(file, mode, ...)
  if select("#", ...) == 0 and string.find(mode or "t", "t") then
    return native.compile(file)
  end
  local ok, source = pcall(native.read, file)
  if not ok then
    return nil, source
  end
  local key = file --[[@as any]]
  return load(source, "@" .. (type(file) == "string" and file or key.name), mode, ...)
end

---@param file string|userdata
function dofile(file)
  return compile(file)()
end

return { candidates = candidates, nameOfFile = nameOfFile, builtIn = builtIn }
