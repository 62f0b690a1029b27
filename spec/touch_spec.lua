-- The game by touch alone. A tap is a click that no pointing came before.

local each = require "spec.support.each"
local finger = require "spec.support.finger"
local sketch = require "spec.support.sketch"

local ROOM = [[
  #########
  #.......#
  #...@...#
  #.......#
  #########
]]
local CORRIDOR = "############## #@...........# ##############"

local function top()
  return require("screens.stack").top()
end

local function startByTouch(seed)
  play.start { seed = seed }
  finger.title(1)
  play.step(1)
  return require("session").run
end

_:describe("By touch, a whole game", function()
  local function expectToStartAgain(finished)
    finger.outside()
    _:expect(top()).is("scores")
    finger.outside()
    _:expect(play.texts()).has("New game")
    finger.title(1)
    _:expect(top()).is("playing")
    _:expect(require("session").run).isnt(finished)
  end

  _:test("goes from the title to death, and back to the title and a new game", function()
    startByTouch(3)
    local run = finger.playOut()
    play.step(100)
    _:expect(play.texts()).has("Your light goes out")
    expectToStartAgain(run)
  end)

  _:test("can be won", function()
    startByTouch(11)
    local run = finger.playOut()
    play.step(100)
    _:expect(play.texts()).has("The beacon burns again")
    expectToStartAgain(run)
  end)

  _:test("is saved, left and continued", function()
    startByTouch(1)
    finger.button("Wait")
    finger.button("Menu")
    finger.pause(6)
    _:expect(play.texts()).has("Continue")
    play.restart()
    finger.title(1)
    _:expect({ top(), require("session").run.turns }).equals { "playing", 1 }
  end)
end)

_:describe("By touch, the screen", function()
  for screen, way in pairs {
    pause = { button = "Menu", cross = { 310, 219 } },
    inventory = { button = "Pack", cross = { 390, 230 } },
    store = { tap = { 256, 135 }, cross = { 410, 237 } },
    map = { tap = { 470, 255 }, cross = { 410, 226 } },
    help = { button = "Menu", row = 4, cross = { 445, 235 } },
  } do
    _:test(screen .. " opens, and closes by its cross or from outside with no turn passed", function()
      local run = sketch.play("#### #@M# ####")
      for closer in each { way.cross, { 10, 135 } } do
        if way.button then
          finger.button(way.button)
        else
          play.click(table.unpack(way.tap))
        end
        if way.row then
          finger.pause(way.row)
        end
        play.step(1)
        _:expect(top()).is(screen)
        play.click(table.unpack(closer))
        play.step(1)
        _:expect({ top(), run.turns }).equals { "playing", 0 }
      end
    end)
  end

  _:test("of a note outlasts a tap that was meant as a step", function()
    sketch.play("##### #@n.# #####")
    finger.cell(1, 0)
    finger.cell(1, 0)
    _:expect(top()).is("note")
    play.step(30)
    finger.cell(1, 0)
    _:expect(top()).is("playing")
  end)

  _:test("of the store describes a ware at the first tap, and sells it at the second", function()
    local run = sketch.play("#### #@M# ####")
    run.hero.gold = 15
    finger.cell(1, 0)
    finger.store(2)
    _:expect(play.texts()).has("Cures poison and draining, and heals a little.")
    _:expect(run.hero.gold).is(15)
    finger.store(2)
    _:expect({ run.hero.gold, run.hero.pack.antidote }).equals { 0, 1 }
  end)

  _:test("of the inventory describes an item at the first tap, and uses it at the second", function()
    local run = sketch.play(ROOM)
    run.hero.fuel = 10
    finger.button("Pack")
    finger.inventory(3)
    _:expect(play.texts()).has("Lights itself when the old one burns out.")
    finger.inventory(3)
    _:expect({ top(), run.hero.pack.torch }).equals { "playing", 0 }
  end)
end)

_:describe("By touch, the button", function()
  _:test("Wait passes a turn and ends a walk", function()
    local run = sketch.play(CORRIDOR)
    finger.cell(5, 0)
    finger.button("Wait")
    play.step(60)
    _:expect({ run.hero.x, run.turns }).equals { 3, 2 }
  end)

  _:test("Torch puts it out and lights it", function()
    local run = sketch.play(ROOM)
    finger.button("Torch")
    _:expect(run.hero.lit).is(false)
    finger.button("Torch")
    _:expect(run.hero.lit).is(true)
  end)

  _:test("Look makes taps name monsters and items, until it is tapped again", function()
    local run = sketch.play(ROOM)
    run.hero.health = 5
    sketch.monster(run, "Ghost", 6, 3, { health = 3, speed = 7 })
    play.step(1)
    finger.button("Look")
    finger.belt(1)
    _:expect(play.texts()).has("Healing Potion: Restores half of your health.")
    finger.cell(1, 0)
    play.step(300)
    _:expect(play.texts()).has("Ghost: health 3, strength 1, speed 7")
    play.snapshot("looking")
    _:expect(run.turns).is(0)
    finger.button("Look")
    finger.cell(1, 0)
    _:expect(run.turns).is(1)
  end)

  _:test("Look is off again once a turn has passed", function()
    local run = sketch.play(ROOM)
    finger.button("Look")
    finger.button("Wait")
    finger.cell(1, 0)
    _:expect(run.hero.x).is(6)
  end)
end)

_:describe("A tap", function()
  _:test("on the wall of a corridor walks to the floor beside it", function()
    local run = sketch.play(CORRIDOR)
    finger.cell(4, 1)
    play.step(60)
    _:expect(run.hero.x).is(6)
  end)

  _:test("on the wall beside a chest does not open it", function()
    local run = sketch.play("###### #@..C# ######")
    finger.cell(3, 1)
    play.step(60)
    _:expect(run.hero.gold).is(0)
  end)

  _:test("in the dark takes one step that way, along a wall if need be", function()
    local run = sketch.play(CORRIDOR)
    finger.cell(11, 0)
    play.step(60)
    finger.cell(3, 6)
    play.step(60)
    _:expect({ run.hero.x, run.turns }).equals { 4, 2 }
  end)

  _:test("that just misses a monster strikes it", function()
    local run = sketch.play(ROOM)
    local ghost = sketch.monster(run, "Ghost", 6, 3, { health = 20, maxHealth = 20 })
    finger.cell(1, 0.7)
    _:expect(ghost.health).below(20)
  end)

  _:test("on the bars beside the picture does nothing", function()
    local run = sketch.play(ROOM)
    play.click(-20, 135)
    play.step(10)
    _:expect(run.turns).is(0)
  end)

  _:test("leaves no label behind", function()
    sketch.play(ROOM)
    finger.button("Wait")
    play.step(1)
    _:expect(play.texts()).hasnt("Wait a turn (Space)")
  end)
end)
