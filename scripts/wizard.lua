-- Tools for trying things out from the console, such as `require("wizard").summon("Serpent")`.

local bestiary = require "rules.bestiary"
local checker = require "levels.checker"
local depths = require "depths"
local generate = require "levels.generate"
local lists = require "rules.lists"
local monsters = require "monsters"
local pack = require "rules.pack"
local report = require "rules.report"
local runs = require "rules.runs"
local session = require "session"
local sight = require "rules.sight"
local stack = require "screens.stack"
local traps = require "traps"

local wizard = {}

---@return Run
local function current()
  return session.run or error("start a game first", 3)
end

---The empty floor in sight that is nearest to two steps away.
---@param run Run
---@return GridCell
local function spotNearby(run)
  local level = run.level
  local empty = lists.filter(run.sight.cells, function(cell)
    local x, y = cell.x, cell.y
    return not (
      level:isRock(x, y)
      or level:thingAt(x, y)
      or level:monsterAt(x, y)
      or level.distance(cell, run.hero) == 0
    )
  end)
  return lists.best(empty, function(cell)
    return -math.abs(level.distance(cell, run.hero) - 2)
  end) or error("there is no space here", 3)
end

---Starts a game at once, from any screen, in place of the saved one.
---@param seed? integer The number under the pause menu.
function wizard.start(seed)
  session.start(seed)
  stack.reset("playing")
end

---@param name string As in monsters.lua.
---@return Monster
function wizard.summon(name)
  local run = current()
  local entry = lists.find(monsters, "name", name) or error(("monsters.lua has no %q"):format(name), 2)
  local monster = bestiary.make(entry, run.rng, spotNearby(run))
  table.insert(run.level.monsters, monster)
  report.event(run, "appear", monster)
  return monster
end

---@param name string As in traps.lua.
---@return Thing
function wizard.trap(name)
  local run = current()
  local entry = lists.find(traps, "name", name) or error(("traps.lua has no %q"):format(name), 2)
  local trap = run.level:add(spotNearby(run), { kind = "trap", trap = entry.name })
  report.event(run, "appear", trap)
  return trap
end

---@param id string As in items.lua.
function wizard.give(id)
  local run = current()
  pack.add(run.hero, id)
  report.event(run, "item", run.hero)
end

---@param depth integer
function wizard.goTo(depth)
  runs.enter(current(), depths[depth] and math.tointeger(depth) or error(("the depths are 1 to %d"):format(#depths), 2))
end

function wizard.reveal()
  local run = current()
  sight.revealAll(run.level)
  sight.update(run)
end

---Checks the present depth as it was when it was made.
---@return string
function wizard.check()
  local run = current()
  local problems = checker.check(generate(run.seed, run.depth))
  return #problems == 0 and "legitimate" or table.concat(problems, "\n")
end

return wizard
