-- Hunt the Wumpus through a city. After Grand Theft Wumpus, in Conrad Barski's "Land of Lisp".

local controls = require "controls"
local map = require "map"
local panel = require "panel"
local session = require "session"

function setup()
  session.newGame()
end

function draw()
  controls.update()
  session.update(DeltaTime)
  map.draw()
  panel.draw()
end
