-- The high-score list.

local art = require "views.art"
local scores = require "rules.scores"
local stack = require "screens.stack"
local ui = require "views.ui"

local colors = ui.colors
local W, H = 330, 186

local board = {}

local list, newest

---@param place? integer The line to pick out.
function board.enter(place)
  list, newest = scores.list(), place
end

function board.update()
  if input.pressed("dismiss") then
    stack.close()
  end
end

function board.draw()
  local x, y = ui.window(W, H, "High scores", "Esc: close")
  local top = y + H - 47
  if #list == 0 then
    sprite(art.frame("ghost1"), x + W // 2, y + 96, 32, 32)
    ui.centred("Nobody has gone down yet.", x + W // 2, y + 60, colors.dim)
    return
  end
  ui.right("Score", x + 74, top, colors.dim)
  ui.right("Depth", x + 276, top, colors.dim)
  ui.right("Turns", x + 316, top, colors.dim)
  for place, score in ipairs(list) do
    local rowY = top - place * 16
    if place == newest then
      ui.box(x + 8, rowY - 2, W - 16, 16, colors.groove)
    end
    ui.text(place .. ".", x + 14, rowY, colors.dim)
    sprite(art.frame(score.won and "star" or "skull"), x + 34, rowY + 6)
    ui.right(tostring(score.points), x + 74, rowY, colors.gold)
    ui.text(score.fate, x + 86, rowY, score.won and colors.bright or colors.plain)
    ui.right(tostring(score.depth), x + 276, rowY)
    ui.right(tostring(score.turns), x + 316, rowY)
  end
end

return board
