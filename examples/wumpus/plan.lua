-- A town plan: where the corners stand, and where streets could run between them.
-- Corners sit on a crooked grid, and streets follow the sides of a block or one of its diagonals. So whichever streets
-- a city picks, none crosses another and its map is easy to read.

local plan = {}

-- How far a corner may stray from the grid, in hundredths of a block.
local CROOKEDNESS = 16

---@class wumpus.Plan
---@field places { x: number, y: number }[] By corner, in blocks from the top left one.
---@field routes wumpus.Street[] The streets that could be built.

---@param columns integer
---@param rows integer
---@param random wumpus.Random
---@return wumpus.Plan
function plan.random(columns, rows, random)
  local places, routes = {}, {}
  local function stray()
    return (random(2 * CROOKEDNESS + 1) - CROOKEDNESS - 1) / 100
  end
  local function route(a, b)
    routes[#routes + 1] = { a = a, b = b }
  end

  for row = 1, rows do
    for column = 1, columns do
      local corner = #places + 1
      local east, south = corner + 1, corner + columns
      places[corner] = { x = column - 1 + stray(), y = row - 1 + stray() }
      if column < columns then
        route(corner, east)
      end
      if row < rows then
        route(corner, south)
      end
      if column < columns and row < rows then
        if random(2) == 1 then
          route(corner, south + 1)
        else
          route(east, south)
        end
      end
    end
  end
  return { places = places, routes = routes }
end

return plan
