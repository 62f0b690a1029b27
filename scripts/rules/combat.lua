-- Blows, either way, and what follows from them.

local dice = require "rules.dice"
local hero = require "rules.hero"
local lists = require "rules.lists"
local report = require "rules.report"

local MONSTER_ACCURACY, AFFLICTION_CHANCE = 0.85, 0.5

local combat = {}

---What a monster's `inflicts` may name. Each is called after a blow that did damage.
---@type table<string, fun(run: Run, monster: Monster, damage: integer)>
combat.afflictions = {}

function combat.afflictions.poison(run, monster)
  hero.poison(run, 3 + 3 * monster.entry.level)
end

function combat.afflictions.drain(run, monster, damage)
  monster.health = math.min(monster.maxHealth, monster.health + (damage + 3) // 4)
  run.hero.drained = 20
  report.say(run, "bad", "The %s drinks your strength!", monster.entry.name)
end

---@param run Run
---@param monster Monster
local function kill(run, monster)
  local level, entry = run.level, monster.entry
  lists.remove(level.monsters, monster)
  run.kills = run.kills + 1
  report.say(run, "good", "The %s dies.", entry.name)
  report.event(run, "kill", monster)
  if entry.gold then
    local amount = dice.roll(run.rng, entry.gold)
    run.hero.gold = run.hero.gold + amount
    report.say(run, "gold", "It was hoarding %d gold.", amount)
    report.event(run, "gold", monster, amount)
  end
  hero.learn(run, 1 + (monster.maxHealth + monster.strength) // 2)
end

---@param run Run
---@param monster Monster
---@param amount integer
---@param by? GridCell
function combat.wound(run, monster, amount, by)
  monster.health = math.max(0, monster.health - amount)
  report.event(run, "wound", monster, amount, by)
  if monster.health == 0 then
    kill(run, monster)
  end
end

---The lamplighter never misses, and does double damage to a monster that has noticed nothing.
---@param run Run
---@param monster Monster
function combat.strike(run, monster)
  local strength = hero.strength(run.hero)
  local damage = run.rng:random((strength + 1) // 2, strength)
  if monster.state == "wandering" then
    damage = damage * 2
    report.say(run, "good", "You catch the %s unawares, for %d.", monster.entry.name, damage)
  else
    report.say(run, "plain", "You hit the %s for %d.", monster.entry.name, damage)
  end
  combat.wound(run, monster, damage, run.hero)
end

---@param run Run
---@param monster Monster
function combat.attack(run, monster)
  local entry, rng = monster.entry, run.rng
  if not dice.chance(rng, MONSTER_ACCURACY) then
    report.say(run, "plain", "The %s misses you.", entry.name)
    report.event(run, "miss", run.hero, nil, monster)
    return
  end
  local damage = math.max(1, rng:random((monster.strength + 1) // 2, monster.strength) - run.hero.armour)
  report.say(run, "bad", "The %s %s you for %d.", entry.name, dice.pick(rng, entry.verbs), damage)
  local article = entry.behaviour == "guard" and "the " or entry.name:find("^[AEIOU]") and "an " or "a "
  hero.hurt(run, damage, article .. entry.name, monster)
  local afflict = combat.afflictions[entry.inflicts]
  if afflict and not run.outcome and dice.chance(rng, AFFLICTION_CHANCE) then
    afflict(run, monster, damage)
  end
end

return combat
