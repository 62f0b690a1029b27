-- The lamplighter: health, growth, and what wears off or burns down with time.

local report = require "rules.report"

local POISON_EVERY, MEND_EVERY = 3, 15

---@class Hero: GridCell
---@field health integer
---@field maxHealth integer
---@field strength integer
---@field armour integer
---@field speed integer
---@field rank integer
---@field experience integer Towards the next rank.
---@field gold integer
---@field keys integer
---@field fuel integer The turns left in the torch.
---@field lit boolean Whether the torch is burning.
---@field poisoned integer For how many more turns.
---@field drained integer For how many more turns.
---@field pack table<string, integer> How many of each item, gear included.

local hero = {}

hero.FULL_TORCH = 240

---@return Hero
function hero.make()
  return {
    x = 0,
    y = 0,
    health = 20,
    maxHealth = 20,
    strength = 2,
    armour = 0,
    speed = 10,
    rank = 1,
    experience = 0,
    gold = 0,
    keys = 0,
    fuel = hero.FULL_TORCH,
    lit = true,
    poisoned = 0,
    drained = 0,
    pack = { potion = 1, torch = 1 },
  }
end

---Draining takes away a third.
---@param who Hero
---@return integer
function hero.strength(who)
  return math.max(1, who.strength - (who.drained > 0 and (who.strength + 1) // 3 or 0))
end

---How far the torch throws its light: 7 cells until its last third, then shrinking to 3.
---@param who Hero
---@return number
function hero.lightRadius(who)
  return who.lit and math.min(7, 3 + 12 * who.fuel / hero.FULL_TORCH) or 1.5
end

---@param who Hero
---@return integer
function hero.experienceNeeded(who)
  return 4 + 6 * who.rank * who.rank
end

---@param run Run
---@param amount integer
function hero.heal(run, amount)
  local who = run.hero
  amount = math.min(amount, who.maxHealth - who.health)
  if amount > 0 then
    who.health = who.health + amount
    report.event(run, "heal", who, amount)
  end
end

---@param run Run
---@param amount integer
---@param cause string For the gravestone: "a Serpent".
---@param by? GridCell
function hero.hurt(run, amount, cause, by)
  local who = run.hero
  who.health = math.max(0, who.health - amount)
  report.event(run, "hurt", who, amount, by)
  if who.health == 0 then
    run.outcome, run.cause = "died", cause
    report.say(run, "bad", "Your torch rolls away into the dark.")
    report.event(run, "died", who)
  end
end

---@param run Run
---@param turns integer
function hero.poison(run, turns)
  if run.hero.poisoned == 0 then
    report.say(run, "bad", "You are poisoned!")
  end
  run.hero.poisoned = math.max(run.hero.poisoned, turns)
end

---@param run Run
---@param amount integer
function hero.learn(run, amount)
  local who = run.hero
  who.experience = who.experience + amount
  while who.experience >= hero.experienceNeeded(who) do
    who.experience = who.experience - hero.experienceNeeded(who)
    who.rank, who.maxHealth = who.rank + 1, who.maxHealth + 4
    who.strength = who.strength + (who.rank % 2 == 0 and 1 or 0)
    who.health = math.min(who.maxHealth, who.health + 8)
    report.say(run, "good", "You reach rank %d, and feel %s.", who.rank, who.rank % 2 == 0 and "stronger" or "tougher")
    report.event(run, "rank", who)
  end
end

---@param run Run
---@param turns integer
function hero.burnTorch(run, turns)
  local who = run.hero
  who.fuel = math.max(0, who.fuel - turns)
  if who.fuel > 0 then
    return
  elseif (who.pack.torch or 0) > 0 then
    who.pack.torch, who.fuel = who.pack.torch - 1, hero.FULL_TORCH
    report.say(run, "plain", "Your torch gutters, and you light a spare.")
    report.event(run, "kindle", who)
  else
    who.lit = false
    report.say(run, "bad", "Your torch burns out. Find a burning sconce.")
    report.event(run, "douse", who)
  end
end

---What one turn does to the lamplighter. Poison never takes the last point of health; wounds mend only by torchlight.
---@param run Run
function hero.passTurn(run)
  local who = run.hero
  if who.lit then
    hero.burnTorch(run, 1)
  end
  if who.poisoned > 0 then
    who.poisoned = who.poisoned - 1
    if who.poisoned % POISON_EVERY == 0 and who.health > 1 then
      who.health = who.health - 1
      report.event(run, "sicken", who, 1)
    end
  elseif who.lit and run.turns % MEND_EVERY == 0 then
    who.health = math.min(who.maxHealth, who.health + 1)
  end
  if who.drained == 1 then
    report.say(run, "good", "Your strength returns.")
  end
  who.drained = math.max(0, who.drained - 1)
end

return hero
