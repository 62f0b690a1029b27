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

for _, library in ipairs { "_G", "coroutine", "debug", "math", "os", "string", "table", "utf8" } do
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

package = { loaded = loaded, preload = {}, path = "?.lua;?/init.lua", cpath = "", config = "/\n;\n?\n!\n-\n" }
loaded.package = package

---The name that each file was first required by, so that a second name gives the same module.
---@type table<string, string>
local nameOfFile = {}

---The modules whose files are running, outermost first.
---@type string[]
local loading = {}
-- The closer is native because Lua cannot run while a time limit is unwinding the stack.
setmetatable(loading, { __close = native.pop })

---Where a module may be, in the order of the search.
---@param given string the name as the game wrote it, which may have a `..` or a dot in a folder's name
---@param searchPath string
---@return string[] files
---@return string[] templates the one that gave each file
local function candidates(given, searchPath)
  local path = string.gsub(canonical(given), "%.", "/")
  local files, templates = {}, {}
  for _, spelling in ipairs(string.find(given, "/", 1, true) and { given, path } or { path }) do
    for template in string.gmatch(searchPath, "[^;]+") do
      files[#files + 1] = string.gsub(template, "%?", { ["?"] = spelling })
      templates[#files] = template
    end
  end
  return files, templates
end

---@param given string
---@return string? file
local function search(given)
  local files, templates = candidates(given, package.path)
  for i, candidate in ipairs(files) do
    local ok, file = pcall(native.find, candidate)
    if ok and file then
      return file
    elseif not ok and templates[i] == "?.lua" then
      error(file, 0)
    end
  end
  return nil
end

---@param file string|userdata
---@return function
local function compile(file)
  local chunk, problem = native.compile(file)
  return chunk or error(problem, 0)
end

---@param name string
local function refuseCycle(name)
  for i, other in ipairs(loading) do
    if other == name then
      error("modules require each other in a circle: " .. table.concat(loading, " -> ", i) .. " -> " .. name, 3)
    end
  end
end

---@param given string|userdata a module's name, or the asset key of its file
---@return any
function require(given)
  if type(given) ~= "string" and type(given) ~= "userdata" then
    error("bad argument #1 to 'require' (string expected, got " .. type(given) .. ")", 2)
  end
  local file = type(given) == "userdata" and native.find(given) or nil
  local name = canonical(file and string.match(file, "^/[^/]*/(.*)%.") or tostring(given))
  if rawget(loaded, name) then
    return loaded[name]
  end

  local chunk = package.preload[name] or package.preload[given]
  if not chunk then
    file = file or search(tostring(given))
    if not file then
      error("module '" .. tostring(given) .. "' not found" .. native.hint(name), 2)
    elseif nameOfFile[file] and loaded[nameOfFile[file]] then
      return loaded[nameOfFile[file]]
    end
    nameOfFile[file] = name
    chunk = compile(file)
  end

  refuseCycle(name)
  loading[#loading + 1] = name
  local _ <close> = loading
  local module = chunk(name, file and string.gsub(file, "^/project/", "") or ":preload:")
  if module ~= nil then
    loaded[name] = module
  elseif loaded[name] == nil then
    loaded[name] = true
  end
  return loaded[name]
end

---@param file string|userdata
---@param environment? table
---@return function?, string?
function loadfile(file, _, environment)
  if environment == nil then
    return native.compile(file)
  end
  local ok, source = pcall(native.read, file)
  if not ok then
    return nil, source
  end
  return load(
    source,
    "@" .. (
        type(file) == "string" and file or file --[[@as any]].name
      ),
    "t",
    environment
  )
end

---@param file string|userdata
function dofile(file)
  return compile(file)()
end

return { candidates = candidates, nameOfFile = nameOfFile }
