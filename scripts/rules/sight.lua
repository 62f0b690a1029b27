-- What the lamplighter can see: the cells in line of sight that the torch or a sconce lights.

local hero = require "rules.hero"

local FURTHEST, SCONCE_RADIUS, EMBER_RADIUS = 10, 4.5, 5.5
local DARK_SIGHT = 0.4
local OPAQUE = 1
local sqrt = math.sqrt

---@class Sight
---@field cells GridCell[] Those in line of sight, however dark.
---@field light table<integer, number> From 0 to 1 for each of those cells, by index.

local sight = {}

---What blocks sight, as a tile map that is never drawn: `grid` reads one far faster than it can call a function.
---@param level Level
---@return Tilemap
local function wallsOf(level)
  if not level.walls then
    local walls = tilemap(level.width, level.height, spritesheet(image(1, 1), 1, 1))
    walls:setSolid(OPAQUE)
    walls:fill(OPAQUE)
    for index, ground in ipairs(level.cells) do
      local thing = level.thingsByCell[index]
      if ground ~= "rock" and not (thing and thing.kind == "door" and not thing.used) then
        walls:set((index - 1) % level.width + 1, (index - 1) // level.width + 1, 0)
      end
    end
    level.walls = walls
  end
  return level.walls
end

---@param distanceSquared number
---@param radius number
---@return number
local function falloff(distanceSquared, radius)
  return distanceSquared > radius * radius and 0 or 1 - sqrt(distanceSquared) / (radius + 1)
end

---@param level Level
---@param x integer
---@param y integer
---@param radius number
local function shine(level, x, y, radius)
  local glow = level.glow --[[@as table<integer, number>]]
  for _, cell in ipairs(grid.fov(wallsOf(level), x, y, radius)) do
    local index = level:index(cell.x, cell.y)
    glow[index] = math.max(glow[index] or 0, falloff((cell.x - x) ^ 2 + (cell.y - y) ^ 2, radius))
  end
end

---@param level Level
---@param thing Thing
local function shineIfBurning(level, thing)
  if thing.kind == "sconce" and thing.used then
    shine(level, thing.x, thing.y - 1, SCONCE_RADIUS)
  elseif thing.kind == "ember" then
    shine(level, thing.x, thing.y, EMBER_RADIUS)
  end
end

---The light of everything that burns by itself.
---@param level Level
---@return table<integer, number>
local function glowOf(level)
  if not level.glow then
    level.glow = {}
    for _, thing in ipairs(level.things) do
      shineIfBurning(level, thing)
    end
  end
  return level.glow
end

---Lets light through a door that has been opened, or out of a sconce that has been lit.
---@param level Level
---@param changed Thing
function sight.relight(level, changed)
  if changed.kind == "door" then
    wallsOf(level):set(changed.x, changed.y, 0)
  end
  -- Light is only ever added, and only nearby. It goes in a new table, so that a view can tell.
  local before = glowOf(level)
  level.glow = {}
  for index, brightness in pairs(before) do
    level.glow[index] = brightness
  end
  for _, thing in ipairs(level.things) do
    if math.abs(thing.x - changed.x) <= EMBER_RADIUS and math.abs(thing.y - changed.y) <= EMBER_RADIUS then
      shineIfBurning(level, thing)
    end
  end
end

---Looks again, and remembers what is seen. Each call makes a new `run.sight`, so a view can tell when to redraw.
---@param run Run
function sight.update(run)
  local level, x, y = run.level, run.hero.x, run.hero.y
  local radius, strength = hero.lightRadius(run.hero), run.hero.lit and 1 or DARK_SIGHT
  local glow, seen, width, light = glowOf(level), level.seen, level.width, {}
  local cells = grid.fov(wallsOf(level), x, y, FURTHEST)
  for i = 1, #cells do
    local cellX, cellY = cells[i].x, cells[i].y
    local index, dx, dy = (cellY - 1) * width + cellX, cellX - x, cellY - y
    local brightness = falloff(dx * dx + dy * dy, radius) * strength + (glow[index] or 0)
    light[index] = brightness < 1 and brightness or 1
    if brightness > 0 and not seen[index] then
      level:discover(cellX, cellY)
    end
  end
  run.sight = { cells = cells, light = light }
end

---Whether nothing blocks the line between the lamplighter and a cell, so that each could see a light at the other.
---@param run Run
---@param cell GridCell
---@return boolean
function sight.hasLineTo(run, cell)
  return run.sight.light[run.level:index(cell.x, cell.y)] ~= nil
end

---@param run Run
---@param cell GridCell
---@return number light 0 if the cell is out of sight.
function sight.lightAt(run, cell)
  return run.sight.light[run.level:index(cell.x, cell.y)] or 0
end

---@param run Run
---@param cell GridCell
---@return boolean
function sight.sees(run, cell)
  return sight.lightAt(run, cell) > 0
end

---The monsters that can be seen for what they are.
---@param run Run
---@return Monster[]
function sight.threats(run)
  local threats = {}
  for _, monster in ipairs(run.level.monsters) do
    if monster.state ~= "hiding" and sight.sees(run, monster) then
      threats[#threats + 1] = monster
    end
  end
  return threats
end

---Remembers every floor cell and the walls around it.
---@param level Level
function sight.revealAll(level)
  for y = 2, level.height - 1 do
    for x = 2, level.width - 1 do
      if not level:isRock(x, y) then
        for j = y - 1, y + 1 do
          for i = x - 1, x + 1 do
            level:discover(i, j)
          end
        end
      end
    end
  end
end

return sight
