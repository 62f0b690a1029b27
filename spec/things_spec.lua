-- Doors and keys, spikes and levers, treasure, traps and the way down.

local each = require "spec.support.each"
local route = require "rules.route"
local sight = require "rules.sight"
local sketch = require "spec.support.sketch"

local function corridor(row)
  local wall = ("#"):rep(#row + 2)
  return sketch.run(("%s #%s# %s"):format(wall, row, wall))
end

_:describe("A door", function()
  _:test("hides what is behind it until it is opened", function()
    local run = corridor("@+.")
    _:expect(sight.sees(run, { x = 4, y = 2 })).is(false)
    sketch.walk(run, "e")
    _:expect(sight.sees(run, { x = 4, y = 2 })).is(true)
  end)

  _:test("that is locked stays shut without a key", function()
    local run = corridor("@X.")
    sketch.walk(run, "eee")
    _:expect({ run.hero.x, run.turns, #run.log }).equals { 2, 0, 1 }
  end)

  _:test("that is locked uses up a key", function()
    local run = corridor("@kX.X.")
    sketch.walk(run, "e")
    _:expect(run.hero.keys).is(1)
    sketch.walk(run, "eeeeee")
    _:expect({ run.hero.x, run.hero.keys }).equals { 5, 0 }
  end)
end)

_:describe("Spikes", function()
  _:test("warn once, and then wound", function()
    local run = corridor("@r.")
    sketch.walk(run, "e")
    _:expect({ run.hero.x, run.hero.health }).equals { 2, 20 }
    sketch.walk(run, "e")
    _:expect({ run.hero.x, run.hero.health }).equals { 3, 12 }
  end)

  _:test("are harmless once their lever is pulled", function()
    local run = corridor("P@rb.")
    sketch.walk(run, "weee")
    _:expect({ run.hero.x, run.hero.health }).equals { 6, 20 }
  end)

  _:test("follow only the levers that are wired to them", function()
    local run = corridor("R@rb.")
    sketch.walk(run, "w")
    _:expect(run.level.raised).equals { red = false, blue = true }
  end)

  _:test("impale a monster that they rise under", function()
    local run = corridor("R@.r")
    sketch.walk(run, "w")
    sketch.monster(run, "Toothhead", 5, 2)
    sketch.walk(run, "w")
    _:expect(sketch.log(run)).has("The Toothhead dies.")
  end)
end)

_:describe("Treasure", function()
  _:test("is picked up from the floor", function()
    local run = corridor("@$.")
    sketch.walk(run, "eew")
    _:expect({ run.hero.gold, #run.level.things }).equals { 7, 0 }
  end)

  _:test("comes out of a chest once", function()
    local run = corridor("@C")
    sketch.walk(run, "ee")
    _:expect({ run.hero.gold, run.hero.pack.antidote, run.turns }).equals { 20, 1, 1 }
  end)

  _:test("falls out of a pot, which can then be walked over", function()
    local run = corridor("@u.")
    sketch.walk(run, "eee")
    _:expect({ run.hero.gold, run.hero.x }).equals { 2, 4 }
  end)
end)

_:describe("A trap", function()
  local function steppedOnTwice(name)
    local run = corridor("@..")
    run.level:add({ x = 3, y = 2 }, { kind = "trap", trap = name })
    sketch.walk(run, "eew")
    return run
  end

  _:test("of iron jaws wounds once", function()
    local run = steppedOnTwice("Iron Jaws")
    _:expect(run.hero.health).atMost(17)
    _:expect(#run.log).is(1)
  end)

  _:test("of dripping water shortens the torch every time", function()
    _:expect(steppedOnTwice("Drip").hero.fuel).is(240 - 3 - 2 * 40)
  end)

  _:test("of gas poisons", function()
    _:expect(steppedOnTwice("Gas Vent").hero.poisoned).above(0)
  end)

  _:test("whose entry has been deleted does nothing", function()
    _:expect(steppedOnTwice("Trapdoor").log).equals {}
  end)
end)

_:describe("The way down", function()
  _:test("leads to the start of the next depth, with what was carried", function()
    local run = corridor("@$>")
    sketch.walk(run, "ee")
    _:expect({ run.depth, run.hero.gold }).equals { 2, 7 }
    _:expect({ x = run.hero.x, y = run.hero.y }).equals(run.level.start)
  end)

  _:test("ends at the Ember", function()
    local run = corridor("@E")
    sketch.walk(run, "e")
    _:expect(run.outcome).is("won")
  end)
end)

_:describe("A route", function()
  local function length(run, x, y)
    local steps = route.to(run, { x = x, y = y })
    return steps and #steps
  end

  _:test("goes round traps, stairs and chests that may bite", function()
    local run = sketch.run("##### #...# #@..# #####")
    _:expect(length(run, 4, 2)).is(2)
    for thing in each { { kind = "trap", trap = "Drip" }, { kind = "stairs" } } do
      run.level:add({ x = 3, y = 2 }, thing)
      _:expect(length(run, 4, 2), thing.kind).is(4)
      run.level:remove(thing)
    end
    sketch.monster(run, "Mimic", 3, 2)
    _:expect(length(run, 4, 2), "mimic").is(4)
  end)

  _:test("may end at something to bump", function()
    _:expect(length(corridor("@..C"), 5, 2)).is(3)
  end)

  _:test("never leads into rock, the unknown or raised spikes", function()
    _:expect(length(corridor("@.."), 1, 2)).is(nil)
    _:expect(length(corridor("@+."), 4, 2)).is(nil)
    _:expect(length(corridor("@r."), 4, 2)).is(nil)
    _:expect(length(corridor("@.."), -40, 900)).is(nil)
  end)
end)
