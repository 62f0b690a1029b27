-- Draws the city as the player knows it. Nothing here changes the game.

local controls = require "controls"
local icons = require "icons"
local session = require "session"
local theme = require "theme"
local ui = require "ui"

local map = {}

local CORNER_SIZE = 48
local CLUE_PITCH = 19

---A skyline behind the map, the same for every city.
local function drawSkyline()
  local random, x = randomStream(5), -10
  noStroke()
  while x < controls.panel.x do
    local columns, floors = random:random(3, 5), random:random(4, 15)
    fill(theme.building)
    rect(x, 0, columns * 14 + 8, floors * 18 + 10)
    fill(theme.window)
    for _ = 1, floors // 2 do
      rect(x + random:random(columns) * 14 - 6, random:random(floors) * 18 - 8, 6, 8)
    end
    x = x + columns * 14 + 12
  end
end

---@return color ink The colour of the next move.
local function moveInk()
  return session.aiming and theme.blood or theme.player
end

---@param street wumpus.Street
---@param hovered integer?
local function drawStreet(street, hovered)
  local a, b, at = controls.cornerCenter(street.a), controls.cornerCenter(street.b), session.hunt.at
  local leadsTo = street.a == at and street.b or street.b == at and street.a
  local open = leadsTo and session.canMove(leadsTo)
  stroke(open and (leadsTo == hovered and moveInk() or theme.openStreet) or theme.street)
  strokeWidth(open and 7 or 5)
  line(a.x, a.y, b.x, b.y)
  if street.checkpoint then
    icons.draw("checkpoint", (a + b) / 2)
  end
end

---@param clues wumpus.Clue[]
---@param at vec2
local function drawCluesInside(clues, at)
  local fromCenter = vec2(#clues == 1 and 0 or -4 - 2.4 * #clues, 0):rotate(#clues == 3 and math.rad(-90) or 0)
  for i, clue in ipairs(clues) do
    icons.draw(clue, at + fromCenter:rotate(2 * math.pi * (i - 1) / #clues), #clues == 1 and 1.4 or 1)
  end
end

---For a corner where someone is standing.
---@param clues wumpus.Clue[]
---@param at vec2
local function drawCluesOnTag(clues, at)
  local w = #clues * CLUE_PITCH + 7
  fill(theme.night)
  stroke(theme.corner)
  strokeWidth(1.5)
  rect(at.x - w / 2, at.y - 42, w, 24, 12)
  for i, clue in ipairs(clues) do
    icons.draw(clue, at + vec2((i - (#clues + 1) / 2) * CLUE_PITCH, -30), 0.9)
  end
end

---@param corner integer
---@param known wumpus.KnownCorner
---@param hovered boolean
local function drawCorner(corner, known, hovered)
  local at, open = controls.cornerCenter(corner), session.canMove(corner)
  fill(known.visited and theme.card or theme.night)
  stroke(open and moveInk() or known.visited and theme.openStreet or theme.street)
  strokeWidth(open and 3 or 2)
  ellipse(at.x, at.y, CORNER_SIZE + (hovered and 8 or 0))
  if known.occupant == "wumpus" and session.ending() == "won" then
    icons.draw("deadWumpus", at)
  elseif known.occupant then
    icons.draw(known.occupant, at)
  elseif known.clues then
    drawCluesInside(known.clues, at)
  else
    ui.label("?", at.x, at.y, theme.heading, open and theme.moon or theme.haze)
  end
end

local function drawPlayer()
  local trail, leg = session.hunt.trail, math.floor(session.travelled)
  local from, to = controls.cornerCenter(trail[leg]), controls.cornerCenter(trail[math.min(leg + 1, #trail)])
  local t = session.travelled - leg
  local at = from + (to - from) * (t * t * (3 - 2 * t))

  if leg >= 2 and session.isTravelling() then
    icons.draw("gang", at + vec2(20, 14))
  elseif not session.isTravelling() and session.chart.corners[session.hunt.at].occupant then
    icons.draw("player", at + vec2(-32, 22), 0.7)
    return
  end
  noStroke()
  fill(ui.faded(theme.player, 0.16))
  ellipse(at.x, at.y, 62 + 5 * math.sin(3 * ElapsedTime))
  icons.draw("player", at)
end

function map.draw()
  local chart, hovered = session.chart, controls.hoveredCorner()
  background(theme.night)
  drawSkyline()
  for _, street in ipairs(chart.streets) do
    drawStreet(street, hovered)
  end
  for corner, known in pairs(chart.corners) do
    drawCorner(corner, known, corner == hovered)
  end
  drawPlayer()
  for corner, known in pairs(chart.corners) do
    local occupied = known.occupant or (corner == session.hunt.at and not session.isTravelling())
    if occupied and known.visited and #known.clues > 0 then
      drawCluesOnTag(known.clues, controls.cornerCenter(corner))
    end
  end
end

return map
