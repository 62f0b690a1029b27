-- Darkness, the torch and the sconces.

local hero = require "rules.hero"
local sight = require "rules.sight"
local sketch = require "spec.support.sketch"
local turn = require "rules.turn"

local GALLERY = [[
  #*#################
  #@................#
  ###################
]]

local function lightAt(run, x)
  return run.sight.light[run.level:index(x, 2)] or 0
end

_:describe("The torch", function()
  _:test("lights seven cells, each less than the last", function()
    local run = sketch.run(GALLERY)
    for x = 3, 9 do
      _:expect(lightAt(run, x)).below(lightAt(run, x - 1))
      _:expect(lightAt(run, x)).above(0)
    end
    _:expect(lightAt(run, 10)).is(0)
  end)

  _:test("leaves behind what it showed, as a memory", function()
    local run = sketch.run(GALLERY)
    _:expect(run.level:isSeen(15, 2)).is(false)
    sketch.walk(run, ("e"):rep(12))
    _:expect({ sight.sees(run, run.level.start), run.level:isSeen(2, 2) }).equals { false, true }
  end)

  _:test("shrinks as it burns down", function()
    local run = sketch.run(GALLERY)
    run.hero.fuel = 10
    turn.wait(run)
    _:expect(lightAt(run, 5)).above(0)
    _:expect(lightAt(run, 6)).is(0)
  end)

  _:test("is replaced by a spare, and then goes out", function()
    local run = sketch.run(GALLERY)
    sketch.walk(run, ("."):rep(hero.FULL_TORCH))
    _:expect({ run.hero.fuel, run.hero.pack.torch }).equals { hero.FULL_TORCH, 0 }
    sketch.walk(run, ("."):rep(hero.FULL_TORCH))
    turn.toggleTorch(run)
    _:expect({ run.hero.lit, lightAt(run, 4) }).equals { false, 0 }
  end)

  _:test("neither burns nor mends while it is out", function()
    local run = sketch.run(GALLERY)
    run.hero.health = 5
    turn.toggleTorch(run)
    sketch.walk(run, ("."):rep(30))
    _:expect({ run.hero.fuel, run.hero.health }).equals { hero.FULL_TORCH, 5 }
    turn.toggleTorch(run)
    sketch.walk(run, ("."):rep(30))
    _:expect({ run.hero.fuel, run.hero.health }).equals { hero.FULL_TORCH - 30, 7 }
  end)
end)

_:describe("A sconce", function()
  _:test("gives health and oil once", function()
    local run = sketch.run(GALLERY)
    run.hero.health, run.hero.fuel = 10, 100
    sketch.walk(run, "nn")
    _:expect({ run.hero.health, run.hero.fuel, run.sconces }).equals { 13, 114, 1 }
  end)

  _:test("can be seen burning from beyond the torch's reach", function()
    local run = sketch.run(GALLERY)
    sketch.walk(run, "n" .. ("e"):rep(10))
    _:expect(lightAt(run, 2)).above(0.5)
  end)

  _:test("needs a flame", function()
    local run = sketch.run(GALLERY)
    turn.toggleTorch(run)
    sketch.walk(run, "n")
    _:expect(run.sconces).is(0)
  end)

  _:test("relights a dead torch", function()
    local run = sketch.run(GALLERY)
    sketch.walk(run, "n")
    run.hero.fuel, run.hero.lit = 0, false
    sketch.walk(run, "n")
    _:expect({ run.hero.lit, run.hero.fuel }).equals { true, 59 }
  end)
end)
