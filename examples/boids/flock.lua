-- How a flock moves: separation, cohesion, alignment, and a pull towards a target.
-- Comparing every boid with every other would take a million steps a frame for 1,000 boids. Instead, cohesion and
-- alignment work from totals over the whole flock, and separation looks only in nearby squares of a grid.

local flock = {}

local PERSONAL_SPACE = 10
local TOP_SPEED = 10

-- A square's key is `column * COLUMN + row`.
local COLUMN = 1000003
-- A square itself, and the eight around it.
local NEARBY = { 0, -1, 1, -COLUMN - 1, -COLUMN, -COLUMN + 1, COLUMN - 1, COLUMN, COLUMN + 1 }

---@class boids.Boid
---@field x number
---@field y number
---@field vx number
---@field vy number

---@class boids.Weights
---@field separation number
---@field cohesion number
---@field alignment number
---@field pull number

---Adds still boids at random places, or removes the newest, until there are `count`.
---@param boids boids.Boid[]
---@param count integer
---@param width number
---@param height number
function flock.resize(boids, count, width, height)
  while #boids > count do
    table.remove(boids)
  end
  while #boids < count do
    table.insert(boids, { x = math.random() * width, y = math.random() * height, vx = 0, vy = 0 })
  end
end

---Steers each boid towards the centre of the others and towards their mean velocity.
---@param boids boids.Boid[]
---@param weights boids.Weights
local function cohereAndAlign(boids, weights)
  local others = #boids - 1
  if others < 1 then
    return
  end
  local x, y, vx, vy = 0, 0, 0, 0
  for _, boid in ipairs(boids) do
    x, y, vx, vy = x + boid.x, y + boid.y, vx + boid.vx, vy + boid.vy
  end
  local cohesion, alignment = weights.cohesion, weights.alignment
  for _, boid in ipairs(boids) do
    boid.vx = boid.vx + cohesion * ((x - boid.x) / others - boid.x) + alignment * ((vx - boid.vx) / others - boid.vx)
    boid.vy = boid.vy + cohesion * ((y - boid.y) / others - boid.y) + alignment * ((vy - boid.vy) / others - boid.vy)
  end
end

---Pushes apart each pair that is too near. A boid joins the grid after it has met those already there, so a pair is
---met once. A square is a linked list, which spares the garbage collector a table for each square in each frame.
---@param boids boids.Boid[]
---@param weight number
local function separate(boids, weight)
  local newestIn, previous = {}, {}
  for i, boid in ipairs(boids) do
    local x, y = boid.x, boid.y
    local square = math.floor(x / PERSONAL_SPACE) * COLUMN + math.floor(y / PERSONAL_SPACE)
    for side = 1, #NEARBY do
      local neighbour = newestIn[square + NEARBY[side]]
      while neighbour do
        local other = boids[neighbour]
        local dx, dy = x - other.x, y - other.y
        if dx * dx + dy * dy < PERSONAL_SPACE * PERSONAL_SPACE then
          boid.vx, boid.vy = boid.vx + weight * dx, boid.vy + weight * dy
          other.vx, other.vy = other.vx - weight * dx, other.vy - weight * dy
        end
        neighbour = previous[neighbour]
      end
    end
    previous[i], newestIn[square] = newestIn[square] or false, i
  end
end

---@param boid boids.Boid
---@param x number
---@param y number
---@param strength number
local function pull(boid, x, y, strength)
  local dx, dy = x - boid.x, y - boid.y
  local distance = math.sqrt(dx * dx + dy * dy)
  if distance > 0 then
    boid.vx, boid.vy = boid.vx + strength * dx / distance, boid.vy + strength * dy / distance
  end
end

---@param boid boids.Boid
local function limitSpeed(boid)
  local speed = math.sqrt(boid.vx * boid.vx + boid.vy * boid.vy)
  if speed > TOP_SPEED then
    boid.vx, boid.vy = boid.vx * TOP_SPEED / speed, boid.vy * TOP_SPEED / speed
  end
end

---Moves the flock on by one frame.
---@param boids boids.Boid[]
---@param weights boids.Weights
---@param targetX number
---@param targetY number
function flock.step(boids, weights, targetX, targetY)
  for _, boid in ipairs(boids) do
    boid.x, boid.y = boid.x + boid.vx, boid.y + boid.vy
  end
  -- Alignment reads velocities, so it comes before the rules that change them.
  cohereAndAlign(boids, weights)
  separate(boids, weights.separation)
  for _, boid in ipairs(boids) do
    pull(boid, targetX, targetY, weights.pull)
    limitSpeed(boid)
  end
end

return flock
