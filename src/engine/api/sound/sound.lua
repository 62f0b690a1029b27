-- Makes `sound` callable, and builds `music`: a table whose fields are those of the last track.

local playSound, playMusic, track, keepVolume = ...

setmetatable(sound --[[@as table]], {
  __call = function(_, ...)
    return playSound(...)
  end,
})

local FIELDS = {
  volume = true,
  pan = true,
  paused = true,
  muted = true,
  currentTime = true,
  duration = true,
  channels = true,
  name = true,
  playing = true,
}

local controls = {}

function controls.stop()
  track():stop()
end

---@param volume number
---@param seconds number
function controls.fadeTo(volume, seconds)
  track():fadeTo(volume, seconds)
end

music = setmetatable(controls, {
  __call = function(_, ...)
    return playMusic(...)
  end,
  __index = function(_, key)
    if FIELDS[key] then
      return track()[key]
    end
  end,
  __newindex = function(self, key, value)
    if not FIELDS[key] then
      rawset(self, key, value)
      return
    end
    track()[key] = value
    if key == "volume" then
      keepVolume(value)
    end
  end,
})
