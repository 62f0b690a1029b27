local boards = require "spec.support.boards"
local computer = require "computer"
local rules = require "rules"

local function bestMoves(board, depth)
  local thought, frames = computer.think(board, depth), 1
  while not thought() do
    frames = frames + 1
  end
  return thought(), frames
end

-- The endings that can be reached when each side tries all of its moves, or all that are best at its depth.
local function endings(depths)
  local seen, found = {}, {}
  local function explore(board)
    if seen[board.cells] then
      return
    end
    seen[board.cells] = true
    if rules.isOver(board) then
      found[board.winner or "draw"] = true
      return
    end
    local depth = depths[board.turn]
    for _, cell in ipairs(depth and bestMoves(board, depth) or rules.moves(board)) do
      explore(rules.play(board, cell))
    end
  end
  explore(rules.newBoard())
  return found
end

_:describe("The computer", function()
  _:test("is unbeaten as X by every line of play", function()
    _:expect(endings { X = computer.FULL_DEPTH }).equals { X = true, draw = true }
  end)

  _:test("is unbeaten as O by every line of play", function()
    _:expect(endings { O = computer.FULL_DEPTH }).equals { O = true, draw = true }
  end)

  _:test("finds every first move equal, since the game is a draw", function()
    local board = rules.newBoard()
    _:expect((bestMoves(board, computer.FULL_DEPTH))).equals(rules.moves(board))
    while not rules.isOver(board) do
      board = rules.play(board, bestMoves(board, computer.FULL_DEPTH)[1])
    end
    _:expect(board.winner).is(nil)
  end)

  _:test("can be beaten when its search is cut off", function()
    _:expect(endings({ O = 2 }).X).is(true)
  end)

  _:test("needs to look two moves ahead to block", function()
    local threat = boards.after(1, 5, 2)
    _:expect((bestMoves(threat, 1))).equals(rules.moves(threat))
    _:expect((bestMoves(threat, 2))).equals { 3 }
  end)

  _:test("wins at once when it could also win later", function()
    _:expect((bestMoves(boards.after(1, 2, 5, 3), computer.FULL_DEPTH))).equals { 9 }
  end)

  _:test("spreads a long search over many frames", function()
    _:expect(select(2, bestMoves(rules.newBoard(), computer.FULL_DEPTH))).above(15)
  end)
end)
