-- Steers particles with vector arithmetic: Sconce's `vec2`, or in another Lua the usual table class.

local function tableClass()
  local Vector = {}
  Vector.__index = Vector
  local function new(x, y)
    return setmetatable({ x = x, y = y }, Vector)
  end
  function Vector.__add(a, b)
    return new(a.x + b.x, a.y + b.y)
  end
  function Vector.__sub(a, b)
    return new(a.x - b.x, a.y - b.y)
  end
  function Vector.__mul(a, factor)
    return new(a.x * factor, a.y * factor)
  end
  function Vector:len()
    return math.sqrt(self.x * self.x + self.y * self.y)
  end
  return new
end

local vector = rawget(_G, "vec2") or tableClass()

return function()
  local target, particles, total = vector(500.5, 300.5), {}, 0
  for i = 1, 100 do
    particles[i] = { position = vector(i + 0.5, -i + 0.5), velocity = vector(0.5, 0.5) }
  end
  for _ = 1, 200 do
    for _, particle in ipairs(particles) do
      local offset = target - particle.position
      particle.velocity = particle.velocity * 0.9 + offset * (1 / offset:len())
      particle.position = particle.position + particle.velocity
      total = total + particle.position.x + particle.position.y
    end
  end
  return total
end
