-- Makes `sound` callable, and builds `music`: a table whose fields are those of the last track.

local playSound, playMusic, track, keepVolume, stop, setPaused, setMuted = ...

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
  looping = true,
  group = true,
  loopStart = true,
  loopEnd = true,
  duration = true,
  channels = true,
  name = true,
  playing = true,
}

---These also reach a track that is fading out.
local SETTERS = { paused = setPaused, muted = setMuted }

local controls = { stop = stop }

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
    if SETTERS[key] then
      SETTERS[key](value)
    elseif FIELDS[key] then
      track()[key] = value
    else
      rawset(self, key, value)
    end
    if key == "volume" then
      keepVolume(value)
    end
  end,
})
