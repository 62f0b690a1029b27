-- The buttons, and what a click on them or on a bin does.

local layout = require "layout"
local session = require "session"
local ui = require "ui"

local controls = {}

---@return ui.Button[]
function controls.buttons()
  local buttons, x = {}, 444
  for i, opponent in ipairs(session.opponents) do
    local w = opponent.depth and 76 or 128
    local function choose()
      session.chooseOpponent(i)
    end
    buttons[i] =
      { x = x, y = 574, w = w, h = 40, label = opponent.name, selected = i == session.opponent, action = choose }
    x = x + w + 6
  end
  table.insert(buttons, { x = 856, y = 574, w = 124, h = 40, label = "New game", action = session.newGame })
  if session.winner() then
    table.insert(
      buttons,
      { x = 437, y = 254, w = 150, h = 44, label = "Play again", selected = true, action = session.newGame }
    )
  end
  return buttons
end

function controls.update()
  if not input.pressed("mouse1") then
    return
  end
  local button, bin = ui.hovered(controls.buttons()), layout.binAt(input.mouse())
  if button then
    button.action()
  elseif bin then
    session.play(bin)
  end
end

return controls
