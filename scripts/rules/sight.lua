-- What the lamplighter can see: the cells in line of sight that the torch or a sconce lights.

local hero = require "rules.hero"

local FURTHEST, SCONCE_RADIUS, EMBER_RADIUS = 11, 4.5, 5.5

---@class Sight
---@field cells GridCell[] Those in line of sight, however dark.
---@field light table<integer, number> From 0 to 1 for each of those cells, by index.

local sight = {}

---@param thing Thing
---@return boolean
local function isOpaque(thing)
  return thing.kind == "door" and not thing.used
end

---@param distanceSquared number
---@param radius number
---@return number
local function falloff(distanceSquared, radius)
  return distanceSquared > radius * radius and 0 or 1 - math.sqrt(distanceSquared) / (radius + 1)
end

---@param level Level
---@param x integer
---@param y integer
---@param radius number
local function shine(level, x, y, radius)
  local glow = level.glow --[[@as table<integer, number>]]
  for _, cell in ipairs(grid.fov(level:area(isOpaque), x, y, radius)) do
    local index = level:index(cell.x, cell.y)
    glow[index] = math.max(glow[index] or 0, falloff((cell.x - x) ^ 2 + (cell.y - y) ^ 2, radius))
  end
end

---The light of everything that burns by itself. It is worked out again only after `level.glow` is set to nil.
---@param level Level
---@return table<integer, number>
local function glowOf(level)
  if not level.glow then
    level.glow = {}
    for _, thing in ipairs(level.things) do
      if thing.kind == "sconce" and thing.used then
        shine(level, thing.x, thing.y - 1, SCONCE_RADIUS)
      elseif thing.kind == "ember" then
        shine(level, thing.x, thing.y, EMBER_RADIUS)
      end
    end
  end
  return level.glow
end

---Looks again, and remembers what is seen. Each call makes a new `run.sight`, so a view can tell when to redraw.
---@param run Run
function sight.update(run)
  local level, x, y = run.level, run.hero.x, run.hero.y
  local radius, glow, seen, width = hero.lightRadius(run.hero), glowOf(level), level.seen, level.width
  local cells, light = grid.fov(level:area(isOpaque), x, y, FURTHEST), {}
  for i = 1, #cells do
    local cell = cells[i]
    local index, dx, dy = (cell.y - 1) * width + cell.x, cell.x - x, cell.y - y
    local brightness = falloff(dx * dx + dy * dy, radius) * (run.hero.lit and 1 or 0.4) + (glow[index] or 0)
    light[index] = brightness < 1 and brightness or 1
    if brightness > 0 and not seen[index] then
      level:discover(cell.x, cell.y)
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
---@return boolean
function sight.sees(run, cell)
  return (run.sight.light[run.level:index(cell.x, cell.y)] or 0) > 0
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
