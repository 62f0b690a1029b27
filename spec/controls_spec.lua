-- The keyboard, mouse and gamepad, in the running game.

local each = require "spec.support.each"
local sketch = require "spec.support.sketch"

local HALL = [[
  #############
  #...........#
  #.....#.....#
  #..@..#..$..#
  #.....#.....#
  #############
]]

local function place(run)
  return { run.hero.x, run.hero.y }
end

local function top()
  return require("screens.stack").top()
end

-- The camera keeps the lamplighter in the middle.
local function pointOf(run, x, y)
  return WIDTH / 2 + 16 * (x - run.hero.x), HEIGHT / 2 + 16 * (y - run.hero.y)
end

_:describe("Walking", function()
  for name, keys in pairs {
    ["the arrows"] = { "up", "right", "down", "left" },
    ["WASD"] = { "w", "d", "s", "a" },
    ["the D-pad"] = { "pad_up", "pad_right", "pad_down", "pad_left" },
  } do
    _:test("works with " .. name, function()
      local run, visited = sketch.play(HALL), {}
      for i, key in ipairs(keys) do
        play.press(key)
        visited[i] = place(run)
      end
      _:expect(visited).equals { { 4, 4 }, { 5, 4 }, { 5, 3 }, { 4, 3 } }
    end)
  end

  _:test("works with the stick", function()
    local run = sketch.play(HALL)
    play.stick("left", 0, 1)
    play.step(2)
    _:expect(place(run)).equals { 4, 4 }
  end)

  _:test("goes on while a key is held, and stops when it is let go", function()
    local run = sketch.play("########### #@........# ###########")
    play.hold("right")
    play.step(10)
    _:expect(run.hero.x, "a slow tap").is(3)
    play.step(20)
    play.release("right")
    play.step(30)
    _:expect(run.hero.x).is(6)
  end)

  _:test("never carries a held key onto spikes", function()
    local run = sketch.play("###### #@.r.# ######")
    play.hold("right")
    play.step(90)
    _:expect({ run.hero.x, run.hero.health }).equals { 3, 20 }
  end)

  _:test("goes to a clicked cell, round walls", function()
    local run = sketch.play(HALL)
    require("wizard").reveal()
    play.click(pointOf(run, 10, 3))
    play.step(100)
    _:expect(place(run)).equals { 10, 3 }
    _:expect(play.texts()).has("Gold: 7")
  end)

  _:test("opens doors on the way, and the chest that was clicked", function()
    local run = sketch.play("######## #@.+..C# ########")
    require("wizard").reveal()
    play.click(pointOf(run, 7, 2))
    play.step(80)
    _:expect({ run.hero.x, run.hero.gold }).equals { 6, 20 }
  end)

  _:test("stops when a monster comes into sight", function()
    local run = sketch.play("############### #@............# ###############")
    sketch.monster(run, "Ghost", 12, 2, { speed = 0 })
    play.click(pointOf(run, 9, 2))
    play.step(80)
    _:expect(run.hero.x).is(5)
  end)
end)

