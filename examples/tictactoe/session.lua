-- A sitting at the table: the game in progress, whose turn it is, the settings and the score.

local computer = require "computer"
local rules = require "rules"

-- The computer waits at least this many seconds, so that its move reads as a reply.
local COURTESY = 0.45

local session = {
  levels = {
    { name = "Easy", depth = 1 },
    { name = "Fair", depth = 2 },
    { name = "Perfect", depth = computer.FULL_DEPTH },
  },
  level = 2,
  human = "X",
  showHints = false,
  tally = { won = 0, drawn = 0, lost = 0 },
  board = rules.newBoard(),
  sinceMove = 0.0,
  ---@type integer[]
  hints = {},
}

---The search of the present board, for the computer's move or else for the hints.
---@type fun(): integer[]?
local bestMoves

---@return boolean
function session.isHumansTurn()
  return session.board.turn == session.human and not rules.isOver(session.board)
end

---@return "won"|"drawn"|"lost"|nil
function session.result()
  local board = session.board
  if board.winner then
    return board.winner == session.human and "won" or "lost"
  end
  return rules.isOver(board) and "drawn" or nil
end

---@param board tictactoe.Board
local function setBoard(board)
  session.board, session.sinceMove, session.hints = board, 0, {}
  local depth = session.isHumansTurn() and computer.FULL_DEPTH or session.levels[session.level].depth
  bestMoves = computer.think(board, depth)
end

---@param cell integer
local function move(cell)
  setBoard(rules.play(session.board, cell))
  local result = session.result()
  if result then
    session.tally[result] = session.tally[result] + 1
  end
end

function session.newGame()
  setBoard(rules.newBoard())
end

---Changes a setting, which starts a new game.
---@param setting "level"|"human"
---@param value integer|tictactoe.Mark
function session.choose(setting, value)
  if session[setting] ~= value then
    session[setting] = value
    session.newGame()
  end
end

---@param cell integer
---@return boolean
function session.canPlay(cell)
  return session.isHumansTurn() and rules.isLegal(session.board, cell)
end

---Plays the human's move, if it is one.
---@param cell integer
function session.play(cell)
  if session.canPlay(cell) then
    move(cell)
  end
end

---@param seconds number
function session.update(seconds)
  session.sinceMove = session.sinceMove + seconds
  if session.isHumansTurn() then
    session.hints = session.showHints and bestMoves() or {}
  elseif not session.result() then
    local best = bestMoves()
    if best and session.sinceMove >= COURTESY then
      move(best[math.random(#best)])
    end
  end
end

return session
