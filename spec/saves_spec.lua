-- Save and continue, and the high-score list.

local bot = require "spec.support.bot"
local each = require "spec.support.each"
local sketch = require "spec.support.sketch"

local function encoded(run)
  return require("rules.save").encode(run)
end

local function versionOne()
  return require("spec.support.save_v1")()
end

local function turnsAtLeast(turns)
  return function(run, screen)
    return run.turns >= turns and screen == "playing"
  end
end

_:describe("A saved game", function()
  _:test("continues exactly as the game would have", function()
    local function playOn()
      return encoded((bot.play { resume = true, stop = turnsAtLeast(160) }))
    end
    bot.play { seed = 4, stop = turnsAtLeast(80) }
    local uninterrupted = playOn()

    bot.play { seed = 4, stop = turnsAtLeast(80) }
    play.press("escape")
    play.press("up")
    play.press("return")
    play.restart()
    play.step(1)
    _:expect(play.texts()).has("Continue")
    play.press("return")
    _:expect(playOn()).equals(uninterrupted)
  end)

  _:test("is made without asking, every few turns and on closing", function()
    local run = bot.play { seed = 4, stop = turnsAtLeast(60) }
    _:expect(readLocalData("run").turns).is(50)
    willClose()
    _:expect(readLocalData("run").turns).is(run.turns)
  end)

  _:test("is saved when the window loses the focus", function()
    local run = bot.play { seed = 4, stop = turnsAtLeast(10) }
    play.focus(false)
    play.step(1)
    _:expect(readLocalData("run").turns).is(run.turns)
  end)

  _:test("is replaced by a new game only at the second asking", function()
    play.start { saves = { run = versionOne() } }
    play.press("down")
    play.press("return")
    _:expect(readLocalData("run").depth).is(2)
    play.press("return")
    _:expect(readLocalData("run").depth).is(1)
  end)

  _:test("is gone after death", function()
    local run = sketch.play("#### #@r# ####")
    run.hero.health = 1
    play.press("right")
    play.press("right")
    play.restart()
    play.step(1)
    _:expect(play.texts()).hasnt("Continue")
  end)

  _:test("of version 1 still loads and plays", function()
    play.start { saves = { run = versionOne() } }
    play.press("return")
    play.step(1)
    _:expect(play.texts()).has("Depth 2 of 5")
    _:expect(encoded(require("session").run)).equals(versionOne())
    _:expect(bot.play({ resume = true, stop = turnsAtLeast(versionOne().turns + 50) }).turns).above(versionOne().turns)
  end)

  _:test("loses only the monsters whose entries have gone", function()
    local data = versionOne()
    data.monsters[1].entry = "Dodo"
    _:expect(#require("rules.save").decode(data).level.monsters).is(#data.monsters - 1)
  end)

  _:test("from a newer version is refused and left alone", function()
    play.start { saves = { run = { version = 2 } } }
    play.press("return")
    _:expect(play.texts()).has("The saved game is from a newer version.")
    _:expect(readLocalData("run")).equals { version = 2 }
  end)

  _:test("that is not even a table is refused", function()
    play.start { saves = { run = "rubbish" } }
    play.press("return")
    _:expect(play.texts()).has("The saved game is damaged.")
  end)

  _:test("with any one value spoilt is refused, or else plays", function()
    local data, refused = versionOne(), 0
    local function try()
      play.start { saves = { run = data } }
      play.press("return")
      play.press("left")
      play.press("space")
      refused = refused + (require("screens.stack").top() == "title" and 1 or 0)
    end
    local function spoil(part)
      for key, value in pairs(part) do
        part[key] = "rubbish"
        try()
        part[key] = value
      end
    end
    local find = require("rules.lists").find
    for part in each { data, data.hero, data.hero.pack, data.monsters[1], data.rooms[1], data.start } do
      spoil(part)
    end
    for kind in each { "lever", "spikes", "chest", "merchant" } do
      spoil(find(data.things, "kind", kind))
    end
    _:expect(refused).above(50)
  end)
end)

_:describe("The high-score list", function()
  local function record(gold)
    local run = require("rules.runs").start(1)
    run.hero.gold, run.outcome, run.cause = gold, "died", "a Ghost"
    return require("rules.scores").record(run)
  end

  _:test("keeps the best eight, in order, between games", function()
    play.start {}
    for gold = 10, 80, 10 do
      record(gold)
    end
    _:expect(record(5), "too few").is(nil)
    _:expect(record(65), "third").is(3)
    play.restart()
    local list = require("rules.scores").list()
    _:expect({ #list, list[1].points, list[3].points, list[8].points }).equals { 8, 80, 65, 20 }
  end)

  _:test("reads version 1, and skips what is damaged", function()
    local score = { points = 2400, depth = 5, turns = 1500, fate = "Brought back the Ember", won = true }
    play.start { saves = { scores = { version = 1, list = { score, "rubbish", { points = 3 } } } } }
    _:expect(require("rules.scores").list()).equals { score }
  end)
end)
