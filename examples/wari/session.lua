-- A sitting at the board: who is playing, the position, and the move being sown or thought about.

local computer = require "computer"
local rules = require "rules"
local stones = require "stones"

-- The computer waits at least this many seconds, so that its move can be followed.
local COURTESY = 0.5

local session = {
  opponents = {
    { name = "Two players" },
    { name = "Easy", depth = 1 },
    { name = "Fair", depth = 3 },
    { name = "Hard", depth = 5 },
  },
  opponent = 3,
  position = rules.start(),
  stones = stones.new(rules.start()),
  ---Seconds since the last stone fell.
  idle = 0.0,
}

---@type fun(): integer[]?
local bestMoves

function session.newGame()
  session.position = rules.start()
  session.stones = stones.new(session.position)
end

---@param opponent integer Changing it starts a new game.
function session.chooseOpponent(opponent)
  if opponent ~= session.opponent then
    session.opponent = opponent
    session.newGame()
  end
end

---@param player wari.Player
---@return boolean
function session.isComputer(player)
  return player == 2 and session.opponents[session.opponent].depth ~= nil
end

---@return boolean
function session.isHumansTurn()
  local position = session.position
  return not (position.winner or session.isComputer(position.turn) or stones.isSowing(session.stones))
end

---@return wari.Player? winner Only once the last stone has fallen.
function session.winner()
  return not stones.isSowing(session.stones) and session.position.winner or nil
end

---@param bin integer
local function move(bin)
  stones.sow(session.stones, bin, rules.sowing(session.position, bin))
  session.position = rules.play(session.position, bin)
  if session.isComputer(session.position.turn) then
    bestMoves = computer.think(session.position, session.opponents[session.opponent].depth)
  end
end

---@param bin integer
---@return boolean
function session.canPlay(bin)
  return session.isHumansTurn() and rules.isLegal(session.position, bin)
end

---Plays a human's move, if it is one.
---@param bin integer
function session.play(bin)
  if session.canPlay(bin) then
    move(bin)
  end
end

---@param seconds number
function session.update(seconds)
  session.idle = stones.isSowing(session.stones) and 0 or session.idle + seconds
  stones.update(session.stones, seconds)
  if session.isComputer(session.position.turn) and not session.position.winner then
    local best = bestMoves()
    if best and session.idle >= COURTESY then
      move(best[math.random(#best)])
    end
  end
end

return session
