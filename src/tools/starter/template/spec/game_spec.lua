-- Run these with `sconce test`. `play` drives the real game, with no window.

local world

_:describe("The game", function()
  _:before(function()
    play.start { seed = 1 }
    world = require "world"
  end)

  _:test("running into a sconce lights it", function()
    play.hold("right")
    play.step(60)
    _:expect(world.litCount()).is(1)
  end)

  _:test("the hero jumps and lands again", function()
    local floor = world.hero.y
    play.press("space")
    play.step(10)
    _:expect(world.hero.y, "in the air").above(floor)
    play.step(60)
    _:expect(world.hero.onGround).is(true)
  end)

  _:test("lighting every sconce wins, and R starts again", function()
    for _, sconce in ipairs(world.sconces) do
      local x, y = world.map:cellCenter(sconce.x, sconce.y)
      world.hero.x, world.hero.y = x - world.hero.w / 2, y - world.hero.h / 2
      play.step(1)
    end
    _:expect(play.texts()).has("The hall is bright again!")

    play.press("r")
    _:expect(world.litCount()).is(0)
  end)
end)
