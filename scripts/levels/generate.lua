-- Makes a whole level from a seed. It is legitimate by construction; levels/checker.lua is the independent proof.

local Level = require "levels.level"
local carve = require "levels.carve"
local depths = require "depths"
local dice = require "rules.dice"
local doors = require "levels.doors"
local furnish = require "levels.furnish"
local lists = require "rules.lists"
local puzzle = require "levels.puzzle"
local spots = require "levels.spots"

local WIDTH_IN_CELLS, HEIGHT_IN_CELLS = 44, 28

---Picks a wide first room that could not be locked anyway, and a last room a long walk from it.
---@param level Level
---@param rng RandomStream
---@return Room first
---@return Room last
local function chooseEnds(level, rng)
  local first = lists.best(level.rooms, function(room)
    return doors.onlyWayInto(level, room) and 0 or (room.right - room.left) * (1 + rng:random())
  end) --[[@as Room]]
  level.start = first:centre()
  local walk = grid.distances(level:area(), level.start.x, level.start.y)
  local last = lists.best(level.rooms, function(room)
    local centre = room:centre()
    return walk:get(centre.x, centre.y) * (doors.onlyWayInto(level, room) and 1.5 or 1)
  end) --[[@as Room]]
  return first, last
end

---Locks up to `most` dead ends, the last room before any other.
---@param level Level
---@param candidates Room[]
---@param most integer
---@return integer locks
local function lockRooms(level, candidates, most)
  local locks = 0
  for _, room in ipairs(candidates) do
    local door = doors.onlyWayInto(level, room)
    if door and locks < most then
      door.locked, room.locked = true, true
      locks = locks + 1
    end
  end
  return locks
end

---@param seed integer
---@param depth integer
---@return Level
local function generate(seed, depth)
  -- Each depth has a stream of its own, so that a seed gives the same dungeon however it is played.
  local rng = randomStream(seed * 100 + depth)
  local plan = depths[depth]
  local level = Level(WIDTH_IN_CELLS, HEIGHT_IN_CELLS)
  carve.level(level, rng)
  doors.hang(level)

  local first, last = chooseEnds(level, rng)
  local others = lists.filter(dice.shuffled(rng, level.rooms), function(room)
    return room ~= first and room ~= last
  end)
  local keys = lockRooms(level, { last, table.unpack(others) }, plan.locks)
  local unlocked = lists.filter(others, function(room)
    return not room.locked
  end)

  local goal = depth < #depths and { kind = "stairs" } or { kind = "ember", solid = true }
  local prize = puzzle.place(level, rng, unlocked, plan.levers)
  if prize and last.locked then
    level:add(prize, { kind = "key" })
    keys = keys - 1
  elseif prize then
    level:add(prize, furnish.chest(rng, depth, 3))
  end
  level:add(last:centre(), goal)
  level:add({ x = level.start.x + 1, y = level.start.y + 1 }, { kind = "note" })
  if goal.kind == "ember" then
    furnish.guard(level, rng, goal)
  end

  -- There is a key for every lock and none is behind one, so they may be spent in any order.
  for _ = 1, keys do
    local cell = spots.find(level, rng, unlocked, spots.isEmpty) or spots.find(level, rng, { first }, spots.isEmpty)
    level:add(assert(cell), { kind = "key" })
  end

  if plan.store then
    furnish.merchant(level, rng, unlocked)
  end
  furnish.treasure(level, rng, depth)
  furnish.traps(level, rng, depth)
  furnish.monsters(level, rng, depth, plan.monsters)
  furnish.pots(level, rng)
  furnish.sconces(level, rng)
  return level
end

return generate
