-- How monsters move, think and fight.

local combat = require "rules.combat"
local each = require "spec.support.each"
local hero = require "rules.hero"
local sketch = require "spec.support.sketch"
local turn = require "rules.turn"

local HALL = [[
  ################
  #..............#
  #@.............#
  #..............#
  ################
]]

local function toughRun(picture)
  local run = sketch.run(picture or HALL)
  run.hero.health, run.hero.maxHealth = 500, 500
  return run
end

local function hunter(run, name, x, y, speed)
  return sketch.monster(run, name, x, y, { state = "hunting", patience = 10, speed = speed or 10 })
end

_:describe("Turns", function()
  for speed, steps in pairs { [5] = 2, [10] = 4, [15] = 6, [20] = 8 } do
    _:test(("give a monster of speed %d %d steps to the lamplighter's 4"):format(speed, steps), function()
      local run = toughRun()
      local ghost = hunter(run, "Ghost", 12, 3, speed)
      sketch.walk(run, "....")
      _:expect(12 - ghost.x).is(steps)
    end)
  end

  _:test("are not spent by walking into a wall", function()
    local run = toughRun()
    sketch.walk(run, "w")
    _:expect(run.turns).is(0)
  end)
end)

_:describe("A monster", function()
  _:test("wanders while it has noticed nothing", function()
    local run = toughRun("######## #@#....# ###....# ########")
    local ghost, visited, places = sketch.monster(run, "Ghost", 5, 2, { speed = 10 }), {}, 0
    for _ = 1, 30 do
      turn.wait(run)
      local index = run.level:index(ghost.x, ghost.y)
      places = places + (visited[index] and 0 or 1)
      visited[index] = true
    end
    _:expect(places).above(3)
    _:expect(ghost.state).is("wandering")
  end)

  _:test("notices a torch, but not someone in the dark, and then calls its neighbours", function()
    local run = toughRun()
    local watcher = sketch.monster(run, "Ghost", 7, 3, { speed = 10 })
    local neighbour = sketch.monster(run, "Ghost", 10, 3, { speed = 0 })
    turn.toggleTorch(run)
    for _ = 1, 10 do
      watcher.x, watcher.y = 7, 3
      turn.wait(run)
    end
    _:expect(watcher.state, "in the dark").is("wandering")
    turn.toggleTorch(run)
    while watcher.state == "wandering" and run.turns < 30 do
      watcher.x, watcher.y = 7, 3
      turn.wait(run)
    end
    _:expect(watcher.state).is("hunting")
    _:expect(neighbour.state).is("hunting")
  end)

  _:test("chases round corners", function()
    local run = toughRun [[
      #######
      #@....#
      #####.#
      #.....#
      #######
    ]]
    local ghost = hunter(run, "Ghost", 2, 2)
    sketch.walk(run, ".........")
    _:expect({ ghost.x, ghost.y }).equals { 3, 4 }
  end)

  _:test("gives up on a trail that has gone cold", function()
    local run = toughRun("####### #@.+..# #######")
    local ghost = hunter(run, "Ghost", 6, 2)
    sketch.walk(run, "...........")
    _:expect(ghost.state).is("wandering")
  end)

  _:test("flees when badly hurt, and comes back", function()
    local run = toughRun()
    local serpent = hunter(run, "Serpent", 3, 3)
    serpent.health = 1
    sketch.walk(run, "...")
    _:expect(run.level.distance(serpent, run.hero)).is(4)
    _:expect(sketch.log(run)).has("The Serpent turns to flee.")
    sketch.walk(run, "...")
    _:expect(serpent.state).is("hunting")
  end)

  _:test("fights when it is cornered", function()
    local run = toughRun("#### #@.# ####")
    hunter(run, "Serpent", 3, 2).health = 1
    sketch.walk(run, "....")
    _:expect(run.hero.health).below(500)
  end)

  _:test("crosses raised spikes only if it flies", function()
    for name, x in pairs { Toothhead = 6, Ghost = 3 } do
      local run = toughRun("######## #@..r..# ########")
      local monster = hunter(run, name, 7, 2)
      sketch.walk(run, ".....")
      _:expect(monster.x, name).is(x)
    end
  end)

  for entry in each(require "monsters") do
    _:test("such as the " .. entry.name .. " attacks with each of its verbs", function()
      local run, said = toughRun(), ""
      local monster = hunter(run, entry.name, 3, 3)
      for _ = 1, 40 do
        run.hero.health, run.log = 500, {}
        combat.attack(run, monster)
        said = said .. table.concat(sketch.log(run), " ")
      end
      for verb in each(entry.verbs) do
        _:expect(said).matches(("The %s %s you for %%d+"):format(entry.name, verb))
      end
    end)
  end

  _:test("takes double damage when caught unawares, and teaches something when it dies", function()
    local run = toughRun()
    run.hero.strength = 1
    sketch.monster(run, "Ankle Biter", 3, 3, { health = 3, maxHealth = 18, speed = 0 })
    sketch.walk(run, "ee")
    _:expect(sketch.log(run)).equals {
      "You catch the Ankle Biter unawares, for 2.",
      "You hit the Ankle Biter for 1.",
      "The Ankle Biter dies.",
      "You reach rank 2, and feel stronger.",
    }
    _:expect({ #run.level.monsters, run.kills, run.hero.strength }).equals { 0, 1, 2 }
  end)

  _:test("does less damage through armour, but always some", function()
    local run = toughRun()
    run.hero.armour = 50
    local biter = hunter(run, "Ankle Biter", 3, 3)
    for _ = 1, 20 do
      combat.attack(run, biter)
    end
    _:expect(500 - run.hero.health).atMost(20)
    _:expect(500 - run.hero.health).above(10)
  end)

  _:test("can kill, and then nothing more happens", function()
    local run = sketch.run(HALL)
    hunter(run, "Ankle Biter", 3, 3)
    sketch.walk(run, ("."):rep(30))
    _:expect({ run.outcome, run.cause }).equals { "died", "an Ankle Biter" }
    _:expect(turn.move(run, 0, 1)).is(false)
  end)
end)

_:describe("Afflictions", function()
  local function afflicted(name, field)
    local run = toughRun()
    local monster = hunter(run, name, 3, 3)
    monster.health, monster.maxHealth = 1, 9
    for _ = 1, 30 do
      if run.hero[field] == 0 then
        combat.attack(run, monster)
      end
    end
    run.level.monsters = {}
    return run, monster
  end

  _:test("poison takes health for a while, but never the last of it", function()
    local run = afflicted("Serpent", "poisoned")
    run.hero.health = 10
    sketch.walk(run, ("."):rep(12))
    _:expect({ run.hero.health, run.hero.poisoned }).equals { 6, 0 }
    hero.poison(run, 60)
    sketch.walk(run, ("."):rep(60))
    _:expect(run.hero.health).is(1)
  end)

  _:test("draining feeds the bat and weakens the lamplighter for a while", function()
    local run, bat = afflicted("Vampire Bat", "drained")
    run.hero.strength = 6
    _:expect(bat.health).above(1)
    _:expect(hero.strength(run.hero)).is(4)
    sketch.walk(run, ("."):rep(20))
    _:expect(hero.strength(run.hero)).is(6)
  end)
end)

_:describe("The Mimic", function()
  _:test("sleeps, and the first bump only wakes it", function()
    local run = toughRun()
    local mimic = sketch.monster(run, "Mimic", 3, 3)
    sketch.walk(run, ".....")
    _:expect({ mimic.state, mimic.x }).equals { "hiding", 3 }
    sketch.walk(run, "e")
    _:expect({ mimic.state, mimic.health, run.hero.health }).equals { "hunting", 10, 500 }
    sketch.walk(run, "e")
    _:expect(mimic.health).below(10)
  end)

  _:test("bites only every other turn", function()
    local run = toughRun()
    sketch.monster(run, "Mimic", 3, 3)
    sketch.walk(run, "e........")
    _:expect(#run.log).is(1 + 4)
  end)

  _:test("goes home and hides again when it is left alone", function()
    local run = toughRun()
    local mimic = sketch.monster(run, "Mimic", 2, 4)
    sketch.walk(run, "neeeeeeee......")
    _:expect({ mimic.state, mimic.x, mimic.y }).equals { "hiding", 2, 4 }
  end)

  _:test("leaves its hoard", function()
    local run = toughRun()
    combat.wound(run, sketch.monster(run, "Mimic", 3, 3), 10)
    _:expect(run.hero.gold).atLeast(30)
  end)

  _:test("owes its ways to its entry, not to its name", function()
    local run, entry = toughRun(), sketch.entry("Ghost")
    entry.behaviour = "ambush"
    local ghost = sketch.monster(run, "Ghost", 3, 3)
    sketch.walk(run, "e")
    entry.behaviour = nil
    _:expect(ghost.health).is(ghost.maxHealth)
    _:expect(sketch.log(run)).equals { "The chest has teeth. It is a Ghost! Run, and it may give up." }
  end)
end)

_:describe("The Cloud", function()
  local ROOST = [[
    ###############
    #.............#
    #.............#
    #@..........E.#
    ###############
  ]]

  _:test("guards the Ember on the last depth", function()
    local level = require("levels.generate")(3, 5)
    local cloud = require("rules.lists").find(level.monsters, "entry", sketch.entry("Cloud"))
    _:expect(level:goal().kind).is("ember")
    _:expect(level.distance(cloud, level:goal())).is(1)
  end)

  _:test("gives warning, and then falls on a flame", function()
    local run = toughRun(ROOST)
    sketch.monster(run, "Cloud", 13, 4)
    sketch.walk(run, "eeee")
    _:expect(sketch.log(run)).equals { "Thunder shakes the walls. The Cloud is near, and it hunts by flame." }
    sketch.walk(run, "eeee...")
    _:expect(run.hero.health).below(470)
  end)

  _:test("can be passed in the dark", function()
    local run = toughRun(ROOST)
    sketch.monster(run, "Cloud", 13, 4)
    turn.toggleTorch(run)
    sketch.walk(run, ("e"):rep(11))
    _:expect({ run.outcome, run.hero.health }).equals { "won", 500 }
  end)
end)
