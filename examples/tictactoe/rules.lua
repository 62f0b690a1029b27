-- The rules of tic-tac-toe on a square board. A board never changes: a move makes a new one.

local rules = {}

rules.EMPTY = "_"

---@alias tictactoe.Mark "X"|"O"

---@class tictactoe.Board
---@field size integer
---@field cells string One character a cell, in reading order.
---@field turn tictactoe.Mark
---@field lastMove integer?
---@field winner tictactoe.Mark?
---@field line integer[]? The winner's cells.

---@param cells string
---@param size integer
---@param first integer
---@param stride integer
---@return integer[]? line The `size` cells that are `stride` apart from `first` on, if one mark fills them all.
local function filledLine(cells, size, first, stride)
  local last, mark = first + (size - 1) * stride, cells:byte(first)
  for cell = first + stride, last, stride do
    if cells:byte(cell) ~= mark then
      return nil
    end
  end
  local line = {}
  for cell = first, last, stride do
    line[#line + 1] = cell
  end
  return line
end

---@param cells string
---@param size integer
---@param cell integer
---@return integer[]? line A filled row, column or diagonal through `cell`.
local function lineThrough(cells, size, cell)
  local row, column = (cell - 1) // size, (cell - 1) % size
  return filledLine(cells, size, row * size + 1, 1)
    or filledLine(cells, size, column + 1, size)
    or (row == column and filledLine(cells, size, 1, size + 1))
    or (row + column == size - 1 and filledLine(cells, size, size, size - 1))
    or nil
end

---@param size integer? 3 if omitted.
---@return tictactoe.Board
function rules.newBoard(size)
  size = size or 3
  return { size = size, cells = rules.EMPTY:rep(size * size), turn = "X" }
end

---@param board tictactoe.Board
---@param cell integer
---@return string
function rules.markAt(board, cell)
  return board.cells:sub(cell, cell)
end

---@param board tictactoe.Board
---@param cell integer
---@return boolean
function rules.isLegal(board, cell)
  return not board.winner and cell >= 1 and rules.markAt(board, cell) == rules.EMPTY
end

---@param board tictactoe.Board
---@return integer[] cells Empty once the game is over.
function rules.moves(board)
  local moves = {}
  if not board.winner then
    for cell in board.cells:gmatch("()" .. rules.EMPTY) do
      moves[#moves + 1] = cell
    end
  end
  return moves
end

---@param board tictactoe.Board
---@return boolean
function rules.isOver(board)
  return board.winner ~= nil or not board.cells:find(rules.EMPTY)
end

---@param board tictactoe.Board
---@param cell integer
---@return tictactoe.Board
function rules.play(board, cell)
  if not rules.isLegal(board, cell) then
    error(("cell %d cannot be played"):format(cell), 2)
  end
  local mark = board.turn
  local cells = board.cells:sub(1, cell - 1) .. mark .. board.cells:sub(cell + 1)
  local line = lineThrough(cells, board.size, cell)
  return {
    size = board.size,
    cells = cells,
    turn = mark == "X" and "O" or "X",
    lastMove = cell,
    winner = line and mark,
    line = line,
  }
end

return rules
