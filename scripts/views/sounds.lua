-- The sound of each kind of event, and of the menus. The engine makes them from these settings.

---@param waveform integer
---@param frequency number
---@param sustain number
---@param decay number
---@param more? SoundSettings
---@return SoundSettings
local function tone(waveform, frequency, sustain, decay, more)
  local settings = more or {}
  settings.Waveform, settings.StartFrequency = waveform, frequency
  settings.SustainTime, settings.DecayTime = sustain, decay
  settings.Volume = settings.Volume or 0.35
  return settings
end

local SQUARE, SAW, SINE, NOISE = SOUND_SQUAREWAVE, SOUND_SAWTOOTH, SOUND_SINEWAVE, SOUND_NOISE

local SOUNDS = {
  select = tone(SQUARE, 0.4, 0.06, 0.08, { Volume = 0.2 }),
  choose = tone(SQUARE, 0.4, 0.1, 0.18, { ChangeAmount = 0.55, ChangeSpeed = 0.7, Volume = 0.25 }),
  refuse = tone(SQUARE, 0.17, 0.14, 0.12, { Slide = -0.1, Volume = 0.25 }),
  step = tone(NOISE, 0.12, 0.02, 0.1, { LowPassFilterCutoff = 0.35, Volume = 0.14 }),
  wound = tone(NOISE, 0.45, 0.06, 0.2, { Slide = -0.45, SustainPunch = 0.4 }),
  hurt = tone(SAW, 0.3, 0.1, 0.24, { Slide = -0.45, SustainPunch = 0.5 }),
  sicken = tone(SINE, 0.22, 0.1, 0.2, { VibratoDepth = 0.5, VibratoSpeed = 0.6 }),
  miss = tone(NOISE, 0.7, 0.04, 0.14, { AttackTime = 0.12, HighPassFilterCutoff = 0.5, Volume = 0.18 }),
  notice = tone(SQUARE, 0.33, 0.08, 0.1, { Slide = 0.35, Volume = 0.18 }),
  kill = tone(NOISE, 0.22, 0.14, 0.34, { Slide = -0.25, SustainPunch = 0.5 }),
  died = tone(SAW, 0.3, 0.5, 0.7, { Slide = -0.14, VibratoDepth = 0.3, VibratoSpeed = 0.35 }),
  heal = tone(SINE, 0.33, 0.22, 0.3, { Slide = 0.2, RepeatSpeed = 0.6 }),
  rank = tone(SQUARE, 0.33, 0.4, 0.4, { ChangeAmount = 0.6, ChangeSpeed = 0.62, RepeatSpeed = 0.4, Volume = 0.25 }),
  gold = tone(SQUARE, 0.53, 0.08, 0.28, { ChangeAmount = 0.52, ChangeSpeed = 0.65, SustainPunch = 0.4, Volume = 0.2 }),
  key = tone(SINE, 0.6, 0.14, 0.4, { ChangeAmount = 0.6, ChangeSpeed = 0.55, SustainPunch = 0.4 }),
  item = tone(SINE, 0.42, 0.14, 0.3, { ChangeAmount = 0.6, ChangeSpeed = 0.6 }),
  note = tone(NOISE, 0.8, 0.1, 0.2, { AttackTime = 0.1, HighPassFilterCutoff = 0.6, Volume = 0.15 }),
  door = tone(SAW, 0.11, 0.2, 0.16, { Slide = 0.12, LowPassFilterCutoff = 0.5, Volume = 0.25 }),
  unlock = tone(SQUARE, 0.25, 0.14, 0.22, { ChangeAmount = 0.7, ChangeSpeed = 0.6, SustainPunch = 0.6 }),
  chest = tone(SAW, 0.14, 0.18, 0.2, { Slide = 0.25, LowPassFilterCutoff = 0.6, Volume = 0.25 }),
  smash = tone(NOISE, 0.55, 0.05, 0.26, { SustainPunch = 0.6, HighPassFilterCutoff = 0.2, Volume = 0.28 }),
  lever = tone(NOISE, 0.13, 0.2, 0.22, { ChangeAmount = 0.8, ChangeSpeed = 0.5, SustainPunch = 0.6 }),
  trap = tone(NOISE, 0.35, 0.05, 0.25, { SustainPunch = 0.8 }),
  kindle = tone(NOISE, 0.15, 0.14, 0.4, { AttackTime = 0.2, Slide = 0.2, LowPassFilterCutoff = 0.5 }),
  douse = tone(NOISE, 0.75, 0.06, 0.36, { Slide = -0.15, HighPassFilterCutoff = 0.4, Volume = 0.18 }),
  flash = tone(NOISE, 0.3, 0.2, 0.55, { Slide = -0.15, SustainPunch = 0.7, PhaserSweep = -0.2 }),
  thunder = tone(NOISE, 0.09, 0.45, 0.85, { SustainPunch = 0.7, LowPassFilterCutoff = 0.3, Volume = 0.6 }),
  blink = tone(SINE, 0.25, 0.25, 0.3, { Slide = 0.35, VibratoDepth = 0.4, VibratoSpeed = 0.6 }),
  reveal = tone(SINE, 0.4, 0.3, 0.45, { Slide = 0.12, VibratoDepth = 0.2, VibratoSpeed = 0.5 }),
  arrive = tone(SINE, 0.2, 0.4, 0.65, { ChangeAmount = -0.18, ChangeSpeed = 0.2, Volume = 0.45 }),
  won = tone(SQUARE, 0.3, 0.7, 0.7, { ChangeAmount = 0.6, ChangeSpeed = 0.5, RepeatSpeed = 0.25, Volume = 0.25 }),
}

SOUNDS.buy = SOUNDS.gold

local sounds = {}

---Does nothing for a name that has no sound.
---@param name string
function sounds.play(name)
  if SOUNDS[name] then
    sound(SOUNDS[name])
  end
end

return sounds
