-- Input, sound and drawing. Sconce calls setup() once, and then draw() 60 times a second.

local world = require "world"

local ZOOM = 3

local flame = animation(spritesheet(asset.hero, 16, 16), {
  fps = 8,
  tags = { stand = { from = 1, to = 2 }, run = { from = 3, to = 4 } },
})

local sparks = emitter {
  life = { 0.3, 0.8 },
  speed = { 20, 70 },
  gravity = vec2(0, -80),
  shape = "square",
  size = { 2, 1 },
  color = { color(255, 246, 200), color(255, 110, 40) },
}

input.bind("runLeft", "left", "a", "pad_left", "stick_left")
input.bind("runRight", "right", "d", "pad_right", "stick_right")
input.bind("jump", "space", "up", "w", "pad_a")
input.bind("restart", "r", "pad_start")

function setup()
  world.start()
end

-- Sconce calls this when a saved file has been applied to the running game.
function reloaded()
  world.build()
end

local function update()
  if input.pressed("restart") then
    world.start()
  end
  local run, hero = input.axis("runLeft", "runRight"), world.hero
  if world.update(run, input.pressed("jump")) then
    sparks:burst(24, hero.x + hero.w / 2, hero.y + hero.h)
    sound(world.isWon() and SOUND_POWERUP or SOUND_PICKUP, 7, 0.5)
  end
  flame:play(run == 0 and "stand" or "run")
  flame:update()
  sparks:update()
end

---@param x number
---@param y number
local function drawGlow(x, y)
  blendMode(ADDITIVE)
  fill(255, 130, 40, 16)
  for ring = 1, 3 do
    ellipse(x, y, ring * 24 + 2 * math.sin(6 * ElapsedTime + x))
  end
  blendMode(NORMAL)
end

local function drawWorld()
  pushMatrix()
  scale(ZOOM)
  world.map:draw()
  for _, sconce in ipairs(world.sconces) do
    if sconce.lit then
      drawGlow(world.map:cellCenter(sconce.x, sconce.y))
    end
  end
  local hero = world.hero
  local x, y = hero.x + hero.w / 2, hero.y + 8
  drawGlow(x, y)
  flame:draw(x, y, 16 * hero.facing, 16)
  sparks:draw()
  popMatrix()
end

---@param words string
---@param y number
---@param size number
local function drawSign(words, y, size)
  font("sans-bold")
  fontSize(size)
  local w, h = textSize(words)
  fill(26, 22, 48, 235)
  rect((WIDTH - w) / 2 - 16, y - h / 2 - 6, w + 32, h + 12)
  fill(255, 226, 150)
  text(words, WIDTH / 2, y)
end

function draw()
  update()
  background(26, 22, 48)
  drawWorld()
  drawSign(("Sconces lit: %d of %d"):format(world.litCount(), #world.sconces), HEIGHT - 24, 18)
  drawSign("Arrows run. Space jumps. R starts again.", 20, 14)
  if world.isWon() then
    drawSign("The hall is bright again!", HEIGHT / 2, 36)
  end
end
