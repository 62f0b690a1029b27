-- The Last Ember, a roguelike. This file holds the engine's callbacks, which are the game's only globals.
--
-- monsters, traps, items, depths   plain data
-- levels/, rules/                  the game itself; they draw nothing
-- views/, screens/                 what is shown and heard, and what the controls do
-- controls, options                the actions and their buttons, and what the player has chosen
-- session, wizard                  the game in progress, and tools for the console

local art = require "views.art"
local controls = require "controls"
local monsters = require "monsters"
local options = require "options"
local quality = require "rules.quality"
local session = require "session"
local stack = require "screens.stack"
local traps = require "traps"
local ui = require "views.ui"

---Loads whatever is worked out from the data files, and stops at once if an entry is wrong.
local function prepare()
  art.load()
  controls.bind()
  local problems = quality.ofMonsters(monsters, art.has)
  for _, problem in ipairs(quality.ofTraps(traps, art.hasSmall)) do
    table.insert(problems, problem)
  end
  if #problems > 0 then
    error(table.concat(problems, "\n"), 0)
  end
end

function setup()
  prepare()
  options.load()
  stack.reset("title")
end

function draw()
  ui.beginFrame()
  stack.update()
  stack.draw()
end

function reloaded()
  prepare()
end

---@param focused boolean
function focusChanged(focused)
  if not focused then
    session.save()
  end
end

function willClose()
  session.save()
end
