-- The volumes, and the way to the controls.

local Menu = require "screens.menu"
local controls = require "controls"
local options = require "options"
local sounds = require "views.sounds"
local stack = require "screens.stack"
local ui = require "views.ui"

local colors = ui.colors
local W, H = 260, 172
---Where a slider starts in its row, and the width of each of its steps.
local SLIDER_X, STEP = 62, 14

---@type { label: string, group?: string, run?: fun() }[]
local ROWS = {
  { label = "Music", group = "music" },
  { label = "Effects", group = "effects" },
  { label = "Default volumes", run = options.resetVolumes },
  {
    label = "Controls",
    run = function()
      stack.open("bindings")
    end,
  },
  { label = "Back", run = stack.close },
}

local screen = {}

---@type Menu
local menu
---The slider that the mouse or a finger has hold of.
---@type integer?
local dragged

function screen.enter()
  local x, y = ui.middle(W, H)
  menu, dragged = Menu(#ROWS, x + 10, y + H - 36, W - 20, ui.ROW), nil
end

---@param group string
---@param volume integer
local function slide(group, volume)
  if options.setVolume(group, volume) and group == "effects" then
    sounds.play("gold")
  end
end

function screen.update()
  local chosen = not dragged and menu:update()
  local row, steps = ROWS[menu.selected], (input.mouse() - menu.x - SLIDER_X) / STEP
  -- A click on a slider's name only selects it.
  if row.group and input.pressed("mouse1") and menu:rowUnderMouse() and steps > -1 then
    dragged = menu.selected
  end
  if dragged then
    slide(row.group, math.floor(steps + 0.5))
    dragged = input.down("mouse1") and dragged or nil
  elseif chosen and row.run then
    row.run()
    sounds.play("choose")
  elseif input.pressed("cancel") or ui.clickedToClose(W, H) then
    stack.close()
  elseif row.group and (controls.steers("east") or controls.steers("west")) then
    slide(row.group, options.volumes[row.group] + (controls.steers("east") and 1 or -1))
  end
end

---@param group string
---@param y integer Of the bottom of its row.
---@param ink color
local function drawSlider(group, y, ink)
  local volume, x = options.volumes[group], menu.x + SLIDER_X
  ui.bar(x, y + 11, STEP * options.LOUDEST, 4, volume / options.LOUDEST, colors.flame)
  ui.box(x + volume * STEP - 4, y + 5, 8, 16, colors.ink)
  ui.box(x + volume * STEP - 3, y + 6, 6, 14, ink)
  ui.right(volume > 0 and volume * 100 // options.LOUDEST .. "%" or "off", menu.x + menu.width - 5, y + 7, ink)
end

function screen.draw()
  if stack.top() ~= "options" then
    return
  end
  ui.window(W, H, "Options", "Left, right or drag: volume    Esc: close")
  menu:drawHighlight()
  for index, row in ipairs(ROWS) do
    local y, ink = menu:bottomOf(index), index == menu.selected and colors.gold or colors.plain
    ui.text(row.label, menu.x + 6, y + 7, ink)
    if row.group then
      drawSlider(row.group, y, ink)
    end
  end
end

return screen
