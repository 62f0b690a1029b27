-- The menu in the middle of a game.

local Menu = require "screens.menu"
local session = require "session"
local sounds = require "views.sounds"
local stack = require "screens.stack"
local ui = require "views.ui"

local W, H = 170, 198

local pause = {}

local menu, world

---@param name string
---@return fun()
local function switchTo(name)
  return function()
    stack.close()
    stack.open(name, world)
  end
end

local function quit()
  session.save()
  stack.reset("title")
end

local function showOptions()
  stack.open("options")
end

local CHOICES = {
  { label = "Resume", run = stack.close },
  { label = "Inventory", run = switchTo("inventory") },
  { label = "Map", run = switchTo("map") },
  { label = "How to play", run = switchTo("help") },
  { label = "Options", run = showOptions },
  { label = "Save and quit", run = quit },
}

---@param shown World
function pause.enter(shown)
  local x, y = ui.middle(W, H)
  menu, world = Menu(#CHOICES, x + 10, y + H - 37, W - 20, ui.ROW), shown
  session.save()
end

function pause.update()
  local chosen = menu:update()
  if chosen then
    CHOICES[chosen].run()
    sounds.play("choose")
  elseif input.pressed("cancel") or ui.clickedToClose(W, H) then
    stack.close()
  end
end

function pause.draw()
  if stack.top() == "pause" then
    ui.window(W, H, "Paused", "Dungeon " .. session.run.seed)
    menu:drawLabels(CHOICES)
  end
end

return pause
