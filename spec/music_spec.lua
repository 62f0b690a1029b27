-- Which piece plays when.

local sketch = require "spec.support.sketch"

local HALL = "######## #@.....# ########"

_:describe("The music", function()
  _:test("of the village plays at the title, round the loop that its file marks", function()
    play.start {}
    _:expect({ music.name, music.looping }).equals { "music/village.ogg", true }
    _:expect(music.loopEnd - music.loopStart, "16 bars of 3 beats at 88").is(16 * 3 * 60 / 88, 0.01)
  end)

  _:test("turns to danger while a monster hunts, and a little later goes on from where it was", function()
    local run = sketch.play(HALL)
    play.step(120)
    _:expect(music.name).is("music/depths.ogg")
    local ghost = sketch.monster(run, "Ghost", 4, 2, { speed = 0, state = "hunting" })
    play.press("right")
    _:expect(music.name).is("music/danger.ogg")
    ghost.health = 1
    play.press("right")
    play.step(240)
    _:expect(music.name).is("music/danger.ogg")
    play.step(90)
    _:expect(music.name).is("music/depths.ogg")
    _:expect(music.currentTime).is(2.5, 0.2)
  end)

  _:test("fades away at death, and the village's returns with the title", function()
    require("rules.hero").hurt(sketch.play(HALL), 99, "a Mimic")
    play.step(100)
    _:expect(music.playing).is(false)
    play.press("return")
    _:expect({ music.name, music.playing }).equals { "music/village.ogg", true }
  end)
end)
