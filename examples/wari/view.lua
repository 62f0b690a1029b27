-- Draws the session. Nothing here changes the game.

local art = require "art"
local controls = require "controls"
local layout = require "layout"
local rules = require "rules"
local session = require "session"
local stones = require "stones"
local theme = require "theme"
local ui = require "ui"

local view = {}

local LIFTED_SIZE = 33
local INSTRUCTIONS = {
  "Click one of your bins to sow its stones counter-clockwise, one to a bin.",
  "End in your home to move again. The first to empty their own side wins.",
}

---@param player wari.Player
---@return string
local function nameOf(player)
  if session.isComputer(2) then
    return player == 1 and "You" or "Computer"
  end
  return "Player " .. player
end

---@param bin integer
---@param ink color
local function ring(bin, ink)
  noFill()
  stroke(ink)
  strokeWidth(4)
  art.binShape(bin, 4, 0)
  noStroke()
end

---Rings the bins that can be played, or else the one under the mouse and the bin where its sowing would end.
local function drawRings()
  local hovered, ink = layout.binAt(input.mouse()), theme.players[session.position.turn]
  if hovered and session.canPlay(hovered) then
    fill(ui.faded(ink, 0.2))
    art.binShape(hovered, 0, 0)
    ring(hovered, ink)
    ring(table.remove(rules.sowing(session.position, hovered)), theme.status.color)
  elseif session.isHumansTurn() then
    for _, bin in ipairs(rules.moves(session.position)) do
      ring(bin, ink)
    end
  end
end

---@param heap wari.Stone[]
---@param size number? The stones' own size if omitted.
local function drawHeap(heap, size)
  for _, stone in ipairs(heap) do
    sprite(art.stones[stone.id % #art.stones + 1], stone.x, stone.y, size)
  end
end

local function drawStones()
  for bin = 0, rules.BINS - 1 do
    local heap, side = session.stones.heaps[bin], layout.side(rules.owner(bin))
    drawHeap(heap)
    ui.label(tostring(#heap), layout.binCenters[bin].x, layout.center.y + side * 126, theme.count)
  end
  drawHeap(session.stones.hand, LIFTED_SIZE)
end

---@param player wari.Player
---@return string? doing Nil if it is not this player's turn.
local function activity(player)
  local position = session.position
  local lastMover = position.lastMove and rules.owner(position.lastMove)
  if stones.isSowing(session.stones) then
    return lastMover == player and "sowing" or nil
  elseif position.winner or position.turn ~= player then
    return nil
  elseif lastMover == player then
    return "another move!"
  end
  return session.isComputer(player) and "thinking…" or "choose a bin"
end

---@param player wari.Player
local function drawNameplate(player)
  local left = 0
  for bin = rules.FIRST_BIN[player], rules.HOME[player] - 1 do
    left = left + #session.stones.heaps[bin]
  end
  local doing, ink = activity(player), theme.players[player]
  local at = layout.center + vec2(0, player == 1 and -202 or 184)
  fill(doing and ink or theme.deep)
  art.slab(at, 400, 38, 19)
  ink = doing and theme.deep or ink
  ui.label(nameOf(player) .. (doing and ": " .. doing or ""), at.x - 62, at.y, theme.status, ink)
  ui.label(left .. " to clear", at.x + 136, at.y, theme.body, ink)
end

---@param winner wari.Player
local function drawEnding(winner)
  local name = nameOf(winner)
  fill(theme.deep)
  art.slab(layout.center, 460, 196, 24)
  ui.label(name .. (name == "You" and " win!" or " wins!"), layout.center.x, 376, theme.banner, theme.players[winner])
  local left = rules.stonesLeft(session.position, rules.opponent(winner))
  ui.label(
    ("%d %s left on the other side"):format(left, left == 1 and "stone" or "stones"),
    layout.center.x,
    328,
    theme.body
  )
end

function view.draw()
  background(theme.sea)
  sprite(art.backdrop, WIDTH / 2, HEIGHT / 2)
  ui.paragraph("Island Wari", 44, 613, 380, theme.title)
  for i, words in ipairs(INSTRUCTIONS) do
    ui.label(words, layout.center.x, 88 - 24 * i, theme.body)
  end

  drawRings()
  drawStones()
  drawNameplate(1)
  drawNameplate(2)

  local winner = session.winner()
  if winner then
    drawEnding(winner)
  end
  ui.drawButtons(controls.buttons())
end

return view
