-- Carrying the items of items.lua, and what each does when it is used.

local combat = require "rules.combat"
local hero = require "rules.hero"
local items = require "items"
local lists = require "rules.lists"
local report = require "rules.report"
local sight = require "rules.sight"

local POWDER_DAMAGE, POWDER_FRIGHT = { 4, 8 }, 8

local pack = {}

---Each does its work, or returns the reason why it would be wasted.
---@type table<string, fun(run: Run): string?>
local effects = {}

function effects.potion(run)
  if run.hero.health == run.hero.maxHealth then
    return "You are not hurt."
  end
  hero.heal(run, run.hero.maxHealth // 2)
end

function effects.antidote(run)
  if run.hero.poisoned == 0 and run.hero.drained == 0 then
    return "There is nothing to cure."
  end
  run.hero.poisoned, run.hero.drained = 0, 0
  hero.heal(run, 4)
end

function effects.torch(run)
  if run.hero.fuel > hero.FULL_TORCH * 2 // 3 then
    return "Your torch has plenty left."
  end
  run.hero.fuel, run.hero.lit = hero.FULL_TORCH, true
  report.event(run, "kindle", run.hero)
end

function effects.powder(run)
  local threats = sight.threats(run)
  if #threats == 0 then
    return "There is nothing in sight to burn."
  end
  report.event(run, "flash", run.hero)
  for _, monster in ipairs(threats) do
    monster.state, monster.patience = "fleeing", POWDER_FRIGHT
    combat.wound(run, monster, run.rng:random(POWDER_DAMAGE[1], POWDER_DAMAGE[2]))
  end
end

function effects.blink(run)
  local start = run.level.start
  if run.level.distance(start, run.hero) == 0 or run.level:monsterAt(start.x, start.y) then
    return "The potion has nowhere to take you."
  end
  run.hero.x, run.hero.y = start.x, start.y
  report.event(run, "blink", run.hero)
end

function effects.scroll(run)
  local known = #run.level.discovered
  sight.revealAll(run.level)
  if #run.level.discovered == known then
    return "You know this depth already."
  end
  report.event(run, "reveal", run.hero)
end

---@param id string
---@return ItemEntry
function pack.entry(id)
  return lists.find(items, "id", id) or error(("there is no item %q in items.lua"):format(id))
end

---@param item ItemEntry
---@return boolean
local function isUsable(item)
  return effects[item.id] ~= nil
end

---The items that are used rather than worn, in the order of their number keys.
---@return ItemEntry[]
function pack.usable()
  return lists.filter(items, isUsable)
end

---@param who Hero
---@param id string
---@return integer
function pack.count(who, id)
  return who.pack[id] or 0
end

---@param who Hero
---@param id string
function pack.add(who, id)
  local improves = pack.entry(id).improves
  who.pack[id] = pack.count(who, id) + 1
  if improves then
    who[improves] = who[improves] + 1
  end
end

---@param run Run
---@param id string
---@return boolean used
function pack.use(run, id)
  local who, name = run.hero, pack.entry(id).name
  local refusal = pack.count(who, id) == 0 and ("You have no %s."):format(name) or effects[id](run)
  if refusal then
    report.say(run, "plain", "%s", refusal)
    report.event(run, "refuse", who)
    return false
  end
  who.pack[id] = who.pack[id] - 1
  report.say(run, "good", "You use the %s.", name)
  return true
end

return pack
