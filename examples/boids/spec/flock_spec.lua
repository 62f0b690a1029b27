local flock = require "flock"

local WEIGHTS = { separation = 1, cohesion = 1 / 200, alignment = 1 / 8, pull = 0.1 }

local function only(rule)
  local weights = { separation = 0, cohesion = 0, alignment = 0, pull = 0 }
  weights[rule] = WEIGHTS[rule]
  return weights
end

local function boid(x, y, vx, vy)
  return { x = x, y = y, vx = vx or 0, vy = vy or 0 }
end

-- The rules as they are usually written, with every boid looking at every other.
local function plainVelocities(boids, target)
  local velocities = {}
  for i, me in ipairs(boids) do
    local place, velocity = vec2(me.x + me.vx, me.y + me.vy), vec2(me.vx, me.vy)
    local away, center, heading = vec2(), vec2(), vec2()
    for _, other in ipairs(boids) do
      if other ~= me then
        local otherPlace = vec2(other.x + other.vx, other.y + other.vy)
        away = place:dist(otherPlace) < 10 and away + place - otherPlace or away
        center, heading = center + otherPlace / (#boids - 1), heading + vec2(other.vx, other.vy) / (#boids - 1)
      end
    end
    velocity = velocity + away + (center - place) / 200 + (heading - velocity) / 8 + (target - place):normalize() * 0.1
    velocities[i] = velocity:len() > 10 and velocity:normalize() * 10 or velocity
  end
  return velocities
end

_:describe("A flock", function()
  _:test("moves by its velocity before it steers", function()
    local boids = { boid(0, 0, 3, 4) }
    flock.step(boids, only("pull"), 3, 100)
    _:expect(boids).equals { boid(3, 4, 3, 4.1) }
  end)

  _:test("separates boids nearer than 10, and no others", function()
    local boids = { boid(0, 0), boid(3, -4), boid(-10, 0) }
    flock.step(boids, only("separation"), 0, 0)
    _:expect(boids).equals { boid(0, 0, -3, 4), boid(3, -4, 3, -4), boid(-10, 0) }
  end)

  _:test("coheres by 1/200 of the way to the centre of the others", function()
    local boids = { boid(0, 0), boid(100, 400), boid(300, 400) }
    flock.step(boids, only("cohesion"), 0, 0)
    _:expect(boids[1]).equals(boid(0, 0, 1, 2))
  end)

  _:test("aligns by 1/8 of the difference from the others' mean velocity", function()
    local boids = { boid(0, 0, 2, 0), boid(50, 0, 6, 0), boid(99, 0, 6, 8) }
    flock.step(boids, only("alignment"), 0, 0)
    _:expect(boids[1]).equals(boid(2, 0, 2.5, 0.5))
  end)

  _:test("flies no faster than 10", function()
    local boids = { boid(0, 0, 30, 40) }
    flock.step(boids, only("alignment"), 0, 0)
    _:expect(boids).equals { boid(30, 40, 6, 8) }
  end)

  _:test("of one boid feels only the pull, and none when it is on the target", function()
    local boids = { boid(5, 5) }
    flock.step(boids, WEIGHTS, 5, 5)
    _:expect(boids).equals { boid(5, 5) }
    flock.step(boids, WEIGHTS, 5, 50)
    _:expect(boids).equals { boid(5, 5, 0, 0.1) }
  end)

  _:test("steers just as if every boid looked at every other", function()
    local boids, worst = {}, 0
    flock.resize(boids, 80, 60, 60)
    for _ = 1, 20 do
      -- The target draws the flock across the axes, where the grid's keys change sign.
      local expected = plainVelocities(boids, vec2(-50, -50))
      flock.step(boids, WEIGHTS, -50, -50)
      for i, each in ipairs(boids) do
        worst = math.max(worst, expected[i]:dist(vec2(each.vx, each.vy)))
      end
    end
    _:expect(worst).below(1e-9)
  end)

  _:test("keeps its oldest boids when it is resized", function()
    local first = boid(1, 2)
    local boids = { first }
    flock.resize(boids, 1000, 400, 400)
    _:expect(#boids).is(1000)
    flock.resize(boids, 1, 400, 400)
    _:expect(#boids).is(1)
    _:expect(boids[1]).is(first)
  end)
end)
