-- Tic-tac-toe against a computer that never loses at full depth.

local controls = require "controls"
local session = require "session"
local view = require "view"

function setup()
  session.newGame()
end

function draw()
  controls.update()
  session.update(DeltaTime)
  view.draw()
end
