-- The bot's sense of direction: finds the nearest place worth going to, knowing only what has been seen.

local STEPS = { { 0, 1 }, { 1, 0 }, { 0, -1 }, { -1, 0 } }
local PICKUPS = { gold = true, item = true, key = true, note = true }
local A_CHEST = { kind = "chest", solid = true }

local planner = {}

-- The levers that, pulled together, lower every spike. Empty while some of them are still to be found.
local function leversToPull(level)
  local levers = {}
  for _, thing in ipairs(level.things) do
    levers[#levers + 1] = thing.kind == "lever" and level:isSeen(thing.x, thing.y) and thing or nil
  end
  for subset = 0, (1 << #levers) - 1 do
    local raised, chosen = {}, {}
    for circuit, up in pairs(level.raised) do
      raised[circuit] = up or nil
    end
    for i, lever in ipairs(levers) do
      if subset >> (i - 1) & 1 == 1 then
        chosen[lever] = true
        for _, circuit in ipairs(lever.circuits) do
          raised[circuit] = not raised[circuit] or nil
        end
      end
    end
    if next(raised) == nil then
      return chosen
    end
  end
  return {}
end

local function isWorthVisiting(run, thing, levers, shopped)
  local kind, hero = thing.kind, run.hero
  return PICKUPS[kind]
    or levers[thing]
    or (kind == "chest" and not thing.used)
    or (kind == "door" and thing.locked and hero.keys > 0)
    or (kind == "sconce" and (hero.fuel == 0 and thing.used or hero.lit and not thing.used))
    or (kind == "merchant" and hero.gold >= (shopped[thing] or 0) + 50)
end

local function isPassable(level, thing, reckless)
  if thing.kind == "trap" then
    return thing.used or reckless
  end
  local givesWay = thing.kind == "pot" or (thing.kind == "door" and not thing.locked)
  return givesWay or not (thing.solid or thing.kind == "stairs" or level:isRaisedSpikes(thing))
end

-- Breadth first, stopping at the first cell that is wanted. Returns the cells to step into, last first.
local function search(run, isWanted, exploring, reckless)
  local level = run.level
  local width, seen, cells, things = level.width, level.seen, level.cells, level.thingsByCell
  local start = level:index(run.hero.x, run.hero.y)
  local cameFrom, queue, head = { [start] = start }, { start }, 1
  local disguises = {}
  for _, monster in ipairs(level.monsters) do
    local index = level:index(monster.x, monster.y)
    disguises[index] = monster.state == "hiding" and A_CHEST or nil
    if monster.entry.behaviour == "guard" and (run.sight.light[index] or 0) > 0 then
      cameFrom[index] = index
    end
  end
  local function trace(index)
    local path = {}
    while index ~= start do
      path[#path + 1] = { x = (index - 1) % width + 1, y = (index - 1) // width + 1 }
      index = cameFrom[index]
    end
    return path
  end
  while queue[head] do
    local here = queue[head]
    head = head + 1
    for _, step in ipairs(STEPS) do
      local index = here + step[1] + step[2] * width
      local thing = disguises[index] or things[index]
      if not seen[index] then
        if exploring and here ~= start then
          return trace(here), index
        end
      elseif not cameFrom[index] then
        cameFrom[index] = here
        if thing and isWanted(thing) then
          return trace(index)
        elseif cells[index] ~= "rock" and (not thing or isPassable(level, thing, reckless)) then
          queue[#queue + 1] = index
        end
      end
    end
  end
end

-- Returns a path, last step first, and the index of the unseen cell that it is meant to reveal, if that is its purpose.
function planner.plan(run, shopped, hurrying)
  local levers, goal = leversToPull(run.level), run.level:goal()
  local function isErrand(thing)
    return isWorthVisiting(run, thing, levers, shopped)
  end
  local function isGoal(thing)
    return thing == goal
  end
  local path, unseen
  if hurrying and run.level:isSeen(goal.x, goal.y) then
    path = search(run, isGoal)
  end
  if not path then
    path, unseen = search(run, isErrand, true)
  end
  path = path or search(run, isGoal) or search(run, isErrand, true, true) or search(run, isGoal, false, true)
  return path, unseen
end

return planner
