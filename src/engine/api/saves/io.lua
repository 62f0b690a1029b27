-- The parts of `io` that are built from an open file's methods: line iterators, and the default
-- input and output.

local File = ...

local library = io
local open, typeOf, read, close = io.open, io.type, File.read, File.close
local pack, unpack = table.pack, table.unpack

local defaults = { input = io.stdin, output = io.stdout }

---@param file any
---@param closeAtEnd boolean
---@param ... any
---@return function
local function lines(file, closeAtEnd, ...)
  local formats = pack(...)
  return function()
    if typeOf(file) ~= "file" then
      error("file is already closed", 2)
    end
    local results = pack(read(file, unpack(formats, 1, formats.n)))
    if results[1] == nil and results[2] then
      error(results[2], 2)
    elseif results[1] == nil and closeAtEnd then
      close(file)
    end
    return unpack(results, 1, results.n)
  end
end

---@param name any
---@param mode string
---@return any
local function openOrFail(name, mode)
  local file, problem = open(name, mode)
  return file or error(problem, 3)
end

---@param which string
---@param mode string
---@return function
local function default(which, mode)
  return function(file)
    if file ~= nil then
      defaults[which] = typeOf(file) and file or openOrFail(file, mode)
    end
    return defaults[which]
  end
end

function File:lines(...)
  return lines(self, false, ...)
end

local additions = { input = default("input", "r"), output = default("output", "w") }

function additions.lines(name, ...)
  if name == nil then
    return lines(defaults.input, false, ...)
  end
  local file = openOrFail(name, "r")
  return lines(file, true, ...), nil, nil, file
end

---@param which string
---@return any
local function openDefault(which)
  return typeOf(defaults[which]) == "file" and defaults[which] or error("default " .. which .. " file is closed", 3)
end

function additions.read(...)
  return openDefault("input"):read(...)
end

function additions.write(...)
  return openDefault("output"):write(...)
end

function additions.flush()
  return openDefault("output"):flush()
end

function additions.close(file)
  return close(file or defaults.output)
end

local temporaries = 0

---A name among the saves that no file has.
---@return string
local function temporaryName()
  temporaries = temporaries + 1
  local name = "lua_" .. temporaries .. ".tmp"
  local file <close> = open(name)
  return file and temporaryName() or name
end
_G.os.tmpname = temporaryName

function additions.tmpfile()
  local name = temporaryName()
  local file = openOrFail(name, "w+b")
  os.remove(name)
  return file
end

for name, addition in pairs(additions) do
  library[name] = addition
end