_:describe("The other controls", function()
  _:test("a key opens a door and is used up", function()
    sketch.play("###### #@kX.# ######")
    play.press("right")
    _:expect(play.texts()).has("Keys: 1")
    _:expect(#play.sounds()).above(0)
    play.press("right")
    _:expect(play.texts()).has("Keys: 0")
  end)

  _:test("pointing at a monster describes it, and does not give away a Mimic", function()
    local run = sketch.play(HALL)
    sketch.monster(run, "Ghost", 5, 3, { health = 3, speed = 7 })
    sketch.monster(run, "Mimic", 3, 3)
    play.mouse(pointOf(run, 5, 3))
    play.step(1)
    _:expect(play.texts()).has("Ghost: health 3, strength 1, speed 7")
    play.mouse(pointOf(run, 3, 3))
    play.step(1)
    _:expect(play.texts()).has("Chest")
  end)

  for name, drink in pairs {
    ["its number"] = function()
      play.press("1")
    end,
    ["a click on the belt"] = function()
      play.click(WIDTH - 164, 18)
    end,
    ["the inventory, on a gamepad"] = function()
      play.press("pad_y")
      play.press("pad_a")
    end,
  } do
    _:test("a potion is drunk by " .. name, function()
      sketch.play(HALL).hero.health = 5
      drink()
      _:expect(play.texts()).has("15/20")
    end)
  end

  for key, screen in pairs { i = "inventory", m = "map", h = "help", escape = "pause", pad_start = "pause" } do
    _:test(("%s opens the %s screen and closes it, and no turn passes"):format(key, screen), function()
      local run = sketch.play(HALL)
      play.press(key)
      _:expect(top()).is(screen)
      play.press("right")
      play.press(key)
      _:expect({ top(), run.turns }).equals { "playing", 0 }
    end)
  end

  _:test("the store is worked by mouse", function()
    local run = sketch.play("#### #@M# ####")
    run.hero.gold = 15
    play.click(pointOf(run, 3, 2))
    play.step(1)
    play.mouse(WIDTH / 2 + 40, HEIGHT / 2 + 48)
    play.step(1)
    play.press("mouse1")
    play.press("mouse2")
    _:expect({ top(), run.hero.gold, run.hero.pack.antidote }).equals { "playing", 0, 1 }
  end)
end)

_:describe("Random presses and clicks", function()
  local BUTTONS = { "space", "return", "escape", "t", "i", "m", "h", "1", "2", "3", "4", "5", "6", "mouse2" }
  local ARROWS = { "up", "down", "left", "right" }

  _:test("never meet an error, on any screen", function()
    local rng, visited = randomStream(1), {}
    for depth = 1, 5 do
      play.start { seed = depth }
      require("wizard").start()
      require("wizard").goTo(depth)
      require("wizard").summon("Serpent")
      for item in each(require "items") do
        require("wizard").give(item.id)
      end
      for _ = 1, 500 do
        local roll = rng:random(10)
        if roll <= 2 then
          play.click(rng:random(-5, WIDTH + 5), rng:random(-5, HEIGHT + 5))
        else
          play.press(roll <= 5 and BUTTONS[rng:random(#BUTTONS)] or ARROWS[rng:random(#ARROWS)])
        end
        visited[top()] = true
        if play.closed() then
          break
        end
      end
    end
    for screen in each { "playing", "inventory", "map", "help", "pause", "title" } do
      _:expect(visited[screen], screen).is(true)
    end
  end)
end)

_:describe("The console", function()
  _:test("summons a monster that is only one new entry", function()
    local run = sketch.play(HALL)
    table.insert(require "monsters", {
      name = "Bog Toad",
      level = 2,
      health = { 6, 9 },
      speed = { 10, 10 },
      strength = { 1, 1 },
      verbs = { "belches at" },
      frames = { moving = { "frog1", "frog2" }, hit = { "frogHit" }, dead = { "frogDead" } },
    })
    reloaded()
    require("wizard").summon("Bog Toad")
    sketch.walk(run, "......")
    play.step(1)
    _:expect(play.texts()).has("The Bog Toad belches at you for 1.")
  end)

  _:test("starts the dungeon of a given seed", function()
    play.start {}
    require("wizard").start(77)
    play.press("escape")
    _:expect(play.texts()).has("Dungeon 77")
  end)

  _:test("is told of a bad entry on reloading", function()
    sketch.play(HALL)
    sketch.entry("Pink Slime").strength = 1
    _:expect(reloaded).throws("Pink Slime: strength must be a range, got 1")
  end)

  _:test("sets traps, gives items, changes depth and checks it", function()
    local run, wizard = sketch.play(HALL), require "wizard"
    _:expect(run.level.distance(wizard.trap("Drip"), run.hero)).is(2)
    wizard.give("mail")
    wizard.goTo(4)
    play.step(1)
    _:expect(play.texts()).has("Depth 4 of 5")
    _:expect({ run.hero.armour, wizard.check() }).equals { 1, "legitimate" }
  end)
end)
