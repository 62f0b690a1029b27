-- The computer player: tic-tac-toe as a tree for minimax to search.

local minimax = require "minimax"
local rules = require "rules"
local search = require "search"

local computer = {}

computer.FULL_DEPTH = 9

---@param board tictactoe.Board
---@return search.Node[]
local function expand(board)
  local children = {}
  for i, cell in ipairs(rules.moves(board)) do
    children[i] = computer.tree(rules.play(board, cell))
  end
  return children
end

---Nodes are named by position, so the search meets 5,478 of them in place of half a million move lists.
---@param board tictactoe.Board
---@return search.Node
function computer.tree(board)
  return search.node(board.cells, board, expand)
end

---@type minimax.Judge
local judge = {
  score = function(board)
    if not board.winner then
      return 0
    end
    -- An early win is worth more, so the computer finishes a game at once and puts off a loss.
    local _, free = board.cells:gsub(rules.EMPTY, "")
    return (board.winner == "X" and 1 or -1) * (1 + free)
  end,
  firstToMove = function(board)
    return board.turn == "X"
  end,
}

---Starts thinking. Call the result once a frame until it gives the cells that are equally best.
---@param board tictactoe.Board
---@param depth integer How many moves to look ahead.
---@return fun(): integer[]?
function computer.think(board, depth)
  local thought = minimax.think(computer.tree(board), depth, judge)
  return function()
    local best = thought()
    if not best then
      return nil
    end
    local cells = {}
    for i, child in ipairs(best) do
      cells[i] = child.state.lastMove
    end
    return cells
  end
end

return computer
