-- A city small enough to reason about. The player starts at 1.
--
--   1 - 2 - 3 - 4 - 5 (Wumpus)
--   |   |       #        # is a checkpoint
--   6 - 7       8
--       (gang)

local city = require "city"
local graph = require "graph"

return function()
  local g = graph.new(8)
  for _, ends in ipairs { { 1, 2 }, { 2, 3 }, { 3, 4 }, { 4, 5 }, { 1, 6 }, { 2, 7 }, { 6, 7 }, { 4, 8 } } do
    graph.connect(g, ends[1], ends[2])
  end
  g.between[4][8].checkpoint = true

  local places = {}
  for corner, x in ipairs { 0, 1, 2, 3, 4, 0, 1, 3 } do
    places[corner] = { x = x, y = corner <= 5 and 1 or 2 }
  end
  return { graph = g, places = places, wumpus = 5, gangs = { 7 }, clues = city.clues(g, 5, { 7 }), start = 1 }
end
