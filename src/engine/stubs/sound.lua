---@meta
-- # Sound and music

---A short beep, as for a menu.
SOUND_BLIT = "blit"
---An explosion.
SOUND_EXPLODE = "explode"
---A blow.
SOUND_HIT = "hit"
---A rising jump.
SOUND_JUMP = "jump"
---A coin.
SOUND_PICKUP = "pickup"
---A rising power-up.
SOUND_POWERUP = "powerup"
---Anything at all.
SOUND_RANDOM = "random"
---A falling laser shot.
SOUND_SHOOT = "shoot"

---A `Waveform` for `SoundSettings`.
SOUND_SQUAREWAVE = 0
---A `Waveform` for `SoundSettings`.
SOUND_SAWTOOTH = 1
---A `Waveform` for `SoundSettings`.
SOUND_SINEWAVE = 2
---A `Waveform` for `SoundSettings`.
SOUND_NOISE = 3

---`sound(DATA, text)` plays encoded settings.
DATA = "data"
---`sound(ENCODE, settings)` returns the settings as text.
ENCODE = "encode"
---`sound(DECODE, text)` returns the table of settings.
DECODE = "decode"

---The settings of a generated effect, as in Codea. Each runs from 0 to 1. From `SustainPunch` on, 0.5 means no effect
---and is the default.
---@class SoundSettings
---@field Waveform? integer `SOUND_SQUAREWAVE` unless given.
---@field Volume? number 0.5 unless given.
---@field AttackTime? number This and the other times last 2.27 seconds times their square, and may go up to 10.
---@field SustainTime? number 0.3 unless given.
---@field DecayTime? number 0.4 unless given.
---@field StartFrequency? number About 3528 Hz times its square. 0.3 unless given.
---@field MinimumFrequency? number The effect ends when it slides below this.
---@field LowPassFilterCutoff? number From 0.5 (closed) to 1 (open, the default).
---@field SustainPunch? number
---@field Slide? number Below 0.5 the pitch falls, and above it rises.
---@field DeltaSlide? number
---@field VibratoDepth? number
---@field VibratoSpeed? number
---@field ChangeAmount? number One jump in pitch.
---@field ChangeSpeed? number
---@field SquareDuty? number
---@field DutySweep? number
---@field RepeatSpeed? number
---@field PhaserOffset? number
---@field PhaserSweep? number
---@field LowPassFilterCutoffSweep? number
---@field LowPassFilterResonance? number
---@field HighPassFilterCutoff? number
---@field HighPassFilterCutoffSweep? number

---How a sound or a track is played.
---@class SoundOptions
---@field volume? number
---@field pitch? number
---@field pan? number
---@field loop? boolean True unless given if there is a `loopStart` or a `loopEnd`, and otherwise false.
---@field loopStart? number The time that a loop goes back to, in seconds. The file's own mark or 0 unless given.
---@field loopEnd? number The time that it goes back from. The file's own mark or its end unless given.
---@field fade? number The seconds to fade in over. The track before a new one fades out meanwhile.
---@field group? string Any name, for `sound.groupVolume`. `"effects"` unless given, or `"music"` for a track.

---Plays a sound, mixed with whatever is playing already.
---
---- `sound(asset [, volume, pitch, pan, loop])` plays a WAV, Ogg Vorbis, MP3 or FLAC file, or a `soundbuffer`.
---- `sound(SOUND_HIT [, seed, volume, pitch, pan, loop])` generates an effect. One seed always gives one effect.
---- `sound(settings [, volume, pitch, pan, loop])` generates one from `SoundSettings`, and so does `sound(DATA, text)`.
---
---A table of `SoundOptions` may take the place of the arguments from `volume` on.
---
---```lua
---sound(SOUND_PICKUP, 7)
---sound(SOUND_BLIT, { group = "menus", volume = 0.5 })
---local hum = sound({ Waveform = SOUND_SINEWAVE, StartFrequency = 0.2, DecayTime = 0 }, 0.5, 1, 0, true)
---hum:fadeTo(0, 2)
---```
---@class sound
---@overload fun(what: any, ...: any): SoundSource
sound = {}
-- @file needed

---Pauses the music and the sounds that are playing now. Later ones, such as a pause menu's, play as usual.
function sound.pauseAll() end

---Resumes what `sound.pauseAll` paused.
function sound.resumeAll() end

---Stops every sound, and the music.
function sound.stopAll() end

---Sets or gets the volume of everything, from 0 to 1.
---@param volume? number
---@return number volume
function sound.masterVolume(volume) end

