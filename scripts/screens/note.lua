-- A note from the old lamplighter, on a sheet of paper.

local art = require "views.art"
local depths = require "depths"
local session = require "session"
local stack = require "screens.stack"
local ui = require "views.ui"

local colors = ui.colors
local W, H = 270, 136
-- A note is read only once, so a tap that was meant as the next step must not put it away.
local DEAF_SECONDS = 0.5

local note = {}

local openedAt = 0

function note.enter()
  openedAt = ElapsedTime
end

function note.update()
  local hasty = input.pressed("mouse1") and ElapsedTime < openedAt + DEAF_SECONDS
  if input.pressed("dismiss") and not hasty then
    stack.close()
  end
end

function note.draw()
  local x, y = ui.middle(W, H)
  ui.veil(170)
  ui.box(x - 1, y, W + 2, H, colors.ink)
  ui.box(x, y, W, H, colors.brass)
  ui.box(x + 2, y, W - 4, H, colors.paper)
  for roll = y - 5, y + H - 5, H do
    ui.box(x - 7, roll - 1, W + 14, 12, colors.ink)
    ui.box(x - 6, roll, W + 12, 10, colors.leather)
    ui.box(x - 6, roll + 2, W + 12, 8, colors.brass)
    ui.box(x - 4, roll + 5, W + 8, 4, colors.paper)
  end
  ui.paragraph(depths[session.run.depth].note, x + 16, y + H - 16, W - 32, colors.sepia)
  ui.paragraph("The old lamplighter", x + W - 122, y + 26, 100, colors.leather)
  sprite(art.frame("elder1"), x + W - 22, y + 21)
  ui.centred("Enter or tap: put it away", x + W // 2, y - 22, colors.dim)
end

return note
