local BLACK, GREY = color(0, 0, 0), color(220, 220, 220)

local function boids()
  return require("sky").boids
end

local function center()
  local sum = vec2()
  for _, boid in ipairs(boids()) do
    sum = sum + vec2(boid.x, boid.y)
  end
  return sum / #boids()
end

_:describe("The game", function()
  _:before(function()
    play.start { seed = 1 }
  end)

  _:test("starts with 20 boids, which circle the mouse", function()
    _:expect(#boids()).is(20)
    play.mouse(300, 100)
    local sum = vec2()
    for _ = 1, 600 do
      play.step(1)
      sum = sum + center()
    end
    _:expect((sum / 600):dist(vec2(300, 100))).below(20)
  end)

  _:test("draws a still boid pointing up, and a flying one along its velocity", function()
    local settings = require("sky").settings
    settings.count, settings.pull = 1, 0
    local boid = boids()[1]
    boid.x, boid.y = 100, 100
    play.step(1)
    _:expect(play.pixel(104, 92), "the wide tail").is(BLACK)
    _:expect(play.pixel(104, 108), "beside the nose").is(GREY)

    boid.x, boid.vx = 105, -5
    play.step(1)
    _:expect(play.pixel(109, 104), "the wide tail").is(BLACK)
    _:expect(play.pixel(93, 104), "beside the nose").is(GREY)
  end)

  _:test("flies 1,000 boids", function()
    require("sky").settings.count = 1000
    play.mouse(200, 200)
    play.step(60)
    _:expect(#boids()).is(1000)
    _:expect(center():dist(vec2(200, 200))).below(50)
  end)

  _:test("starts a new flock on a click", function()
    local first = boids()[1]
    play.click(200, 200)
    _:expect(#boids()).is(20)
    _:expect(boids()).hasnt(first)
  end)
end)
