-- The rules of Island Wari. A position never changes: a move makes a new one.
--
--        12 11 10  9  8  7        player 2
--     13                    6     the homes
--         0  1  2  3  4  5        player 1

local rules = {}

rules.BINS = 14
rules.FIRST_BIN = { 0, 7 }
rules.HOME = { 6, 13 }

local STONES_PER_BIN = 4

---@alias wari.Player 1|2

---@class wari.Position
---@field bins table<integer, integer> Stones by bin, counted from 0.
---@field turn wari.Player
---@field moves integer How many moves have been made.
---@field lastMove integer? The bin that was emptied.
---@field winner wari.Player?

---@param player wari.Player
---@return wari.Player
function rules.opponent(player)
  return player == 1 and 2 or 1
end

---@param bin integer
---@return wari.Player
function rules.owner(bin)
  return bin < rules.FIRST_BIN[2] and 1 or 2
end

---@param bin integer
---@return boolean
function rules.isHome(bin)
  return bin == rules.HOME[rules.owner(bin)]
end

---@return wari.Position
function rules.start()
  local bins = {}
  for bin = 0, rules.BINS - 1 do
    bins[bin] = rules.isHome(bin) and 0 or STONES_PER_BIN
  end
  return { bins = bins, turn = 1, moves = 0 }
end

---@param position wari.Position
---@param player wari.Player
---@return integer stones What the player has still to clear; the home does not count.
function rules.stonesLeft(position, player)
  local stones = 0
  for bin = rules.FIRST_BIN[player], rules.HOME[player] - 1 do
    stones = stones + position.bins[bin]
  end
  return stones
end

---@param position wari.Position
---@param bin integer
---@return boolean
function rules.isLegal(position, bin)
  local player = position.turn
  return not position.winner and bin >= rules.FIRST_BIN[player] and bin < rules.HOME[player] and position.bins[bin] > 0
end

---@param position wari.Position
---@return integer[] bins Empty once the game is over.
function rules.moves(position)
  local moves = {}
  for bin = rules.FIRST_BIN[position.turn], rules.HOME[position.turn] - 1 do
    if rules.isLegal(position, bin) then
      moves[#moves + 1] = bin
    end
  end
  return moves
end

---@param position wari.Position
---@param from integer
---@return integer[] bins Where each stone of a move falls, in order.
function rules.sowing(position, from)
  local skipped = rules.HOME[rules.opponent(position.turn)]
  local path, bin = {}, from
  for stone = 1, position.bins[from] do
    bin = (bin + 1) % rules.BINS
    if bin == skipped then
      bin = (bin + 1) % rules.BINS
    end
    path[stone] = bin
  end
  return path
end

---@param position wari.Position
---@param from integer
---@return wari.Position
function rules.play(position, from)
  if not rules.isLegal(position, from) then
    error(("bin %d cannot be played"):format(from), 2)
  end
  local player, path = position.turn, rules.sowing(position, from)
  local bins = { [0] = position.bins[0], table.unpack(position.bins) }
  bins[from] = 0
  for _, bin in ipairs(path) do
    bins[bin] = bins[bin] + 1
  end

  local movesAgain = path[#path] == rules.HOME[player]
  local after = {
    bins = bins,
    turn = movesAgain and player or rules.opponent(player),
    moves = position.moves + 1,
    lastMove = from,
  }
  -- Sowing only adds to the other side, so only the mover's can have become empty.
  if rules.stonesLeft(after, player) == 0 then
    after.winner = player
  end
  return after
end

return rules