---Sets or gets the volume of a group, from 0 to 1. It scales the group's sounds, both those playing now and later ones.
---
---```lua
---sound.groupVolume("music", 0.4)
---sound.groupVolume("effects", readLocalData("effects", 1))
---```
---@param group string `"effects"`, `"music"`, or a name of your own.
---@param volume? number
---@return number volume
function sound.groupVolume(group, volume) end

---A sound that has been started. It plays on whether or not this is kept.
---@class SoundSource
---@field volume number 1 is the sound's own loudness; at most 16.
---@field pitch number The speed: 2 is an octave up and half as long. From 1/16 to 16.
---@field pan number From -1 (left) to 1 (right).
---@field group string See `sound.groupVolume`.
---@field looping boolean Turned off, it lets the sound play on from its loop to its end.
---@field loopStart number In seconds. Read only.
---@field loopEnd number In seconds. Read only.
---@field paused boolean
---@field muted boolean
---@field currentTime number The seconds from the start, by the game's clock.
---@field duration number In seconds, at a pitch of 1. Read only.
---@field channels integer Read only.
---@field name string What `play.sounds` calls it. Read only.
---@field playing boolean False once it has ended or been stopped, and while it is paused. Read only.
local SoundSource = {}

---Ends the sound, at once or by fading it out.
---@param seconds? number
function SoundSource:stop(seconds) end

---Goes back to the start, and plays again if the sound had ended.
function SoundSource:rewind() end

---Changes the volume gradually.
---@param volume number
---@param seconds number
function SoundSource:fadeTo(volume, seconds) end

---Changes the pitch gradually.
---@param pitch number
---@param seconds number
function SoundSource:pitchTo(pitch, seconds) end

---Changes the pan gradually.
---@param pan number
---@param seconds number
function SoundSource:panTo(pan, seconds) end

---Ends a `fadeTo` where it has got to.
function SoundSource:stopFade() end

---Ends a `pitchTo` where it has got to.
function SoundSource:stopPitch() end

---Ends a `panTo` where it has got to.
function SoundSource:stopPan() end

---Ends all three.
function SoundSource:stopActions() end

---`music(asset [, loop, volume, pan])` plays a track in place of the last one, and so does `music(asset, options)` with
---`SoundOptions`. Their `fade` makes a crossfade.
---
---```lua
---music.volume = 0.5
---music.paused = true
---music.stop()
---```
---@class music
---@field volume number Also the volume of later tracks that are given none.
---@field pan number From -1 (left) to 1 (right).
---@field paused boolean
---@field group string See `sound.groupVolume`.
---@field looping boolean Turned off, it lets the track play on from its loop to its end.
---@field loopStart number In seconds. Read only.
---@field loopEnd number In seconds. Read only.
---@field muted boolean It stays set from track to track.
---@field currentTime number The seconds from the start, by the game's clock. Set it to seek.
---@field duration number In seconds. Read only.
---@field channels integer Read only.
---@field name string? The track's file. Read only.
---@field playing boolean Read only.
---@overload fun(track: any, loop?: boolean|SoundOptions, volume?: number, pan?: number)
music = {}
-- @file needed

---Ends the track, at once or by fading it out.
---@param seconds? number
function music.stop(seconds) end

---Changes the volume gradually.
---@param volume number
---@param seconds number
function music.fadeTo(volume, seconds) end

---A format for `soundbuffer`: unsigned bytes.
FORMAT_MONO8 = 0x1100
---A format for `soundbuffer`: signed 16-bit samples, low byte first.
FORMAT_MONO16 = 0x1101
---A format for `soundbuffer`: unsigned bytes, left then right.
FORMAT_STEREO8 = 0x1102
---A format for `soundbuffer`: signed 16-bit samples, low byte first, left then right.
FORMAT_STEREO16 = 0x1103

---@class SoundBuffer
---@field format integer
---@field frequency integer
---@field channels integer
---@field duration number In seconds.

---Makes a sound from raw samples.
---
---```lua
---local square = (string.rep("\200", 25) .. string.rep("\56", 25)):rep(50)
---sound(soundbuffer(square, FORMAT_MONO8, 22050))
---```
---@param samples string
---@param format? integer `FORMAT_MONO8` unless given.
---@param frequency? integer Samples a second. 44100 unless given.
---@return SoundBuffer
function soundbuffer(samples, format, frequency) end

---Does nothing: Codea's cache of generated effects had to be sized, and Sconce's does not.
---@param megabytes? number
---@return number megabytes
---@return number used
function soundBufferSize(megabytes) end
