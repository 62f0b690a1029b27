-- Says whether a level is legitimate: joined up, properly doored, and impossible to get stuck in.
--
-- For the last, the level is boiled down to a small graph. Each locked door and each cell of spikes is a node, and so
-- is each zone of floor between them. That is searched with every setting of the levers, for every order of unlocking.

local Level = require "levels.level"
local doors = require "levels.doors"

local checker = {}

---@class CheckerNode
---@field gate? Thing
---@field neighbours CheckerNode[]
---@field levers integer[] For each lever within reach, the circuits that it switches, as bits.
---@field keys integer
---@field hasGoal? boolean

---Doors open and pots break, but these stay where they are.
---@param thing Thing
---@return boolean?
local function isObstacle(thing)
  return thing.solid and thing.kind ~= "door" and thing.kind ~= "pot"
end

---@param thing Thing
---@return boolean
local function isGate(thing)
  return thing.locked or thing.kind == "spikes"
end

---@param level Level
---@return fun(circuits: string[]): integer
---@return integer raised
local function numberCircuits(level)
  local bits, nextBit = {}, 1
  local function toBits(circuits)
    local sum = 0
    for _, circuit in ipairs(circuits) do
      if not bits[circuit] then
        bits[circuit], nextBit = nextBit, nextBit << 1
      end
      sum = sum ~ bits[circuit]
    end
    return sum
  end
  local raised = 0
  for circuit, up in pairs(level.raised) do
    raised = raised | (up and toBits { circuit } or 0)
  end
  return toBits, raised
end

---@param level Level
---@param toBits fun(circuits: string[]): integer
---@return CheckerNode? start
local function buildGraph(level, toBits)
  local zones = grid.regions(level:area(function(thing)
    return isObstacle(thing) or isGate(thing)
  end))
  local nodes = {}
  local function nodeAt(x, y)
    local thing = level:thingAt(x, y)
    local gate = thing and isGate(thing) and thing or nil
    local id = gate or zones:get(x, y)
    if id and not nodes[id] then
      nodes[id] = { gate = gate, neighbours = {}, levers = {}, keys = 0 }
    end
    return nodes[id]
  end

  for _, thing in ipairs(level.things) do
    local here = nodeAt(thing.x, thing.y)
    if here then
      here.keys = here.keys + (thing.kind == "key" and 1 or 0)
      here.hasGoal = here.hasGoal or thing.kind == "stairs"
    end
    for _, step in ipairs(Level.DIRECTIONS) do
      local beside = nodeAt(thing.x + step.x, thing.y + step.y)
      if beside and isGate(thing) then
        table.insert(here.neighbours, beside)
        table.insert(beside.neighbours, here)
      elseif beside and thing.kind == "lever" and not beside.gate then
        table.insert(beside.levers, toBits(thing.circuits))
      elseif beside and thing.kind == "ember" then
        beside.hasGoal = true
      end
    end
  end
  return nodeAt(level.start.x, level.start.y)
end

---Whether the goal can be reached whichever door is unlocked next, and so on until the keys run out. Every move and
---pull can be undone, so each search may begin at the start.
---@param start CheckerNode
---@param raisedAtFirst integer
---@param toBits fun(circuits: string[]): integer
---@param unlocked table<CheckerNode, true>
---@param spent integer
---@return boolean
local function alwaysWins(start, raisedAtFirst, toBits, unlocked, spent)
  local visited, locks, keys, won = {}, {}, 0, false
  local function visit(node, raised)
    local gate = node.gate
    if gate and gate.locked and not unlocked[node] then
      locks[node] = true
      return
    elseif gate and gate.circuit and raised & toBits { gate.circuit } ~= 0 then
      return
    elseif not visited[node] then
      visited[node], keys, won = {}, keys + node.keys, won or node.hasGoal
    elseif visited[node][raised] then
      return
    end
    visited[node][raised] = true
    for _, neighbour in ipairs(node.neighbours) do
      visit(neighbour, raised)
    end
    for _, switched in ipairs(node.levers) do
      visit(node, raised ~ switched)
    end
  end
  visit(start, raisedAtFirst)

  if won or keys == spent or next(locks) == nil then
    return won == true
  end
  for lock in pairs(locks) do
    unlocked[lock] = true
    local wins = alwaysWins(start, raisedAtFirst, toBits, unlocked, spent + 1)
    unlocked[lock] = nil
    if not wins then
      return false
    end
  end
  return true
end

---@param level Level
---@return string[] problems Empty if the level is legitimate.
function checker.check(level)
  local problems = {}
  local parts = grid.regions(level:area(isObstacle)).count
  if parts ~= 1 then
    table.insert(problems, ("the floor is in %d separate parts"):format(parts))
  end

  for _, thing in ipairs(level.things) do
    if thing.kind == "door" and not doors.isFramed(level, thing.x, thing.y) then
      table.insert(problems, ("the door at (%d, %d) stands in the open"):format(thing.x, thing.y))
    elseif thing.kind == "door" and doors.isBesideDoor(level, thing) then
      table.insert(problems, ("the door at (%d, %d) adjoins another"):format(thing.x, thing.y))
    end
  end

  local toBits, raised = numberCircuits(level)
  local start = buildGraph(level, toBits)
  if not (start and alwaysWins(start, raised, toBits, {}, 0)) then
    table.insert(problems, "the way down cannot always be reached")
  end
  return problems
end

return checker
