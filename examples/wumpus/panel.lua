-- Draws the panel beside the map: what just happened, what the clues mean, and the buttons.

local controls = require "controls"
local icons = require "icons"
local session = require "session"
local theme = require "theme"
local ui = require "ui"

local panel = {}

local LEGEND = {
  { icon = "blood", term = "Blood", meaning = "The Wumpus is within two streets of here." },
  { icon = "lights", term = "Lights", meaning = "A gang is one street away. It will dump you anywhere." },
  { icon = "sirens", term = "Sirens", meaning = "One of these streets has a checkpoint. Cross it and lose." },
}

---@class wumpus.News
---@field heading string
---@field detail string
---@field ink color?

---@type table<string, wumpus.News>
local NEWS = {
  won = { heading = "You got the Wumpus!", detail = "One bullet was enough. The city sleeps.", ink = theme.player },
  eaten = { heading = "Eaten", detail = "You met the Wumpus with your gun in your pocket.", ink = theme.blood },
  missed = { heading = "Missed", detail = "That was your only bullet, and the Wumpus heard it.", ink = theme.blood },
  arrested = { heading = "Arrested", detail = "You ran into a police checkpoint.", ink = theme.sirens },
  aiming = { heading = "One bullet", detail = "Click the corner where the Wumpus must be.", ink = theme.blood },
  grabbed = {
    heading = "Grabbed by a gang",
    detail = "They dump you across town, and won't bother you again.",
    ink = theme.lights,
  },
  quiet = { heading = "All quiet", detail = "Click a corner ringed in green to walk there." },
}

---@return wumpus.News
local function news()
  local hunt, ending = session.hunt, session.ending()
  if ending then
    return NEWS[ending]
  elseif session.aiming then
    return NEWS.aiming
  elseif #hunt.trail > 2 and session.travelled >= 2 then
    return NEWS.grabbed
  end
  local clues = hunt.city.clues[session.isTravelling() and hunt.trail[1] or hunt.at]
  if #clues == 0 then
    return NEWS.quiet
  end
  local heading = table.concat(clues, ", "):gsub("^%l", string.upper)
  return { heading = heading, detail = "Think before you pick the next street.", ink = theme[clues[1]] }
end

function panel.draw()
  local x, w = controls.panel.left, controls.panel.w
  noStroke()
  fill(theme.panel)
  rect(controls.panel.x, 0, WIDTH - controls.panel.x, HEIGHT)

  ui.paragraph("Wumpus City", x, 656, w, theme.title)
  icons.draw("wumpus", vec2(x + 26, 568))
  ui.paragraph(
    "Work out where it hides, then charge that corner from next door. Never just walk in.",
    x + 66,
    598,
    w - 66,
    theme.body
  )

  for i, entry in ipairs(LEGEND) do
    local top = 566 - 76 * i
    icons.draw(entry.icon, vec2(x + 26, top - 24), 1.8)
    ui.paragraph(entry.term, x + 66, top, w - 66, theme.term, theme[entry.icon])
    ui.paragraph(entry.meaning, x + 66, top - 19, w - 66, theme.body)
  end

  local latest = news()
  fill(theme.card)
  rect(x, 132, w, 104, 12)
  ui.paragraph(latest.heading, x + 16, 218, w - 32, theme.heading, latest.ink)
  ui.paragraph(latest.detail, x + 16, 188, w - 32, theme.body)
  ui.drawButtons(controls.buttons())
end

return panel
