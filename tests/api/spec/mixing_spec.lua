local SHORT, LONG, MARKED = "assets/sound/short.ogg", "assets/sound/long.mp3", "assets/sound/looped.ogg"

local function failure(...)
  return select(2, pcall(...))
end

local function describe(name, tests)
  _:describe(name, function()
    _:before(function()
      play.start()
    end)
    tests()
  end)
end

describe("A sound's options", function()
  _:test("take the place of the arguments, for every kind of sound", function()
    local options = { volume = 0.5, pitch = 2, pan = -1, loop = true, group = "menus" }
    local sources = {
      sound(SHORT, options),
      sound(SOUND_HIT, options),
      sound(SOUND_HIT, 7, options),
      sound({ StartFrequency = 0.2 }, options),
      sound(soundbuffer("abc"), options),
    }
    music(LONG, options)
    for index = 1, #sources do
      local it = sources[index]
      _:expect({ it.volume, it.pitch, it.pan, it.looping, it.group }).equals { 0.5, 2, -1, true, "menus" }
    end
    _:expect({ music.volume, music.looping, music.group }).equals { 0.5, true, "menus" }
  end)

  _:test("that are wrong are named, and nothing is played", function()
    music(SHORT)
    _:expect(failure(music, LONG, { fdae = 1 })).has("no option called 'fdae' (did you mean 'fade'?)")
    _:expect(failure(music, LONG, { fade = "slow" })).has("'fade' must be a number")
    _:expect(failure(music, LONG, { 0.5 })).has("options have names")
    _:expect(failure(music, LONG, { loopStart = 44100 })).has("in seconds, and the sound lasts 4.000")
    _:expect({ music.name, music.playing }).equals { SHORT, true }
  end)
end)

describe("A group", function()
  _:test("has a volume from 0 to 1, which leaves each sound's own alone", function()
    local source = sound(LONG, 0.5)
    music(LONG)
    _:expect({ source.group, music.group, sound.groupVolume("effects") }).equals { "effects", "music", 1 }
    _:expect({ sound.groupVolume("effects", 0.25), sound.groupVolume("music", -1) }).equals { 0.25, 0 }
    _:expect({ sound.groupVolume("effects"), sound.groupVolume("mine", 9), source.volume }).equals { 0.25, 1, 0.5 }
    play.start()
    _:expect(sound.groupVolume("effects")).is(1)
  end)

  _:test("is one of a limited number", function()
    for i = 1, 256 do
      sound.groupVolume("group" .. i, 0.5)
    end
    _:expect(failure(sound.groupVolume, "another", 0.5)).has("at most 256 groups")
    _:expect(sound.groupVolume("group1", 0.25)).is(0.25)
    _:expect(failure(sound.groupVolume, ("x"):rep(65))).has("at most 64 bytes")
  end)
end)

describe("A fade", function()
  _:test("out ends a sound when it is over, unless it is rewound", function()
    local source, rewound = sound(LONG), sound(LONG)
    source:stop(0.5)
    rewound:stop(0.5)
    music(LONG, { fade = 0.1, volume = 0.5 })
    play.step(14)
    music.stop(0.25)
    play.step(14)
    rewound:rewind()
    _:expect({ source.playing, source.volume, music.playing, music.volume }).equals { true, 1, true, 0.5 }
    play.step(2)
    _:expect({ source.playing, music.playing, rewound.playing }).equals { false, false, true }
  end)

  _:test("from one track to another makes the new one the music at once", function()
    music(SHORT, true)
    play.step(5)
    music(LONG, { fade = 1 })
    play.step(30)
    _:expect({ music.name, music.currentTime }).equals({ LONG, 0.5 }, 1e-9)
  end)
end)

describe("Loop points", function()
  _:test("are given in seconds, and make the sound loop", function()
    music(LONG, { loopStart = 1, loopEnd = 2 })
    play.step(150)
    _:expect(music.currentTime).is(1.5, 1e-9)
    music.looping = false
    play.step(60)
    _:expect(music.currentTime).is(2.5, 1e-9)
  end)

  _:test("are read from a file's comments, as frames or as a time", function()
    local flac, ogg = sound(asset.assets.sound.saw), sound(MARKED, { loop = true })
    _:expect({ flac.loopStart * 44100, flac.loopEnd * 44100, flac.duration }).equals({ 40001, 190001, 5 }, 1e-6)
    _:expect({ ogg.loopStart, ogg.loopEnd, flac.looping }).equals { 0.1, 0.4, false }
    play.step(30)
    _:expect(ogg.currentTime).is(0.2, 1e-9)
  end)

  _:test("that are given win over the file's, one at a time", function()
    local source = sound(MARKED, { loopStart = 0.25 })
    _:expect({ source.loopStart, source.loopEnd, sound(MARKED, { loopEnd = 99 }).loopEnd }).equals { 0.25, 0.4, 0.5 }
  end)
end)
