-- Makes a city: its streets, what hides in it, the clues and where the player starts.

local graph = require "graph"
local plan = require "plan"

local city = {}

city.COLUMNS = 6
city.ROWS = 5

local CORNERS = city.COLUMNS * city.ROWS
local STREETS = 45
local GANGS = 3
local STREETS_PER_CHECKPOINT = 15
local BLOOD_RANGE = 2
local LIGHTS_RANGE = 1

---@alias wumpus.Clue "blood"|"lights"|"sirens"

---@class wumpus.City
---@field graph wumpus.Graph
---@field places { x: number, y: number }[] By corner, in blocks from the top left one.
---@field wumpus integer
---@field gangs integer[]
---@field clues wumpus.Clue[][] By corner.
---@field start integer

---@param g wumpus.Graph
---@param sources integer[]
---@param range integer
---@return table<integer, boolean> near The corners within `range` streets of a source.
local function within(g, sources, range)
  local near = {}
  for _, source in ipairs(sources) do
    local distances, reached = graph.distances(g, source)
    for _, corner in ipairs(reached) do
      near[corner] = near[corner] or distances[corner] <= range
    end
  end
  return near
end

---@param g wumpus.Graph
---@param wumpus integer
---@param gangs integer[]
---@return wumpus.Clue[][]
function city.clues(g, wumpus, gangs)
  local shownAt = { blood = within(g, { wumpus }, BLOOD_RANGE), lights = within(g, gangs, LIGHTS_RANGE), sirens = {} }
  for _, street in ipairs(g.streets) do
    if street.checkpoint then
      shownAt.sirens[street.a], shownAt.sirens[street.b] = true, true
    end
  end

  local clues = {}
  for corner = 1, g.size do
    clues[corner] = {}
    for _, clue in ipairs { "blood", "lights", "sirens" } do
      if shownAt[clue][corner] then
        table.insert(clues[corner], clue)
      end
    end
  end
  return clues
end

---@param random wumpus.Random
---@return wumpus.City? city Nil if there is nowhere to start.
local function attempt(random)
  local town = plan.random(city.COLUMNS, city.ROWS, random)
  local g = graph.random(CORNERS, town.routes, STREETS, random)
  for _, street in ipairs(g.streets) do
    street.checkpoint = random(STREETS_PER_CHECKPOINT) == 1
  end

  local vacant = {}
  for corner = 1, CORNERS do
    vacant[corner] = corner
  end
  local wumpus, gangs = table.remove(vacant, random(#vacant)), {}
  for i = 1, GANGS do
    gangs[i] = table.remove(vacant, random(#vacant))
  end
  local clues = city.clues(g, wumpus, gangs)

  -- The police never cut the start off from the Wumpus, or the game could not be won.
  local _, reachable = graph.distances(g, wumpus, function(street)
    return street.checkpoint
  end)
  local starts = {}
  for _, corner in ipairs(reachable) do
    if #clues[corner] == 0 then
      starts[#starts + 1] = corner
    end
  end
  if #starts == 0 then
    return nil
  end
  local start = starts[random(#starts)]
  return { graph = g, places = town.places, wumpus = wumpus, gangs = gangs, clues = clues, start = start }
end

---@param random wumpus.Random
---@return wumpus.City
function city.generate(random)
  return attempt(random) or city.generate(random)
end

return city
