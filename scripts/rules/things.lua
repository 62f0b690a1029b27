-- What happens when the lamplighter meets each kind of thing.

local combat = require "rules.combat"
local dice = require "rules.dice"
local hero = require "rules.hero"
local lists = require "rules.lists"
local pack = require "rules.pack"
local report = require "rules.report"
local runs = require "rules.runs"
local sight = require "rules.sight"
local traps = require "traps"

local SCONCE_HEALING, SCONCE_OIL, RELIT_FUEL = 3, 15, 60
local SPIKE_DAMAGE = 8

---@class ThingKind
---@field bump? fun(run: Run, thing: Thing): boolean For a solid thing. Returns whether that took a turn.
---@field enter? fun(run: Run, thing: Thing) For a thing that has been stepped on.

---@param run Run
---@param thing Thing
local function takeContents(run, thing)
  if thing.amount then
    run.hero.gold = run.hero.gold + thing.amount
    report.say(run, "gold", "You find %d gold.", thing.amount)
    report.event(run, "gold", thing, thing.amount)
  end
  if thing.item then
    pack.add(run.hero, thing.item)
    report.say(run, "good", "You find: %s.", pack.entry(thing.item).name)
    report.event(run, "item", thing)
  end
end

---@param run Run
---@param thing Thing
local function pickUp(run, thing)
  takeContents(run, thing)
  run.level:remove(thing)
end

---@type table<string, ThingKind>
local things = {}

things.gold = { enter = pickUp }

things.item = { enter = pickUp }

things.key = {
  enter = function(run, key)
    run.hero.keys = run.hero.keys + 1
    run.level:remove(key)
    report.say(run, "gold", "You find a key.")
    report.event(run, "key", key)
  end,
}

things.note = {
  enter = function(run, note)
    run.level:remove(note)
    report.event(run, "note", note)
  end,
}

things.door = {
  bump = function(run, door)
    if door.locked and run.hero.keys == 0 then
      report.say(run, "plain", "The door is locked. There is a key somewhere on this depth.")
      report.event(run, "refuse", door)
      return false
    elseif door.locked then
      run.hero.keys = run.hero.keys - 1
      report.say(run, "gold", "The key turns, and sticks in the lock.")
    end
    report.event(run, door.locked and "unlock" or "door", door)
    door.used, door.solid, door.locked = true, nil, nil
    sight.relight(run.level, door)
    return true
  end,
}

things.chest = {
  bump = function(run, chest)
    if chest.used then
      return false
    end
    chest.used = true
    report.event(run, "chest", chest)
    takeContents(run, chest)
    return true
  end,
}

things.pot = {
  bump = function(run, pot)
    pot.used, pot.solid = true, nil
    report.event(run, "smash", pot, nil, run.hero)
    takeContents(run, pot)
    return true
  end,
}

things.sconce = {
  bump = function(run, sconce)
    local who = run.hero
    if sconce.used and who.fuel < RELIT_FUEL then
      who.fuel, who.lit = RELIT_FUEL, true
      report.say(run, "good", "You coax a little more life into your torch.")
    elseif sconce.used then
      return false
    elseif not who.lit then
      report.say(run, "plain", "You need a flame to light the sconce.")
      return false
    else
      sconce.used = true
      sight.relight(run.level, sconce)
      run.sconces, who.fuel = run.sconces + 1, math.min(hero.FULL_TORCH, who.fuel + SCONCE_OIL)
      report.say(run, "good", "The sconce catches, and warms you.")
      hero.heal(run, SCONCE_HEALING)
    end
    report.event(run, "kindle", sconce)
    return true
  end,
}

things.lever = {
  bump = function(run, lever)
    local level = run.level
    lever.used = not lever.used
    for _, circuit in ipairs(lever.circuits) do
      level.raised[circuit] = not level.raised[circuit]
    end
    report.say(run, "plain", "The lever moves the %s spikes.", table.concat(lever.circuits, " and "))
    report.event(run, "lever", lever)
    local impaled = lists.filter(level.monsters, function(monster)
      return not monster.entry.flies and level:isRaisedSpikes(level:thingAt(monster.x, monster.y))
    end)
    for _, monster in ipairs(impaled) do
      combat.wound(run, monster, SPIKE_DAMAGE)
    end
    return true
  end,
}

things.spikes = {
  enter = function(run, spikes)
    if run.level:isRaisedSpikes(spikes) then
      report.say(run, "bad", "The spikes tear into you for %d.", SPIKE_DAMAGE)
      hero.hurt(run, SPIKE_DAMAGE, "spikes")
    end
  end,
}

things.trap = {
  enter = function(run, trap)
    local entry = lists.find(traps, "name", trap.trap)
    if not entry or trap.used then
      return
    end
    trap.used = entry.sprung ~= nil
    report.say(run, "bad", "%s", entry.message)
    report.event(run, "trap", trap)
    if entry.soaks and run.hero.lit then
      hero.burnTorch(run, entry.soaks)
    end
    if entry.poison then
      hero.poison(run, entry.poison)
    end
    if entry.damage then
      hero.hurt(run, dice.roll(run.rng, entry.damage), entry.name)
    end
  end,
}

things.merchant = {
  bump = function(run, merchant)
    report.event(run, "store", merchant)
    return false
  end,
}

things.stairs = {
  enter = function(run)
    runs.enter(run, run.depth + 1)
  end,
}

things.ember = {
  bump = function(run, ember)
    ember.used, run.outcome = true, "won"
    report.say(run, "gold", "You lift the Ember, and the dark falls back.")
    report.event(run, "won", ember)
    return true
  end,
}

return things
