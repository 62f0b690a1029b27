-- The lamplighter's actions. After one that takes a turn, the monsters act as often as their speed has earned.

local behaviours = require "rules.behaviours"
local hero = require "rules.hero"
local pack = require "rules.pack"
local report = require "rules.report"
local sight = require "rules.sight"
local things = require "rules.things"

-- Monsters further off than this are well out of sight, and rest.
local WAKING_DISTANCE = 13

local turn = {}

---@param monster Monster
---@return Behaviour
local function behaviourOf(monster)
  return behaviours[monster.entry.behaviour] or behaviours.roam
end

---@param run Run
local function finish(run)
  run.turns, run.warnedOf = run.turns + 1, nil
  if not run.outcome then
    hero.passTurn(run)
  end
  sight.update(run)
  -- An action costs a monster the lamplighter's speed, so one twice as fast acts twice.
  local cost = math.max(1, run.hero.speed)
  local x, y = run.hero.x, run.hero.y
  for _, monster in ipairs(run.level.monsters) do
    local dx, dy = monster.x - x, monster.y - y
    if dx * dx + dy * dy <= WAKING_DISTANCE * WAKING_DISTANCE then
      monster.energy = monster.energy + monster.speed
    end
    while monster.energy >= cost and not run.outcome do
      monster.energy = monster.energy - cost
      behaviourOf(monster).act(run, monster)
    end
  end
end

---@param run Run
---@param x integer
---@param y integer
---@return boolean tookTurn
local function tryCell(run, x, y)
  local level = run.level
  local monster, thing = level:monsterAt(x, y), level:thingAt(x, y)
  if monster then
    behaviourOf(monster).bumped(run, monster)
    return true
  elseif thing and thing.solid then
    return things[thing.kind].bump(run, thing)
  elseif level:isRock(x, y) then
    return false
  elseif level:isRaisedSpikes(thing) and run.warnedOf ~= thing then
    run.warnedOf = thing
    report.say(run, "bad", "Spikes! Find their lever, or step again and bleed.")
    report.event(run, "refuse", run.hero)
    return false
  end
  run.hero.x, run.hero.y = x, y
  report.event(run, "step", run.hero)
  if thing and things[thing.kind].enter then
    things[thing.kind].enter(run, thing)
  end
  return true
end

---Steps, attacks, opens or pulls, according to what is there.
---@param run Run
---@param dx integer
---@param dy integer
---@return boolean tookTurn
function turn.move(run, dx, dy)
  local tookTurn = not run.outcome and tryCell(run, run.hero.x + dx, run.hero.y + dy)
  if tookTurn then
    finish(run)
  end
  return tookTurn
end

---@param run Run
function turn.wait(run)
  if not run.outcome then
    finish(run)
  end
end

---@param run Run
---@param id string An item's.
---@return boolean tookTurn
function turn.use(run, id)
  local used = not run.outcome and pack.use(run, id)
  if used then
    finish(run)
  end
  return used
end

---Puts the torch out or lights it again, which takes no time.
---@param run Run
function turn.toggleTorch(run)
  local who = run.hero
  if who.fuel == 0 then
    turn.use(run, "torch")
    return
  end
  who.lit = not who.lit
  report.say(run, "plain", who.lit and "You light your torch." or "You put out your torch, and go unseen.")
  report.event(run, who.lit and "kindle" or "douse", who)
  sight.update(run)
end

return turn
