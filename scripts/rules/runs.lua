-- A run is one whole game, from the first step to death or the Ember. All the rules work on one.

local generate = require "levels.generate"
local hero = require "rules.hero"
local report = require "rules.report"
local sight = require "rules.sight"

---@class Run
---@field seed integer
---@field rng RandomStream
---@field hero Hero
---@field depth integer
---@field level Level
---@field sight Sight
---@field turns integer
---@field kills integer
---@field sconces integer How many have been lit.
---@field log LogLine[]
---@field events GameEvent[] What has happened since the views last looked.
---@field warnedOf? Thing The spikes that the last move stopped short of.
---@field outcome? "died"|"won"
---@field cause? string Of death.

local runs = {}

---Puts the lamplighter at the start of a new level.
---@param run Run
---@param depth integer
function runs.enter(run, depth)
  run.depth, run.level = depth, generate(run.seed, depth)
  run.hero.x, run.hero.y = run.level.start.x, run.level.start.y
  run.log = {}
  sight.update(run)
  report.event(run, "arrive", run.hero)
end

---@param seed integer
---@return Run
function runs.start(seed)
  local run = {
    seed = seed,
    rng = randomStream(seed),
    hero = hero.make(),
    turns = 0,
    kills = 0,
    sconces = 0,
    events = {},
  }
  runs.enter(run, 1)
  report.say(run, "plain", "Someone has left a note. Walk onto it, or click or tap it.")
  return run
end

---@param run Run
---@return integer
function runs.score(run)
  local victory = run.outcome == "won" and 1000 + math.max(0, 2500 - run.turns) // 2 or 0
  return 100 * (run.depth - 1) + 10 * run.kills + 15 * run.sconces + run.hero.gold + victory
end

return runs
