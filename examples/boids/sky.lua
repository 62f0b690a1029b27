-- The flock in flight, and the sliders that tune it.

local flock = require "flock"

local sky = {
  ---@type boids.Boid[]
  boids = {},
  settings = { count = 20, separation = 1, cohesion = 1 / 200, alignment = 1 / 8, pull = 0.1 },
}

---@param add function `parameter.number` or `parameter.integer`.
---@param name string
---@param min number
---@param max number
local function slider(add, name, min, max)
  local key = name:lower()
  add(name, min, max, sky.settings[key], function(value)
    sky.settings[key] = value
  end)
end

function sky.scatter()
  sky.boids = {}
  flock.resize(sky.boids, sky.settings.count, WIDTH, HEIGHT)
end

function sky.start()
  slider(parameter.integer, "Count", 1, 1000)
  slider(parameter.number, "Separation", 0, 2)
  slider(parameter.number, "Cohesion", 0, 0.02)
  slider(parameter.number, "Alignment", 0, 0.5)
  slider(parameter.number, "Pull", 0, 0.5)
  sky.scatter()
end

---@param targetX number
---@param targetY number
function sky.update(targetX, targetY)
  flock.resize(sky.boids, sky.settings.count, WIDTH, HEIGHT)
  flock.step(sky.boids, sky.settings, targetX, targetY)
end

return sky
