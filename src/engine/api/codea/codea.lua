-- The names and the leniency of older Codeas, and Codea's own small additions.

---@param list table
---@param flat any[]
---@return any[]
local function flatten(list, flat)
  for _, value in ipairs(list) do
    if type(value) == "table" then
      flatten(value, flat)
    else
      flat[#flat + 1] = value
    end
  end
  return flat
end

---@param list table
---@return any[]
function _G.table.flatten(list)
  return flatten(list, {})
end

---Lua 5.1 cut a fraction short where it wanted an integer, and the newer Luas refuse it.
---@param library table
---@param name string
local function acceptFractions(library, name)
  local strict = library[name]
  ---@param arguments table
  local function retry(arguments, ok, ...)
    if ok then
      return ...
    end
    local position = tonumber(string.match(tostring(...), "#(%d+) .*no integer representation"))
    local whole = position and math.tointeger((math.modf(tonumber(arguments[position]) or math.huge)))
    if not position or not whole then
      error((string.gsub(tostring(...), "to '[^']*'", "to '" .. name .. "'", 1)), 2)
    end
    arguments[position] = whole
    return retry(arguments, pcall(strict, table.unpack(arguments, 1, arguments.n)))
  end
  library[name] = function(...)
    return retry(table.pack(...), pcall(strict, ...))
  end
end
acceptFractions(_G.string, "format")
acceptFractions(_G.string, "rep")

---@param value any
---@return string
function typeof(value)
  local metatable = type(value) == "userdata" and getmetatable(value)
  return metatable and rawget(metatable, "__name") or type(value)
end

---The names, without their extensions, of the files in a pack or in "Project" or "Documents".
---@param pack? string
---@param kind? string
---@return string[]
function assetList(pack, kind)
  local places = { Project = asset, Documents = asset.documents, Dropbox = asset.documents }
  local names = {}
  for _, key in ipairs((places[pack or "Documents"] or asset.builtin .. pack).all) do
    if key.type ~= "folder" and (kind == nil or key.type == kind) then
      names[#names + 1] = string.gsub(key.name, "%.[^.]*$", "")
    end
  end
  return names
end
SPRITES, SOUNDS, MUSIC, TEXT, SHADERS = "sprites", "sounds", "music", "text", "shaders"
MODELS = "models"

---@param pack? string
---@return string[]
function spriteList(pack)
  return assetList(pack, SPRITES)
end

---@return table
function deviceMetrics()
  return { platform = "Sconce", platformName = "Sconce", hwModel = "Sconce" }
end

---@param url string
function openURL(url)
  viewer.alert(url, "open this address yourself")
end

function startRecording()
  viewer.alert("Codea's video recording is not supported", "startRecording")
end

function stopRecording() end

---@return boolean
function isRecording()
  return false
end

function viewer.share()
  viewer.alert("there is nothing to share it through", "viewer.share")
end

LEGACY, MODERN = 0, 1
viewer.runtime, viewer.showWarnings, viewer.uniformResizing = LEGACY, true, false
viewer.paused, viewer.displayStats, viewer.drawOnRequest, viewer.pointerLocked = false, false, false, false

ADD, SUBTRACT, REVERSE_SUBTRACT = EQUATION_ADD, EQUATION_SUBTRACT, EQUATION_REVERSE_SUBTRACT
MIN, MAX = EQUATION_MIN, EQUATION_MAX

---@param value number
---@return number
function rsqrt(value)
  return 1 / math.sqrt(value)
end

---Every frame has the engine's own time limit.
function setInstructionLimit() end

---A shape that Codea names and has never had.
COMPOUND = 4
