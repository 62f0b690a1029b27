-- Where the cells and buttons are, and what a click on each does.

local session = require "session"
local ui = require "ui"

local controls = {
  board = { x = 60, y = 60, cell = 160 },
  panel = { x = 608, w = 276 },
}

---@param cell integer
---@return number x, number y
function controls.cellCenter(cell)
  local board = controls.board
  local column, rowFromTop = (cell - 1) % 3, (cell - 1) // 3
  return board.x + (column + 0.5) * board.cell, board.y + (2.5 - rowFromTop) * board.cell
end

---@return integer?
function controls.hoveredCell()
  local mouseX, mouseY = input.mouse()
  for cell = 1, 9 do
    local x, y = controls.cellCenter(cell)
    if math.max(math.abs(mouseX - x), math.abs(mouseY - y)) < controls.board.cell / 2 then
      return cell
    end
  end
end

---@return ui.Button[]
function controls.buttons()
  local buttons = {}
  local function add(y, column, columns, label, selected, action)
    local gap = 6
    local pitch = (controls.panel.w + gap) / columns
    local x = controls.panel.x + (column - 1) * pitch
    table.insert(
      buttons,
      { x = x, y = y, w = pitch - gap, h = 40, label = label, selected = selected, action = action }
    )
  end

  for i, level in ipairs(session.levels) do
    add(186, i, #session.levels, level.name, session.level == i, function()
      session.choose("level", i)
    end)
  end
  for i, side in ipairs { { mark = "X", label = "You" }, { mark = "O", label = "Computer" } } do
    add(108, i, 2, side.label, session.human == side.mark, function()
      session.choose("human", side.mark)
    end)
  end
  add(40, 1, 2, "Hints", session.showHints, function()
    session.showHints = not session.showHints
  end)
  add(40, 2, 2, "New game", session.result() ~= nil, session.newGame)
  return buttons
end

function controls.update()
  if not input.pressed("mouse1") then
    return
  end
  local button, cell = ui.hovered(controls.buttons()), controls.hoveredCell()
  if button then
    button.action()
  elseif cell then
    session.play(cell)
  end
end

return controls
