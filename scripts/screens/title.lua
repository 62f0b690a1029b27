-- The title screen.

local Menu = require "screens.menu"
local Village = require "views.village"
local art = require "views.art"
local session = require "session"
local sounds = require "views.sounds"
local soundtrack = require "views.soundtrack"
local stack = require "screens.stack"
local ui = require "views.ui"

local ABANDON = "That would abandon the saved game. Choose it again if you are sure."
local MENU_HEIGHT = 132

local title = {}

local village, menu, choices
---@type string?
local problem

local function continue()
  problem = session.resume()
  if not problem then
    stack.reset("playing")
  end
end

local function newGame()
  if session.hasSave() and problem ~= ABANDON then
    problem = ABANDON
    return
  end
  session.start()
  stack.reset("playing")
end

---@param name string
---@return fun()
local function show(name)
  return function()
    stack.open(name)
  end
end

function title.enter()
  choices = {
    { label = "New game", run = newGame },
    { label = "High scores", run = show("scores") },
    { label = "How to play", run = show("help") },
    { label = "Options", run = show("options") },
    { label = "Quit", run = viewer.close },
  }
  if session.hasSave() then
    table.insert(choices, 1, { label = "Continue", run = continue })
  end
  village, problem = Village(false), nil
  menu = Menu(#choices, WIDTH // 2 - 70, HEIGHT // 2 + 15, 140, MENU_HEIGHT // #choices)
  soundtrack.play("village")
end

function title.update()
  local chosen = menu:update()
  if chosen then
    sounds.play("choose")
    choices[chosen].run()
  end
end

function title.draw()
  local x, y = WIDTH // 2, HEIGHT // 2
  village:draw()
  if stack.top() ~= "title" then
    return
  end
  art.halo(x, y + 62, 256, 60)
  ui.heading("THE LAST", x, y + 82, ui.colors.paper)
  sprite(asset.art.logo, x, y + 60)
  ui.centred("The beacon is dark, and the old lamplighter has not come back.", x, y + 18, ui.colors.plain)
  menu:drawLabels(choices)
  ui.centred(problem or "Keys, mouse, touch or gamepad", x, y - 127, problem and ui.colors.bad or ui.colors.faint)
end

return title
