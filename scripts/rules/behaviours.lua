-- How monsters think. An entry in monsters.lua picks one of these by name.

local Level = require "levels.level"
local combat = require "rules.combat"
local dice = require "rules.dice"
local hero = require "rules.hero"
local moves = require "rules.moves"
local report = require "rules.report"
local sight = require "rules.sight"

local NOTICE_CHANCE, STROLL_CHANCE, EARSHOT = 0.75, 0.7, 4
local HUNT_PATIENCE, FLIGHT_PATIENCE = 10, 6
-- In steps from a monster's home.
local AMBUSH_RANGE, GUARD_BEAT, GUARD_RANGE, GUARD_WARNING = 4, 2, 7, 10

---@class Behaviour
---@field act fun(run: Run, monster: Monster) Takes one action.
---@field bumped fun(run: Run, monster: Monster) The lamplighter has walked into it.

---A flame is seen from as far as it lights; without one, the lamplighter must be within touching distance.
---@param run Run
---@param monster Monster
---@return boolean
local function senses(run, monster)
  local range = run.hero.lit and hero.lightRadius(run.hero) or 1
  return Level.distance(monster, run.hero) <= range and sight.hasLineTo(run, monster)
end

---@param run Run
---@param monster Monster
local function rouse(run, monster)
  if monster.state ~= "hunting" then
    report.event(run, "notice", monster)
  end
  monster.state, monster.patience = "hunting", HUNT_PATIENCE
end

---Sets a monster hunting, and with it any that are roaming within earshot.
---@param run Run
---@param monster Monster
local function raiseAlarm(run, monster)
  for _, other in ipairs(run.level.monsters) do
    local roams = (other.entry.behaviour or "roam") == "roam"
    if roams and other.state == "wandering" and Level.distance(other, monster) <= EARSHOT then
      rouse(run, other)
    end
  end
end

---Attacks or gives chase, and keeps on the trail for a while out of sight.
---@param run Run
---@param monster Monster
local function hunt(run, monster)
  monster.patience = senses(run, monster) and HUNT_PATIENCE or monster.patience - (run.hero.lit and 1 or 3)
  if Level.distance(monster, run.hero) == 1 then
    combat.attack(run, monster)
  elseif monster.patience > 0 then
    moves.towards(run, monster, run.hero)
  else
    monster.state = "wandering"
  end
end

---@param run Run
---@param monster Monster
local function flee(run, monster)
  monster.patience = monster.patience - 1
  if not moves.away(run, monster) and Level.distance(monster, run.hero) == 1 then
    combat.attack(run, monster)
  end
  if monster.patience <= 0 then
    monster.state, monster.patience = "hunting", HUNT_PATIENCE
  end
end

---@param run Run
---@param monster Monster
local function fightBack(run, monster)
  combat.strike(run, monster)
  if monster.health > 0 and monster.state ~= "fleeing" then
    rouse(run, monster)
  end
end

---@type table<string, Behaviour>
local behaviours = {}

-- Wanders until it notices the lamplighter, hunts, and runs away once when badly hurt.
behaviours.roam = {
  bumped = fightBack,
  act = function(run, monster)
    if monster.health * 3 <= monster.maxHealth and not monster.hasFled then
      monster.state, monster.patience, monster.hasFled = "fleeing", FLIGHT_PATIENCE, true
      report.say(run, "plain", "The %s turns to flee.", monster.entry.name)
    end
    if monster.state == "fleeing" then
      flee(run, monster)
    elseif monster.state == "hunting" then
      hunt(run, monster)
    elseif senses(run, monster) and dice.chance(run.rng, NOTICE_CHANCE) then
      raiseAlarm(run, monster)
    elseif dice.chance(run.rng, STROLL_CHANCE) then
      moves.atRandom(run, monster)
    end
  end,
}

-- Passes for a chest until it is bumped, gives a short chase, and then goes home to hide again.
behaviours.ambush = {
  bumped = function(run, monster)
    if monster.state ~= "hiding" then
      return fightBack(run, monster)
    end
    rouse(run, monster)
    -- Waking takes it a turn, which is the lamplighter's chance to run.
    monster.energy = -monster.speed
    report.say(run, "bad", "The chest has teeth. It is a %s! Run, and it may give up.", monster.entry.name)
  end,
  act = function(run, monster)
    if monster.state == "hiding" then
      return
    elseif monster.state == "fleeing" then
      flee(run, monster)
    elseif monster.state == "hunting" and Level.distance(run.hero, monster.home) <= AMBUSH_RANGE then
      -- After a bite it takes a turn to get its jaws open again.
      monster.energy = monster.energy - (Level.distance(monster, run.hero) == 1 and monster.speed or 0)
      hunt(run, monster)
    elseif Level.distance(monster, monster.home) == 0 then
      monster.state, monster.health = "hiding", monster.maxHealth
    else
      monster.state = "wandering"
      moves.towards(run, monster, monster.home)
    end
  end,
}

-- Drifts about its post and never goes far from it. It sees nothing but flame, so it can be passed in the dark.
behaviours.guard = {
  bumped = fightBack,
  act = function(run, monster)
    local intruding = Level.distance(run.hero, monster.home) <= GUARD_RANGE
    local provoked = run.hero.lit or monster.health < monster.maxHealth
    if not monster.hasWarned and Level.distance(run.hero, monster.home) <= GUARD_WARNING then
      monster.hasWarned = true
      report.say(run, "bad", "Thunder shakes the walls. The %s is near, and it hunts by flame.", monster.entry.name)
      report.event(run, "thunder", monster)
    end
    if monster.state == "fleeing" then
      flee(run, monster)
    elseif monster.state == "hunting" and intruding and provoked then
      hunt(run, monster)
    elseif intruding and run.hero.lit and senses(run, monster) then
      rouse(run, monster)
      report.say(run, "bad", "The %s turns towards your flame!", monster.entry.name)
    else
      monster.state = "wandering"
      if Level.distance(monster, monster.home) > GUARD_BEAT then
        moves.towards(run, monster, monster.home)
      elseif dice.chance(run.rng, STROLL_CHANCE / 2) then
        moves.atRandom(run, monster)
      end
    end
  end,
}

return behaviours
