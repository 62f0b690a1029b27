-- The computer player: Wari as a tree for minimax to search.

local minimax = require "minimax"
local rules = require "rules"
local search = require "search"

local computer = {}

local WIN = 10000

---@param position wari.Position
---@return search.Node[]
local function expand(position)
  local children = {}
  for i, bin in ipairs(rules.moves(position)) do
    children[i] = computer.tree(rules.play(position, bin))
  end
  return children
end

---The name includes the number of moves made, because minimax needs each name to occur at one depth only.
---@param position wari.Position
---@return search.Node
function computer.tree(position)
  local name = position.moves .. string.char(position.turn, table.unpack(position.bins, 0, rules.BINS - 1))
  return search.node(name, position, expand)
end

---A rough measure of the work that a player has left, with weights found by self-play. Counting stones plays badly:
---what matters is how near each bin is to ending in the home, which is a free move, and how far back the last one is.
---@param position wari.Position
---@param player wari.Player
---@return integer
local function burden(position, player)
  local misfit, furthest, home = 0, 0, rules.HOME[player]
  for distance = 1, home - rules.FIRST_BIN[player] do
    local stones = position.bins[home - distance]
    if stones > 0 then
      misfit, furthest = misfit + math.abs(stones - distance) - 4, distance
    end
  end
  return misfit + 2 * furthest + (position.turn == player and 0 or 3)
end

---@type minimax.Judge
local judge = {
  score = function(position)
    if position.winner then
      -- An early win is worth more, so the computer finishes a game at once and puts off a loss.
      return (position.winner == 1 and 1 or -1) * (WIN - position.moves)
    end
    return burden(position, 2) - burden(position, 1)
  end,
  firstToMove = function(position)
    return position.turn == 1
  end,
}

---Starts thinking. Call the result once a frame until it gives the bins that are equally best.
---@param position wari.Position
---@param depth integer How many moves to look ahead.
---@return fun(): integer[]?
function computer.think(position, depth)
  local thought = minimax.think(computer.tree(position), depth, judge)
  return function()
    local best = thought()
    if not best then
      return nil
    end
    local bins = {}
    for i, child in ipairs(best) do
      bins[i] = child.state.lastMove
    end
    return bins
  end
end

return computer
