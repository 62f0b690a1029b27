-- Draws the session. Nothing here changes the game.

local controls = require "controls"
local rules = require "rules"
local session = require "session"
local theme = require "theme"
local ui = require "ui"

local view = {}

local MARK_RADIUS = 46
local PEN_WIDTH = 16
local PEN_SECONDS = 0.22
local RESULTS = { won = "You win!", drawn = "A draw", lost = "The computer wins" }

---@param delay number Seconds after the last move.
---@return number done How much of a pen stroke begun then has been drawn, from 0 to 1.
local function penProgress(delay)
  return math.max(0, math.min(1, (session.sinceMove - delay) / PEN_SECONDS))
end

---@param from vec2
---@param to vec2
---@param done number
local function penLine(from, to, done)
  if done > 0 then
    local tip = from + (to - from) * math.min(done, 1)
    line(from.x, from.y, tip.x, tip.y)
  end
end

---@param mark string
---@param cell integer
---@param done number How much of the mark has been written, from 0 to 1.
---@param strength number From 0, the colour of the card, to 1, full ink.
local function drawMark(mark, cell, done, strength)
  pushMatrix()
  translate(controls.cellCenter(cell))
  stroke(theme.marks[mark]:mix(theme.card, strength))
  strokeWidth(PEN_WIDTH)
  noFill()
  if mark == "X" then
    local arm = MARK_RADIUS * 0.85
    penLine(vec2(-arm, arm), vec2(arm, -arm), 2 * done)
    penLine(vec2(arm, arm), vec2(-arm, -arm), 2 * done - 1)
  elseif done == 1 then
    ellipse(0, 0, 2 * MARK_RADIUS + PEN_WIDTH)
  else
    local top, step = vec2(0, MARK_RADIUS), math.rad(10)
    for angle = step, 2 * math.pi * done, step do
      penLine(top:rotate(angle - step), top:rotate(angle), 1)
    end
  end
  popMatrix()
end

local function drawGrid()
  local x, y, cell = controls.board.x, controls.board.y, controls.board.cell
  local side, margin = 3 * cell, 20
  noStroke()
  fill(theme.shadow)
  rect(x - margin, y - margin - 5, side + 2 * margin, side + 2 * margin, 26)
  fill(theme.card)
  rect(x - margin, y - margin, side + 2 * margin, side + 2 * margin, 26)
  stroke(theme.grid)
  strokeWidth(6)
  for i = 1, 2 do
    line(x + i * cell, y + 12, x + i * cell, y + side - 12)
    line(x + 12, y + i * cell, x + side - 12, y + i * cell)
  end
end

local function drawMarks()
  local board = session.board
  local winning = {}
  for _, cell in ipairs(board.line or {}) do
    winning[cell] = true
  end
  for cell = 1, #board.cells do
    local mark = rules.markAt(board, cell)
    if mark ~= rules.EMPTY then
      local faded = board.line and not winning[cell] and penProgress(PEN_SECONDS) or 0
      drawMark(mark, cell, cell == board.lastMove and penProgress(0) or 1, 1 - 0.7 * faded)
    elseif cell == controls.hoveredCell() and session.canPlay(cell) then
      drawMark(session.human, cell, 1, 0.18)
    end
  end

  if board.line then
    local from, to = vec2(controls.cellCenter(board.line[1])), vec2(controls.cellCenter(board.line[3]))
    local overshoot = (to - from):normalize() * 66
    stroke(theme.title.color)
    strokeWidth(8)
    penLine(from - overshoot, to + overshoot, penProgress(PEN_SECONDS))
  end
end

local function drawHints()
  noStroke()
  for _, cell in ipairs(session.hints) do
    local x, y = controls.cellCenter(cell)
    fill(ui.faded(theme.hint, 0.25))
    ellipse(x, y, 38 + 4 * math.sin(4 * ElapsedTime))
    fill(theme.hint)
    ellipse(x, y, 20)
  end
end

---@return string words, color? ink
local function status()
  local result, board = session.result(), session.board
  if result then
    return RESULTS[result], theme.marks[board.winner]
  end
  return session.isHumansTurn() and "Your move, " .. session.human or "Thinking…", theme.marks[board.turn]
end

local function drawPanel()
  local x, w = controls.panel.x, controls.panel.w
  ui.paragraph("Tic-tac-toe", x, 562, w, theme.title)
  ui.paragraph("Click a square. Three in a row wins. Hints mark your best moves.", x, 506, w, theme.body)

  local words, ink = status()
  ui.paragraph(words, x, 430, w, theme.status, ink)

  noStroke()
  fill(theme.card)
  rect(x, 286, w, 88, 14)
  for i, result in ipairs { "won", "drawn", "lost" } do
    local middle = x + (i - 0.5) * w / 3
    ui.label(tostring(session.tally[result]), middle, 341, theme.tally)
    ui.label(result:upper(), middle, 307, theme.caption)
  end

  ui.paragraph("DIFFICULTY", x, 248, w, theme.caption)
  ui.paragraph("FIRST MOVE", x, 170, w, theme.caption)
  ui.drawButtons(controls.buttons())
end

function view.draw()
  background(theme.paper)
  drawGrid()
  drawMarks()
  drawHints()
  drawPanel()
end

return view
