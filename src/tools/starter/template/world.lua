-- The rules: a flame runs and jumps through a tile map, lighting sconces. Nothing here draws or reads the keyboard.

local level = require "level"

-- In pixels and seconds. Change one while the game runs, and save.
local RUN_SPEED = 100
local JUMP_SPEED = 320
local GRAVITY = 900

-- The cells of tiles.png.
local STONE, MOSS, PLANK, WALL, WINDOW, UNLIT, LIT, FLICKER = 1, 2, 3, 4, 5, 6, 7, 8
local TILES = { ["#"] = STONE, ["-"] = PLANK, o = WINDOW }

---@class World
---@field map Tilemap
---@field hero { x: number, y: number, w: number, h: number, vy: number, facing: integer, onGround: boolean }
---@field sconces { x: integer, y: integer, lit: boolean }[] Their places are in cells.
local world = {}

---Makes the map from level.lua. Sconces that were lit stay lit.
---@return number x, number y Where the hero starts.
function world.build()
  local previous = world.map and world.map:layer("front")
  local map = tilemap(#level[1], #level, spritesheet(asset.tiles, 16, 16))
  map:fill(WALL)
  map:setSolid(STONE)
  map:setSolid(MOSS)
  map:setSolid(PLANK, "top")
  map:animate(LIT, { LIT, FLICKER }, 0.15)
  world.map, world.sconces = map, {}

  local front, startX, startY = map:addLayer("front"), map:cellCenter(2, 2)
  for row, letters in ipairs(level) do
    for x = 1, #letters do
      local letter, y = letters:sub(x, x), #level + 1 - row
      local isSurface = letter == "#" and row > 1 and level[row - 1]:sub(x, x) ~= "#"
      front:set(x, y, isSurface and MOSS or TILES[letter] or 0)
      if letter == "s" then
        local lit = previous ~= nil and previous:get(x, y) == LIT
        front:set(x, y, lit and LIT or UNLIT)
        table.insert(world.sconces, { x = x, y = y, lit = lit })
      elseif letter == "@" then
        startX, startY = map:cellCenter(x, y)
      end
    end
  end
  return startX, startY
end

function world.start()
  world.map = nil
  local x, y = world.build()
  world.hero = { x = x - 5, y = y - 8, w = 10, h = 12, vy = 0, facing = 1, onGround = true }
end

---@return integer
function world.litCount()
  local count = 0
  for _, sconce in ipairs(world.sconces) do
    count = count + (sconce.lit and 1 or 0)
  end
  return count
end

---@return boolean
function world.isWon()
  return world.litCount() == #world.sconces
end

---Moves the hero on by one frame.
---@param run number From -1 (left) to 1 (right).
---@param jump boolean
---@return boolean lit Whether the hero has just lit a sconce.
function world.update(run, jump)
  local hero, map = world.hero, world.map
  if run ~= 0 then
    hero.facing = run > 0 and 1 or -1
  end
  hero.vy = (jump and hero.onGround and JUMP_SPEED or hero.vy) - GRAVITY * DeltaTime

  local x, y, _, bumped = map:move(hero.x, hero.y, hero.w, hero.h, run * RUN_SPEED * DeltaTime, hero.vy * DeltaTime)
  hero.x, hero.y, hero.onGround = x, y, bumped and hero.vy < 0
  if bumped then
    hero.vy = 0
  end

  local cellX, cellY = map:cellAt(hero.x + hero.w / 2, hero.y + hero.h / 2)
  for _, sconce in ipairs(world.sconces) do
    if not sconce.lit and sconce.x == cellX and sconce.y == cellY then
      sconce.lit = true
      map:layer("front"):set(cellX, cellY, LIT)
      return true
    end
  end
  return false
end

return world
