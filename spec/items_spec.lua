-- Using items, and buying them.

local each = require "spec.support.each"
local pack = require "rules.pack"
local sketch = require "spec.support.sketch"
local store = require "rules.store"
local turn = require "rules.turn"

local function carrying(id)
  local run = sketch.run("######### #@...+..# #########")
  run.hero.pack = { [id] = 1 }
  return run
end

_:describe("Items", function()
  _:test("a potion restores half of the lamplighter's health, and is gone", function()
    local run = carrying("potion")
    run.hero.health = 3
    turn.use(run, "potion")
    turn.use(run, "potion")
    _:expect(run.hero.health).is(13)
    _:expect(sketch.log(run)).equals { "You use the Healing Potion.", "You have no Healing Potion." }
  end)

  _:test("an antidote cures poison and draining", function()
    local run = carrying("antidote")
    run.hero.poisoned, run.hero.drained = 9, 9
    turn.use(run, "antidote")
    _:expect({ run.hero.poisoned, run.hero.drained }).equals { 0, 0 }
  end)

  _:test("a spare torch can be lit when the last has gone out", function()
    local run = carrying("torch")
    run.hero.fuel, run.hero.lit = 0, false
    turn.toggleTorch(run)
    _:expect({ run.hero.lit, run.hero.pack.torch }).equals { true, 0 }
  end)

  _:test("flash powder burns and scatters only the monsters in sight", function()
    local run = carrying("powder")
    local near, hidden = sketch.monster(run, "Ankle Biter", 4, 2), sketch.monster(run, "Ankle Biter", 8, 2)
    turn.use(run, "powder")
    _:expect(near.health).atMost(near.maxHealth - 4)
    _:expect({ near.state, hidden.health }).equals { "fleeing", hidden.maxHealth }
  end)

  _:test("a blink potion returns to the start", function()
    local run = carrying("blink")
    sketch.walk(run, "eee")
    turn.use(run, "blink")
    _:expect(run.hero.x).is(2)
  end)

  _:test("an old map shows the whole depth, once", function()
    local run = carrying("scroll")
    pack.add(run.hero, "scroll")
    _:expect({ turn.use(run, "scroll"), turn.use(run, "scroll") }).equals { true, false }
    _:expect(run.level:isSeen(9, 2)).is(true)
  end)

  for id in each { "potion", "antidote", "torch", "powder", "blink" } do
    _:test(("the %s is kept when it would do nothing"):format(id), function()
      local run = carrying(id)
      turn.use(run, id)
      _:expect({ run.hero.pack[id], run.turns }).equals { 1, 0 }
    end)
  end
end)

_:describe("The store", function()
  local function shopper(gold)
    local run = sketch.run("#### #@M# ####")
    run.hero.gold = gold
    return run, run.level.things[1]
  end

  _:test("sells gear that works at once and costs more next time", function()
    local run, merchant = shopper(60)
    store.buy(run, merchant, pack.entry("sword"))
    _:expect({ run.hero.gold, run.hero.strength }).equals { 10, 3 }
    _:expect(store.price(run.hero, pack.entry("sword"))).is(75)
  end)

  _:test("gives no credit", function()
    local run, merchant = shopper(34)
    _:expect({ store.buy(run, merchant, pack.entry("potion")) })
      .equals { false, "You are 1 short, and I don't do credit." }
    _:expect({ run.hero.gold, run.hero.pack.potion }).equals { 34, 1 }
  end)

  _:test("runs out", function()
    local run, merchant = shopper(500)
    _:expect((store.buy(run, merchant, pack.entry("potion")))).is(true)
    _:expect((store.buy(run, merchant, pack.entry("potion")))).is(false)
  end)
end)
