-- How to play.

local art = require "views.art"
local controls = require "controls"
local labels = require "views.labels"
local stack = require "screens.stack"
local ui = require "views.ui"

local colors = ui.colors
local W, H = 440, 230

---These follow the actions that can be rebound.
local FIXED = {
  { "Menu", "Esc", "Start" },
  { "Use an item", "1 to 6", "" },
  { "Walk there", "Click or tap", "" },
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

---@return string[][] rows A name, its keys and its gamepad button.
local function listControls()
  local rows = {}
  for row, entry in ipairs(controls.ACTIONS) do
    rows[row] = { entry.label, labels.action(entry.action, "keys", 2), labels.action(entry.action, "pad") }
  end
  return table.move(FIXED, 1, #FIXED, #rows + 1, rows)
end

function help.update()
  if input.pressed("dismiss") or input.pressed("help") then
    stack.close()
  end
end

function help.draw()
  local x, y = ui.window(W, H, "How to play", "Esc: close")
  local top = y + H - 45
  ui.text("Keys", x + 76, top, colors.dim)
  ui.text("Pad", x + 136, top, colors.dim)
  for row, control in ipairs(listControls()) do
    ui.text(control[1], x + 12, top - row * ui.LINE)
    ui.text(control[2], x + 76, top - row * ui.LINE, colors.gold)
    ui.text(control[3], x + 136, top - row * ui.LINE, colors.sky)
  end
  fill(colors.groove)
  rect(x + 197, y + 40, 1, H - 76)
  for row, tip in ipairs(TIPS) do
    sprite(art.frame(tip[1]), x + 211, top + 19 - row * 19)
    ui.text(tip[2], x + 225, top + 13 - row * 19)
  end
  ui.rule(x + 10, y + 34, W - 20)
  ui.centred("Tap an item to use it, the map to enlarge it, or Look to ask about things.", x + W // 2, y + 17)
  ui.centred("Nothing moves until you do. The game saves itself, and death is final.", x + W // 2, y + 5, colors.paper)
end

return help
