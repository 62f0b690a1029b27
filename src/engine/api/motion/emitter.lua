-- Particle emitters. Each has its own random stream, so an effect never disturbs the game's random numbers.

local check, host = ...

-- stylua: ignore
local OPTIONS = {
  "seed", "x", "y", "area", "rate", "life", "speed", "angle", "spin", "gravity", "drag", "size", "color", "sprite",
  "shape", "max",
}
local MAX_PARTICLES = 100000
-- A rate of 10 must give its particle after six sixtieths of a second, however they were rounded.
local SLACK = 1e-7

local Source = {}

---@param source table
---@param name string
---@return number least, number spread
local function range(source, name)
  local value = source[name]
  if type(value) == "number" then
    return check.number("emitter: " .. name, value), 0
  end
  local least, most = check.numbers("emitter: " .. name, value, 2, "a number or { least, most }")
  return least, most - least
end

---@param source table
---@param count number
---@param x number
---@param y number
local function spawn(source, count, x, y)
  local particles, stream = source._particles, source._stream
  local life, lifeSpread = range(source, "life")
  local speed, speedSpread = range(source, "speed")
  local angle, angleSpread = range(source, "angle")
  local spin, spinSpread = range(source, "spin")
  local width, height = check.numbers("emitter: area", source.area, 2, "{ w, h }")
  local room = check.integer("emitter: max", source.max, 0, MAX_PARTICLES) - #particles
  for _ = 1, math.min(count, room) do
    local heading, pace = math.rad(angle + angleSpread * stream:random()), speed + speedSpread * stream:random()
    particles[#particles + 1] = {
      x = x + width * (stream:random() - 0.5),
      y = y + height * (stream:random() - 0.5),
      dx = pace * math.cos(heading),
      dy = pace * math.sin(heading),
      spin = spin + spinSpread * stream:random(),
      life = math.max(life + lifeSpread * stream:random(), SLACK),
      age = 0,
    }
  end
  source.count = #particles
end

---The values that `size` or `color` passes through, each as a list of numbers.
---@param value any
---@param what string
---@param unpack fun(what: string, stop: any): number[]
---@return number[][]
local function stops(value, what, unpack)
  local list = {}
  for index, stop in ipairs(type(value) == "table" and value or { value }) do
    list[index] = unpack(what, stop)
  end
  if #list == 0 then
    check.fail(what, "one value or a list of them", value)
  end
  -- The last stop is doubled so that there is always a next one to mix towards.
  list[#list + 1] = list[#list]
  return list
end

---@param what string
---@param stop any
---@return number[]
local function sizeStop(what, stop)
  return { check.number(what, stop, 0) }
end

---@param what string
---@param stop any
---@return number[]
local function colorStop(what, stop)
  if not host.isColor(stop) then
    check.fail(what, "a color or a list of them", stop)
  end
  return { stop.r, stop.g, stop.b, stop.a }
end

---The two stops around a part of a life, and how far it is from the first to the second.
---@param list number[][]
---@param part number
---@return number[], number[], number
local function around(list, part)
  local place = part * (#list - 2)
  local before = math.floor(place)
  return list[before + 1], list[before + 2], place - before
end

---@param n integer
---@param x? number
---@param y? number
function Source:burst(n, x, y)
  n = check.number("emitter:burst: n", n, 0)
  spawn(self, n, check.number("emitter: x", x or self.x), check.number("emitter: y", y or self.y))
end

---@param dt? number
function Source:update(dt)
  dt = check.number("emitter:update: dt", dt or host.deltaTime, 0)
  if not host.isVec2(self.gravity) then
    check.fail("emitter: gravity", "a vec2", self.gravity)
  end
  local pullX, pullY = self.gravity.x * dt, self.gravity.y * dt
  local kept = math.exp(-check.number("emitter: drag", self.drag, 0) * dt)
  local particles, alive = self._particles, 0
  for index = 1, #particles do
    local particle = particles[index]
    particles[index] = nil
    particle.age = particle.age + dt
    if particle.age + SLACK < particle.life then
      particle.dx, particle.dy = particle.dx * kept + pullX, particle.dy * kept + pullY
      particle.x, particle.y = particle.x + particle.dx * dt, particle.y + particle.dy * dt
      alive = alive + 1
      particles[alive] = particle
    end
  end
  self.count = alive

  local due = math.min(self._due + check.number("emitter: rate", self.rate, 0) * dt, MAX_PARTICLES)
  local whole = math.floor(due + SLACK)
  self._due = due - whole
  if whole > 0 then
    self:burst(whole)
  end
end

---@param source table
---@param sizes number[][]
---@param colors number[][]
local function drawParticles(source, sizes, colors)
  local picture, isSquare = source.sprite, source.shape == "square"
  local paint = picture and tint or fill
  for _, particle in ipairs(source._particles) do
    local part = particle.age / particle.life
    local a, b, t = around(colors, part)
    paint(a[1] + (b[1] - a[1]) * t, a[2] + (b[2] - a[2]) * t, a[3] + (b[3] - a[3]) * t, a[4] + (b[4] - a[4]) * t)
    a, b, t = around(sizes, part)
    local x, y, size = particle.x, particle.y, a[1] + (b[1] - a[1]) * t
    local turns = particle.spin ~= 0
    if turns then
      pushMatrix()
      translate(x, y)
      rotate(particle.spin * particle.age)
      x, y = 0, 0
    end
    if picture then
      sprite(picture, x, y, size)
    elseif isSquare then
      rect(x, y, size, size)
    else
      ellipse(x, y, size)
    end
    if turns then
      popMatrix()
    end
  end
end

---@param source table
---@return number[][] sizes, number[][] colors
local function looks(source)
  if source.shape ~= "circle" and source.shape ~= "square" then
    check.fail("emitter: shape", '"circle" or "square"', source.shape)
  end
  return stops(source.size, "emitter: size", sizeStop), stops(source.color, "emitter: color", colorStop)
end

function Source:draw()
  if self._particles[1] then
    local sizes, colors = looks(self)
    pushStyle()
    noStroke()
    rectMode(CENTER)
    ellipseMode(CENTER)
    spriteMode(CENTER)
    drawParticles(self, sizes, colors)
    popStyle()
  end
end

function Source:clear()
  self._particles, self._due, self.count = {}, 0, 0
end

check.methods("emitter", Source)

---@return table
local function defaults()
  return {
    x = 0,
    y = 0,
    area = { 0, 0 },
    rate = 0,
    life = 1,
    speed = { 50, 100 },
    angle = { 0, 360 },
    spin = 0,
    gravity = vec2(0, 0),
    drag = 0,
    size = 4,
    color = color(255, 255, 255),
    shape = "circle",
    max = 1000,
  }
end

---@param options? EmitterOptions
---@return Emitter
return function(options)
  local source = setmetatable(check.options("emitter", options, OPTIONS), Source)
  for name, default in pairs(defaults()) do
    source[name] = source[name] or default
  end
  source._stream = randomStream(check.integer("emitter: seed", source.seed or 1, math.mininteger, math.maxinteger))
  -- Doing nothing in each way checks every option now, on the line that gave it.
  source:clear()
  source:burst(0)
  source:update(0)
  looks(source)
  return source
end
