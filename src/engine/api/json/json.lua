-- The `json` table, and the writing of JSON. The layout is dkjson's, but keys come in a fixed
-- order and numbers have the digits that they need to read back exactly.

local decode, MAX_DEPTH = ...

local type, pairs, ipairs, error, select, tostring, tonumber = type, pairs, ipairs, error, select, tostring, tonumber
local getmetatable, format, gsub, rep = getmetatable, string.format, string.gsub, string.rep
local concat, sort, huge, mathType = table.concat, table.sort, math.huge, math.type

local json = {}

json.null = setmetatable({}, {
  __tojson = function()
    return "null"
  end,
})

---@type table<string, string>
local ESCAPES =
  { ['"'] = '\\"', ["\\"] = "\\\\", ["\b"] = "\\b", ["\f"] = "\\f", ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t" }
for code = 0, 127 do
  local character = string.char(code)
  if code < 32 or code == 127 then
    ESCAPES[character] = ESCAPES[character] or format("\\u%04x", code)
  end
end

---@param text string
---@return string
local function quote(text)
  return '"' .. gsub(text, '[\0-\31"\\\127]', ESCAPES) .. '"'
end

---@param number number
---@return string
local function numeral(number)
  if number ~= number or number == huge or number == -huge then
    return "null"
  end
  local text = tostring(number)
  for digits = 15, 17 do
    if tonumber(text) == number then
      break
    end
    text = format("%." .. digits .. "g", number)
  end
  return text
end

---The length of a table that is to be an array, or nil. A few holes are allowed, and a count in `n`.
---@param value table
---@return integer?
local function arrayLength(value)
  local last, count, stated = 0, 0, 0
  for key, item in pairs(value) do
    if key == "n" and mathType(item) == "integer" then
      stated = item
    elseif mathType(key) == "integer" and key >= 1 then
      last, count = key > last and key or last, count + 1
    else
      return nil
    end
  end
  if last > 10 and last > stated and last > 2 * count then
    return nil
  end
  return last > stated and last or stated
end

---@param a string|number
---@param b string|number
---@return boolean
local function numbersFirst(a, b)
  if type(a) ~= type(b) then
    return type(a) == "number"
  end
  return a < b
end

---@class JsonWriter
---@field parts string[]
---@field options JsonOptions
---@field path any[] The keys that lead to the value being written.
---@field open table<table, boolean> The tables being written.

---@param writer JsonWriter
---@param text string
local function put(writer, text)
  local parts = writer.parts
  parts[#parts + 1] = text
end

---@param writer JsonWriter
---@param message string
local function fail(writer, message)
  local steps = {}
  for i, key in ipairs(writer.path) do
    steps[i] = i > 8 and "" or type(key) == "string" and "." .. key or format("[%s]", tostring(key))
  end
  error(format("json.encode: %s (at value%s)", message, concat(steps)))
end

---Writes what the game's `exception` gives for a value that has no JSON, or else fails.
---@param writer JsonWriter
---@param reason string
---@param value any
---@param message string
local function exception(writer, reason, value, message)
  local handler = writer.options.exception
  local text, problem
  if handler then
    text, problem = handler(reason, value, writer.options, message)
  end
  if type(text) ~= "string" then
    fail(writer, tostring(problem or message))
  end
  put(writer, text)
end

---@param writer JsonWriter
---@param value table
---@param first any[]
---@return any[]
local function orderedKeys(writer, value, first)
  local keys, rest, taken = {}, {}, {}
  for _, key in ipairs(first) do
    if value[key] ~= nil and not taken[key] then
      keys[#keys + 1], taken[key] = key, true
    end
  end
  for key in pairs(value) do
    if type(key) ~= "string" and type(key) ~= "number" then
      fail(writer, format("type '%s' is not supported as a key by JSON", type(key)))
    elseif not taken[key] then
      rest[#rest + 1] = key
    end
  end
  sort(rest, numbersFirst)
  for _, key in ipairs(rest) do
    keys[#keys + 1] = key
  end
  return keys
end

---@type fun(writer: JsonWriter, value: any, level: integer)
local write

---@param writer JsonWriter
---@param value table
---@param metatable table
---@param level integer
local function writeTable(writer, value, metatable, level)
  local path, options = writer.path, writer.options
  local depth, length = #path + 1, arrayLength(value)
  if length and (length > 0 or metatable.__jsontype ~= "object") then
    put(writer, "[")
    for i = 1, length do
      if i > 1 then
        put(writer, ",")
      end
      path[depth] = i
      write(writer, value[i], level + 1)
    end
    put(writer, "]")
  else
    local newLine = options.indent and "\n" .. rep("  ", level) or ""
    local indent = options.indent and newLine .. "  " or ""
    put(writer, "{")
    for i, key in ipairs(orderedKeys(writer, value, metatable.__jsonorder or options.keyorder or {})) do
      put(writer, (i > 1 and "," or "") .. indent .. quote(tostring(key)) .. ":")
      path[depth] = key
      write(writer, value[key], level + 1)
    end
    put(writer, newLine .. "}")
  end
  path[depth] = nil
end

local NO_METATABLE = {}

function write(writer, value, level)
  local kind = type(value)
  if kind == "string" then
    return put(writer, quote(value))
  elseif kind == "number" then
    return put(writer, numeral(value))
  elseif kind == "boolean" or kind == "nil" then
    return put(writer, value == nil and "null" or tostring(value))
  end

  local metatable = getmetatable(value)
  metatable = type(metatable) == "table" and metatable or NO_METATABLE
  if metatable.__tojson then
    local text, problem = metatable.__tojson(value, writer.options)
    if type(text) == "string" then
      put(writer, text)
    else
      exception(writer, "custom encoder failed", value, problem or "__tojson must return a string")
    end
  elseif kind ~= "table" then
    exception(writer, "unsupported type", value, format("type '%s' is not supported by JSON", metatable.__name or kind))
  elseif writer.open[value] then
    exception(writer, "reference cycle", value, "reference cycle")
  elseif #writer.path >= MAX_DEPTH then
    fail(writer, format("nested more than %d deep", MAX_DEPTH))
  else
    writer.open[value] = true
    writeTable(writer, value, metatable, level)
    writer.open[value] = nil
  end
end

function json.encode(value, options)
  if type(options) == "number" then
    -- In json.encode(json.decode(text)), the second argument is a position.
    options = nil
  elseif options ~= nil and type(options) ~= "table" then
    error(format("bad argument #2 to 'json.encode' (options: table expected, got %s)", type(options)), 2)
  end
  local writer = { parts = {}, options = options or {}, path = {}, open = {} }
  write(writer, value, writer.options.level or 0)
  return concat(writer.parts)
end

function json.decode(text, position, null, ...)
  local objects, arrays = ...
  if select("#", ...) == 0 then
    -- The mark lets an empty object be written back as one.
    objects, arrays = { __jsontype = "object" }, { __jsontype = "array" }
  end
  local value, after, problem = decode(text, position, null, objects, arrays)
  if problem then
    return nil, after, problem
  end
  return value, after
end

function json.quotestring(text)
  if type(text) ~= "string" then
    error(format("bad argument #1 to 'json.quotestring' (text: string expected, got %s)", type(text)), 2)
  end
  return quote(text)
end

function json.encodeexception(_, _, _, message)
  return quote(format("<%s>", message))
end

return json
