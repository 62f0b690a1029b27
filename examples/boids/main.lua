-- Boids: a flock that follows the mouse. After Kevin Galligan's post on live-coding Boids in Common Lisp.

local sky = require "sky"
local view = require "view"

function setup()
  sky.start()
end

function draw()
  if input.pressed("mouse1") then
    sky.scatter()
  end
  local x, y = input.mouse()
  sky.update(x, y)
  view.draw(sky.boids, x, y)
end
