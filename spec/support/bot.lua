-- A bot that plays the dungeon as a person does: it looks at the game, and presses a key.
--
--     local run, frames = require("spec.support.bot").play { seed = 7 }
--
-- It is a fair but middling player. It fights whatever is beside it, and has read the note about the Cloud.

local planner = require "spec.support.planner"

local ARROWS = { [0] = { [1] = "up", [-1] = "down" }, [1] = { [0] = "right" }, [-1] = { [0] = "left" } }
local SHOPPING_LIST = { "mail", "sword", "potion", "torch" }
local MOST_PRESSES = 6000

local bot = {}

local function arrowTowards(from, to)
  return (ARROWS[to.x - from.x] or {})[to.y - from.y]
end

local function has(hero, id)
  return (hero.pack[id] or 0) > 0
end

-- The keys that buy what it can afford, and then leave.
local function shoppingKeys(run, merchant)
  local store, keys, gold, row = require "rules.store", {}, run.hero.gold, 1
  local items = require "items"
  for _, id in ipairs(SHOPPING_LIST) do
    for index, item in ipairs(items) do
      local price, needed = store.price(run.hero, item), id ~= "torch" or not has(run.hero, id)
      if item.id == id and needed and merchant.stock[id] > 0 and price <= gold then
        for _ = 1, (index - row) % #items do
          keys[#keys + 1] = "down"
        end
        keys[#keys + 1], gold, row = "return", gold - price, index
      end
    end
  end
  keys[#keys + 1] = "escape"
  return keys, gold
end

local function fightingKey(run)
  local hero, foe, wantsLight = run.hero, nil, true
  for _, monster in ipairs(run.level.monsters) do
    if monster.entry.behaviour == "guard" then
      wantsLight = run.level.distance(hero, monster.home) > 10
    elseif monster.state ~= "hiding" and arrowTowards(hero, monster) and (not foe or monster.health < foe.health) then
      foe = monster
    end
  end
  if hero.health <= hero.maxHealth * 0.35 and has(hero, "potion") then
    return "1"
  elseif hero.poisoned > 4 and hero.health <= hero.maxHealth / 2 and has(hero, "antidote") then
    return "2"
  elseif foe and foe.state == "hunting" and hero.health <= hero.maxHealth / 2 and has(hero, "powder") then
    return "4"
  elseif hero.lit ~= wantsLight and hero.fuel > 0 then
    return "t"
  end
  return foe and arrowTowards(hero, foe)
end

-- Returns a function that is given the run and the name of the top screen, and says which key to press.
-- A hasty bot takes the stairs as soon as it can, where the other explores everything first.
function bot.new(hasty)
  local queued, shopped = {}, {}
  local path, unseen, level, lastStep = {}, nil, nil, nil

  local function walkingKey(run)
    if path[1] and run.level.distance(path[#path], run.hero) == 0 then
      path[#path] = nil
    end
    local step = path[#path]
    local monster = step and run.level:monsterAt(step.x, step.y)
    local stale = level ~= run.level or (unseen and level.seen[unseen]) or (#path == 1 and step == lastStep)
    if stale or monster or not (step and arrowTowards(run.hero, step)) then
      path, unseen = planner.plan(run, shopped, hasty or run.depth == 5)
      path, level = path or {}, run.level
    end
    lastStep = path[#path]
    return lastStep and arrowTowards(run.hero, lastStep) or "space"
  end

  return function(run, screen)
    if screen == "store" and not queued[1] then
      local merchant = run.level:thingAt(lastStep.x, lastStep.y)
      queued, shopped[merchant] = shoppingKeys(run, merchant)
    end
    if queued[1] then
      return table.remove(queued, 1)
    end
    return screen ~= "playing" and "return" or fightingKey(run) or walkingKey(run)
  end
end

-- Plays one game from the title screen to its end, or until `options.stop(run, screen)` is true.
-- `options.pace` is the frames to each press: 1 unless given, and 8 for someone who holds a key down.
-- `options.hasty` is for `bot.new`.
-- `options.resume` carries on with the game that is running. Returns the run, and how many frames it took.
function bot.play(options)
  if not options.resume then
    play.start { seed = options.seed }
  end
  local session, stack, chooseKey = require "session", require "screens.stack", bot.new(options.hasty)
  local pace = options.pace or 1
  for presses = 1, MOST_PRESSES do
    play.press(chooseKey(session.run, stack.top()))
    if pace > 1 then
      play.step(pace - 1)
    end
    if session.run.outcome or (options.stop and options.stop(session.run, stack.top())) then
      return session.run, presses * pace
    end
  end
  error(("the bot is stuck on depth %d of dungeon %d"):format(session.run.depth, session.run.seed))
end

return bot
