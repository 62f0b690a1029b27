-- Plays by touch: nothing here sends any input but `play.click`.

local bot = require "spec.support.bot"

local BUTTONS = { Wait = 50, Torch = 81, Look = 112, Pack = 143, Menu = 174 }
local ARROWS = { up = { 0, 1 }, right = { 1, 0 }, down = { 0, -1 }, left = { -1, 0 } }
local MOST_TAPS = 6000

local finger = {}

function finger.button(label)
  play.click(457, BUTTONS[label])
end

function finger.belt(slot)
  play.click(287 + 29 * slot, 18)
end

-- Taps so many cells from the lamplighter, whom the camera keeps in the middle, and lets the first step be taken.
function finger.cell(dx, dy)
  play.click(240 + 16 * dx, 135 + 16 * dy)
  play.step(1)
end

-- The rows of each screen's menu, from the top.
for screen, menu in pairs {
  title = { top = 150, row = 26 },
  pause = { top = 197, row = 26 },
  options = { top = 185, row = 26 },
  bindings = { top = 204, row = 18 },
  inventory = { top = 208, row = 26 },
  store = { top = 219, row = 22 },
} do
  finger[screen] = function(row)
    play.click(270, menu.top - (row - 0.5) * menu.row)
  end
end

-- Taps clear of every window.
function finger.outside()
  play.click(10, 135)
end

-- Has the bot play the game that is running to its end, with a tap for each key that it would press.
function finger.playOut()
  local run, stack, chooseKey, ware = require("session").run, require "screens.stack", bot.new(true), 1
  for _ = 1, MOST_TAPS do
    local screen = stack.top()
    local key = chooseKey(run, screen)
    if screen == "store" and key ~= "escape" then
      ware = key == "down" and ware % #require "items" + 1 or ware
      finger.store(ware)
    elseif screen ~= "playing" then
      ware = 1
      finger.outside()
    elseif ARROWS[key] then
      finger.cell(table.unpack(ARROWS[key]))
    elseif tonumber(key) then
      finger.belt(tonumber(key))
    else
      finger.button(key == "t" and "Torch" or "Wait")
    end
    if run.outcome then
      return run
    end
    -- The camera catches up.
    play.step(12)
  end
  error(("the finger is stuck on depth %d of dungeon %d"):format(run.depth, run.seed))
end

return finger
