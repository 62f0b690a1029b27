-- Draws the flock.

local view = {}

local HALF_WIDTH = 5
local HALF_LENGTH = 10

---@param boid boids.Boid
local function drawBoid(boid)
  local speed = math.sqrt(boid.vx * boid.vx + boid.vy * boid.vy)
  local aheadX, aheadY = 0.0, 1.0
  if speed > 0 then
    aheadX, aheadY = boid.vx / speed, boid.vy / speed
  end
  local noseX, noseY = boid.x + aheadX * HALF_LENGTH, boid.y + aheadY * HALF_LENGTH
  local tailX, tailY = boid.x - aheadX * HALF_LENGTH, boid.y - aheadY * HALF_LENGTH
  local wingX, wingY = aheadY * HALF_WIDTH, -aheadX * HALF_WIDTH
  polygon(noseX, noseY, tailX + wingX, tailY + wingY, tailX - wingX, tailY - wingY)
end

---@param boids boids.Boid[]
---@param targetX number
---@param targetY number
function view.draw(boids, targetX, targetY)
  background(220)

  noFill()
  stroke(226, 88, 72)
  strokeWidth(2)
  ellipse(targetX, targetY, 14)

  noStroke()
  fill(0)
  for _, boid in ipairs(boids) do
    drawBoid(boid)
  end

  fill(220, 230)
  rect(0, 0, WIDTH, 28)
  fill(70)
  fontSize(12)
  text("Lead the flock with the mouse. Click to scatter it.", WIDTH / 2, 14)
end

return view
