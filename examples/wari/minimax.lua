-- Finds the best moves in a two-player game, a little each frame.
-- A breadth-first search lists the positions, parents before children. Scoring that list backwards therefore finds
-- every child already scored. This needs a name to occur at one depth only.

local search = require "search"

local minimax = {}

local NODES_PER_FRAME = 300

---@class minimax.Judge
---@field score fun(state: any): number How good a position looks as it stands; higher favours the first player.
---@field firstToMove fun(state: any): boolean

---The child that the player to move likes best decides a node's score.
---@param node search.Node
---@param scores table<string, number>
---@param judge minimax.Judge
---@return number? score Nil when the game is over.
local function bestScore(node, scores, judge)
  local better = judge.firstToMove(node.state) and math.max or math.min
  local best
  for _, child in ipairs(node:children()) do
    local score = scores[child.name]
    best = best and better(best, score) or score
  end
  return best
end

---@async
---@param root search.Node
---@param cutoff integer
---@param judge minimax.Judge
---@return search.Node[]
local function bestChildren(root, cutoff, judge)
  local nodes, depths = {}, {}
  for node, depth in search.visit(root, search.breadthFirst(), cutoff) do
    nodes[#nodes + 1], depths[#depths + 1] = node, depth
    if #nodes % NODES_PER_FRAME == 0 then
      coroutine.yield()
    end
  end

  local scores = {}
  for i = #nodes, 1, -1 do
    local node = nodes[i]
    scores[node.name] = depths[i] < cutoff and bestScore(node, scores, judge) or judge.score(node.state)
    -- Scoring a node is several times cheaper than building it.
    if i % (4 * NODES_PER_FRAME) == 0 then
      coroutine.yield()
    end
  end

  local best = {}
  for _, child in ipairs(root:children()) do
    if scores[child.name] == scores[root.name] then
      best[#best + 1] = child
    end
  end
  return best
end

---@alias minimax.Thought fun(): search.Node[]?

---Starts thinking. Call the result once a frame: it gives nil until it is done, and then the root's best children.
---Work is counted in nodes, not in seconds, so a game replays the same on any machine.
---@param root search.Node
---@param cutoff integer How many moves to look ahead, at least 1.
---@param judge minimax.Judge
---@return minimax.Thought
function minimax.think(root, cutoff, judge)
  local resume = coroutine.wrap(bestChildren)
  local best
  return function()
    best = best or resume(root, cutoff, judge)
    return best
  end
end

return minimax
