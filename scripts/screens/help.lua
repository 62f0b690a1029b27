-- How to play.

local art = require "views.art"
local stack = require "screens.stack"
local ui = require "views.ui"

local colors = ui.colors
local W, H = 440, 230

local CONTROLS = {
  { "Move, attack", "Arrows, WASD", "D-pad" },
  { "Walk there", "Click or tap", "" },
  { "Wait a turn", "Space", "A" },
  { "Torch on, off", "T", "X" },
  { "Use an item", "1 to 6", "" },
  { "Inventory", "I, Tab", "Y" },
  { "Map", "M", "Back" },
  { "Menu", "Esc", "Start" },
}

local TIPS = {
  { "stairs", "Find the stairs. The Ember is at the bottom." },
  { "sword", "Walk into things to fight, open or pull them." },
  { "flame1", "Light sconces for health, oil and points." },
  { "torchOut", "In the dark you go unseen, but do not heal." },
  { "alert", "A monster caught unawares takes double." },
  { "key", "A key opens one locked door." },
  { "leverOff", "A lever moves the spikes of its colours." },
  { "merchant1", "The mole trades from the second depth on." },
}

local help = {}

function help.update()
  if input.pressed("dismiss") or input.pressed("help") then
    stack.close()
  end
end

function help.draw()
  local x, y = ui.window(W, H, "How to play", "Esc: close")
  local top = y + H - 48
  ui.text("Keys", x + 82, top, colors.dim)
  ui.text("Pad", x + 158, top, colors.dim)
  for row, control in ipairs(CONTROLS) do
    ui.text(control[1], x + 12, top - row * 17)
    ui.text(control[2], x + 82, top - row * 17, colors.gold)
    ui.text(control[3], x + 158, top - row * 17, colors.sky)
  end
  fill(colors.groove)
  rect(x + 194, y + 40, 1, H - 76)
  for row, tip in ipairs(TIPS) do
    sprite(art.frame(tip[1]), x + 211, top + 22 - row * 19)
    ui.text(tip[2], x + 225, top + 16 - row * 19)
  end
  ui.rule(x + 10, y + 34, W - 20)
  ui.centred("Tap an item to use it, the map to enlarge it, or Look to ask about things.", x + W // 2, y + 17)
  ui.centred("Nothing moves until you do. The game saves itself, and death is final.", x + W // 2, y + 5, colors.paper)
end

return help
