-- Island Wari, for two people or against the computer.

local art = require "art"
local controls = require "controls"
local session = require "session"
local view = require "view"

function setup()
  art.paint()
  session.newGame()
end

-- Painting again lets an edit to the theme or the art show at once.
function reloaded()
  art.paint()
end

function draw()
  controls.update()
  session.update(DeltaTime)
  view.draw()
end
