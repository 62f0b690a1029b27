-- Boards for specs.

local rules = require "rules"

local boards = {}

function boards.after(...)
  local board = rules.newBoard()
  for _, cell in ipairs { ... } do
    board = rules.play(board, cell)
  end
  return board
end

return boards
