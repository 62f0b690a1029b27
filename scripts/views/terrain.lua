-- The walls and floors, as a tile map that fills in as cells are discovered.

local art = require "views.art"

-- A wall's tile is 1 plus the sum of 2^(i - 1) over its open neighbours i, so that walls always join up.
local NEIGHBOURS = { { 0, 1 }, { 1, 1 }, { 1, 0 }, { 1, -1 }, { 0, -1 }, { -1, -1 }, { -1, 0 }, { -1, 1 } }
local FLOORS, COBBLES = 6, 2
local SCENERY_ONE_IN, HANGING_ONE_IN = 9, 4

---@class Terrain
---@field level Level
---@field plan DepthEntry
---@field map Tilemap
---@overload fun(level: Level, plan: DepthEntry): Terrain
local Terrain = class()

---@param level Level
---@param plan DepthEntry
function Terrain:init(level, plan)
  self.level, self.plan = level, plan
  self.map = tilemap(level.width, level.height, spritesheet(asset.art[plan.tiles], art.CELL, art.CELL))
  self.map:addLayer("shade")
  self.map:addLayer("scenery")
end

---A number that looks random but depends only on the cell, so that scenery need not be saved.
---@param x integer
---@param y integer
---@param salt integer
---@return integer
local function scramble(x, y, salt)
  local n = (x * 73856093 ~ y * 19349663 ~ salt * 83492791) * 0x2545F4914F6CDD1D
  return (n ~ n >> 29) * 0x2545F4914F6CDD1D >> 40
end

---@param x integer
---@param y integer
---@param name string
function Terrain:setScenery(x, y, name)
  self.map:layer("scenery"):set(x, y, art.tile(name))
end

---@param x integer
---@param y integer
---@param choices string[]
---@param oneIn integer
function Terrain:decorate(x, y, choices, oneIn)
  if scramble(x, y, self.level.start.x) % oneIn == 0 and not self.level:thingAt(x, y) then
    self:setScenery(x, y, choices[scramble(x, y, 1) % #choices + 1])
  end
end

---@param x integer
---@param y integer
function Terrain:layWall(x, y)
  local tile = 1
  for i, offset in ipairs(NEIGHBOURS) do
    tile = tile + (self.level:isRock(x + offset[1], y + offset[2]) and 0 or 1 << (i - 1))
  end
  self.map:set(x, y, tile)
  if not self.level:isRock(x, y - 1) then
    self:decorate(x, y, self.plan.hangings, HANGING_ONE_IN)
  end
end

---@param x integer
---@param y integer
function Terrain:layFloor(x, y)
  local level, variety = self.level, scramble(x, y, 2)
  local tile = art.tile("cobbles1") + variety % COBBLES
  for _, room in ipairs(level.rooms) do
    tile = room:contains(x, y) and art.tile("floor1") + variety % FLOORS or tile
  end
  self.map:set(x, y, tile)
  self:decorate(x, y, self.plan.scenery, SCENERY_ONE_IN)
  if level:isRock(x, y + 1) then
    self.map:layer("shade"):set(x, y, art.tile("shade"))
  end
end

---@param x integer
---@param y integer
function Terrain:lay(x, y)
  if self.map:get(x, y) ~= 0 then
    return
  elseif self.level:isRock(x, y) then
    self:layWall(x, y)
  else
    self:layFloor(x, y)
  end
end

---Open floor brings its neighbours with it. They are still unlit, so the known world fades out and has no hard edge.
---@param cell GridCell
function Terrain:discover(cell)
  local thing = self.level:thingAt(cell.x, cell.y)
  self:lay(cell.x, cell.y)
  if not self.level:isRock(cell.x, cell.y) and not (thing and thing.kind == "door") then
    for _, offset in ipairs(NEIGHBOURS) do
      self:lay(cell.x + offset[1], cell.y + offset[2])
    end
  end
end

function Terrain:draw()
  self.map:draw()
end

return Terrain
