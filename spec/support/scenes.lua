-- Brings the game to each of its screens, for the snapshots.

local bot = require "spec.support.bot"
local each = require "spec.support.each"

local scenes = {}

local function newGame(seed)
  play.start { seed = seed }
  play.press("return")
  return require("session").run
end

-- Stands the lamplighter in a free cell beside the first thing of a kind, and returns the key that leads to it.
local function standBy(run, kind)
  local level = run.level
  local thing = require("rules.lists").find(level.things, "kind", kind)
  for _, side in ipairs { { 0, -1, "up" }, { -1, 0, "right" }, { 1, 0, "left" }, { 0, 1, "down" } } do
    local x, y = thing.x + side[1], thing.y + side[2]
    if not (level:isRock(x, y) or level:thingAt(x, y) or level:monsterAt(x, y)) then
      run.hero.x, run.hero.y = x, y
      require("rules.sight").update(run)
      return side[3]
    end
  end
end

-- Has the bot explore a depth, with health to spare, for some turns and then until it sees so many monsters.
local function explore(seed, depth, turns, monsters)
  local run = newGame(seed)
  local hero = run.hero
  hero.strength, hero.armour, hero.maxHealth, hero.health, hero.rank = depth + 2, depth, 40, 40, depth + 1
  require("wizard").goTo(depth)
  bot.play {
    resume = true,
    pace = 4,
    stop = function(_, screen)
      return screen == "playing" and run.turns >= turns and #require("rules.sight").threats(run) >= monsters
    end,
  }
  play.step(12)
  return run
end

function scenes.title()
  play.start { seed = 1 }
  play.step(120)
end

function scenes.arrival()
  newGame(1)
  play.step(60)
end

function scenes.fight()
  explore(3, 2, 130, 2)
end

function scenes.puzzle()
  local run = newGame(2)
  require("wizard").goTo(4)
  require("wizard").reveal()
  play.press(standBy(run, "lever"))
  play.step(250)
end

function scenes.roost()
  local run = newGame(2)
  require("wizard").goTo(5)
  require("wizard").reveal()
  play.press("t")
  standBy(run, "ember")
  play.step(250)
  return run
end

function scenes.note()
  play.press(standBy(newGame(1), "note"))
  play.step(40)
end

function scenes.store()
  local run = newGame(1)
  run.hero.gold = 87
  require("wizard").goTo(2)
  play.press(standBy(run, "merchant"))
  play.step(40)
  play.press("return")
end

for name, key in pairs { inventory = "i", map = "m", help = "h", pause = "escape" } do
  scenes[name] = function()
    explore(1, 1, name == "map" and 200 or 40, 0)
    play.press(key)
  end
end

function scenes.options()
  scenes.title()
  for key in each { "up", "up", "return" } do
    play.press(key)
  end
end

function scenes.bindings()
  scenes.options()
  for key in each { "up", "up", "return", "down", "down", "return" } do
    play.press(key)
  end
end

function scenes.death()
  local run = explore(1, 3, 30, 0)
  run.hero.health = 1
  require("wizard").summon("Serpent")
  for _ = 1, 20 do
    require("rules.turn").wait(run)
  end
  play.step(100)
end

function scenes.victory()
  local run = scenes.roost()
  run.kills, run.sconces, run.turns, run.hero.gold = 71, 43, 1580, 126
  play.press(standBy(run, "ember"))
  play.step(200)
end

function scenes.scores()
  scenes.victory()
  play.restart()
  play.press("return")
  require("rules.hero").hurt(require("session").run, 99, "a Mimic")
  play.step(100)
  play.press("return")
end

return scenes
