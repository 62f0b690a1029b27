-- The list of actions, where the player gives each a key or a button.

local Menu = require "screens.menu"
local controls = require "controls"
local labels = require "views.labels"
local options = require "options"
local sounds = require "views.sounds"
local stack = require "screens.stack"
local ui = require "views.ui"

local colors, ACTIONS = ui.colors, controls.ACTIONS
local W, H, ROW = 320, 234, 18
local KEYS_X, PAD_X = 90, 200
local HINT = "Enter, click or tap: change    Esc: close"
local WAITING_HINT = "Esc, Start, a click or a tap: leave it as it is"

local screen = {}

---@type Menu
local menu
local isWaiting = false
---What has just happened.
---@type string?
local news

function screen.enter()
  local x, y = ui.middle(W, H)
  menu, isWaiting, news = Menu(#ACTIONS + 1, x + 10, y + H - 48, W - 20, ROW), false, nil
end

---@param button string
local function take(button)
  local keeper, name = controls.keeperOf(button), labels.button(button)
  isWaiting = false
  if keeper == "belt" then
    news = name .. " is kept for using an item."
    sounds.play("refuse")
  elseif not keeper then
    local loser = controls.assign(ACTIONS[menu.selected].action, button)
    news = loser and ("%s was taken from '%s'."):format(name, loser)
    options.save()
    sounds.play("choose")
  end
end

function screen.update()
  if isWaiting then
    return
  end
  local before, chosen = menu.selected, menu:update()
  if ACTIONS[chosen] then
    isWaiting, news = true, nil
    input.catch(take)
  elseif chosen then
    options.resetControls()
    news = "The controls are as they were at first."
    sounds.play("choose")
  elseif input.pressed("cancel") or ui.clickedToClose(W, H) then
    stack.close()
  elseif menu.selected ~= before then
    news = nil
  end
end

function screen.draw()
  ui.window(W, H, "Controls", news or isWaiting and WAITING_HINT or HINT)
  ui.text("Keys", menu.x + KEYS_X, menu.top + 2, colors.dim)
  ui.text("Pad", menu.x + PAD_X, menu.top + 2, colors.dim)
  menu:drawHighlight()
  for row, entry in ipairs(ACTIONS) do
    local y = menu:bottomOf(row) + 3
    ui.text(entry.label, menu.x + 6, y, row == menu.selected and colors.bright or colors.plain)
    if isWaiting and row == menu.selected then
      ui.text("Press a key or a button...", menu.x + KEYS_X, y, colors.bright)
    else
      ui.text(labels.action(entry.action, "keys", 3), menu.x + KEYS_X, y, colors.gold)
      ui.text(labels.action(entry.action, "pad", 2), menu.x + PAD_X, y, colors.sky)
    end
  end
  local last = #ACTIONS + 1
  ui.text(
    "Default controls",
    menu.x + 6,
    menu:bottomOf(last) + 3,
    menu.selected == last and colors.bright or colors.paper
  )
end

return screen
