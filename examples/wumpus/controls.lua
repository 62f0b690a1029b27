-- Where the corners and buttons are, and what a click on each does.

local session = require "session"
local ui = require "ui"

local controls = {
  panel = { x = 800, left = 822, w = 256 },
}

local TOP_LEFT = vec2(78, 606)
local BLOCK = vec2(129, 130)
local REACH = 36

---@param corner integer
---@return vec2
function controls.cornerCenter(corner)
  local place = session.hunt.city.places[corner]
  return TOP_LEFT + vec2(place.x * BLOCK.x, -place.y * BLOCK.y)
end

---@return integer? corner The one under the mouse, if the player can move there.
function controls.hoveredCorner()
  local mouse = vec2(input.mouse())
  for _, corner in ipairs(session.hunt.city.graph.neighbours[session.hunt.at]) do
    if session.canMove(corner) and controls.cornerCenter(corner):dist(mouse) <= REACH then
      return corner
    end
  end
end

---@return ui.Button[]
function controls.buttons()
  local x, w, over = controls.panel.left, controls.panel.w, session.ending() ~= nil
  local buttons = { { x = x, y = 22, w = w, h = 40, label = "New city", selected = over, action = session.newGame } }
  for i, label in ipairs(over and {} or { "Walk", "Charge" }) do
    local aiming = label == "Charge"
    table.insert(buttons, {
      x = x + (i - 1) * (w / 2 + 3),
      y = 72,
      w = w / 2 - 3,
      h = 40,
      label = label,
      selected = session.aiming == aiming,
      action = function()
        session.aiming = aiming
      end,
    })
  end
  return buttons
end

function controls.update()
  if not input.pressed("mouse1") then
    return
  end
  local button, corner = ui.hovered(controls.buttons()), controls.hoveredCorner()
  if button then
    button.action()
  elseif corner then
    session.move(corner, session.aiming)
  end
end

return controls
