-- The player's volumes and bindings, which are kept between games.

local controls = require "controls"

local KEY, VERSION = "options", 1
---Of each of the engine's groups of sounds.
local DEFAULT_VOLUMES = { music = 8, effects = 10 }

local options = {}

options.LOUDEST = 10

---From 0 to `LOUDEST`.
---@type table<string, integer>
options.volumes = {}

---@param group string
---@param volume integer
local function apply(group, volume)
  options.volumes[group] = math.max(0, math.min(options.LOUDEST, volume))
  -- Squared, so that each step sounds about as large as the last.
  sound.groupVolume(group, (options.volumes[group] / options.LOUDEST) ^ 2)
end

---Whatever cannot be read keeps its default.
function options.load()
  local data = readLocalData(KEY)
  -- Before there were options, the sound was on or off.
  local wasMuted = data == nil and readLocalData("muted")
  data = type(data) == "table" and data or {}
  for group, default in pairs(DEFAULT_VOLUMES) do
    local saved = type(data.volumes) == "table" and data.volumes[group]
    apply(group, math.type(saved) == "integer" and saved or wasMuted and 0 or default)
  end
  controls.restore(data.bindings)
end

function options.save()
  saveLocalData(KEY, { version = VERSION, volumes = options.volumes, bindings = input.overrides() })
end

---@param group string
---@param volume integer
---@return boolean changed
function options.setVolume(group, volume)
  local before = options.volumes[group]
  apply(group, volume)
  local changed = options.volumes[group] ~= before
  if changed then
    options.save()
  end
  return changed
end

function options.resetVolumes()
  for group, default in pairs(DEFAULT_VOLUMES) do
    options.setVolume(group, default)
  end
end

function options.resetControls()
  controls.restore()
  options.save()
end

return options
