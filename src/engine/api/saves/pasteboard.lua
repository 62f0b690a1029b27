-- Codea's `pasteboard`, kept in memory so that a game can neither spy on nor spoil the system's.

local board = {}

---@param value any
function board.copy(value)
  if type(value) == "string" or type(value) == "number" then
    board.text, board.image = tostring(value), nil
  else
    board.text, board.image = nil, value
  end
end

pasteboard = board
