-- The rules of a level. What a tile or an object does comes from its class in Tiled. Nothing here draws: `update` gives
-- a list of what happened, for the view to show.

local Fox = require "fox"

local MUSHROOM_SPEED = 430
local STOMP_SPEED = 230
local WATER_LEVEL = 14

---@alias platformer.Event { kind: string, x: number, y: number }

---@class platformer.Beetle: platformer.Box
---@field dx number
---@field tile integer

---@class platformer.World
---@field map Tilemap
---@field fox platformer.Fox
---@field beetles platformer.Beetle[]
---@field lanterns MapObject[]
---@field checkpoint { x: number, y: number }
---@field embers integer
---@field allEmbers integer
---@field home boolean
---@field private events platformer.Event[]
local World = {}
World.__index = World

---@param a platformer.Box|MapObject
---@param b platformer.Box|MapObject
---@return boolean
local function overlap(a, b)
  return a.x < b.x + b.width and b.x < a.x + a.width and a.y < b.y + b.height and b.y < a.y + a.height
end

---@param map Tilemap
---@return platformer.World
function World.new(map)
  local start = assert(map:object("start"), "the level needs a point named start")
  local world = setmetatable({ map = map, embers = 0, allEmbers = 0, home = false, beetles = {}, events = {} }, World)
  world.checkpoint = { x = start.x, y = start.y }
  world.fox = Fox.new(start.x, start.y)
  world.lanterns = map:objects("lantern")
  for index, beetle in ipairs(map:objects("beetle")) do
    local dx = -beetle.properties.speed
    world.beetles[index] = { x = beetle.x + 2, y = beetle.y, width = 12, height = 8, dx = dx, tile = beetle.tile }
  end
  for y = 1, map.height do
    for x = 1, map.width do
      world.allEmbers = world.allEmbers + (world:itemAt(x, y) == "ember" and 1 or 0)
    end
  end
  return world
end

---The class of the tile in a cell of the items layer.
---@param x integer
---@param y integer
---@return string?
function World:itemAt(x, y)
  local info = self.map:tileInfo(self.map:layer("items"):get(x, y))
  return info and info.class
end

---@private
---@param kind string
---@param x? number Where it happened, if not at the fox's feet.
---@param y? number
function World:report(kind, x, y)
  table.insert(self.events, { kind = kind, x = x or self.fox.x + self.fox.width / 2, y = y or self.fox.y })
end

---@private
---@param kind string
function World:sendBack(kind)
  self:report(kind)
  self.fox = Fox.new(self.checkpoint.x, self.checkpoint.y)
end

---@private
function World:touchItems()
  local map, fox = self.map, self.fox
  local left, bottom = map:cellAt(fox.x, fox.y)
  local right, top = map:cellAt(fox.x + fox.width, fox.y + fox.height)
  for y = bottom, top do
    for x = left, right do
      local item, middleX, middleY = self:itemAt(x, y), map:cellCenter(x, y)
      -- Thorns and mushrooms fill only the lower half of their cells.
      local low = fox.y < middleY
      if item == "ember" then
        map:layer("items"):set(x, y, 0)
        self.embers = self.embers + 1
        self:report("ember", middleX, middleY)
      elseif item == "mushroom" and low and fox.dy <= 0 then
        fox:bounce(MUSHROOM_SPEED)
        self:report("bounce")
      elseif item == "thorns" and low then
        return self:sendBack("hurt")
      end
    end
  end
end

---Beetles turn round at walls, ledges and items. Landing on one squashes it.
---@private
---@param dt number
function World:updateBeetles(dt)
  local map = self.map
  for index = #self.beetles, 1, -1 do
    local beetle = self.beetles[index]
    local x, y = map:cellAt(beetle.dx > 0 and beetle.x + beetle.width + 1 or beetle.x - 1, beetle.y)
    if map:isSolid(x, y) or not map:isSolid(x, y - 1) or (self:itemAt(x, y) or "ember") ~= "ember" then
      beetle.dx = -beetle.dx
    end
    beetle.x = beetle.x + beetle.dx * dt
    if overlap(beetle, self.fox) and self.fox.dy < 0 then
      table.remove(self.beetles, index)
      self.fox:bounce(STOMP_SPEED)
      self:report("stomp")
    elseif overlap(beetle, self.fox) then
      self:sendBack("hurt")
    end
  end
end

---Passing a lantern, at any height, lights it and makes it the checkpoint.
---@private
function World:touchLandmarks()
  for _, lantern in ipairs(self.lanterns) do
    if self.fox.x + self.fox.width > lantern.x and not lantern.properties.lit then
      lantern.properties.lit = true
      self.checkpoint = { x = lantern.x + lantern.width / 2, y = lantern.y }
      self:report("lantern", self.checkpoint.x, lantern.y + 10)
    end
  end
  local burrow = assert(self.map:object("burrow"), "the level needs an object named burrow")
  if overlap({ x = burrow.x + burrow.width / 2, y = burrow.y, width = 2, height = burrow.height }, self.fox) then
    self.home = true
    self:report("home")
  end
end

---@param controls platformer.Controls
---@param dt number
---@return platformer.Event[]
function World:update(controls, dt)
  self.events = {}
  if self.home then
    return self.events
  end
  local happening = self.fox:update(self.map, controls, dt)
  if happening then
    self:report(happening)
  end
  self.fox.x = math.max(0, math.min(self.fox.x, self.map.pixelWidth - self.fox.width))
  if self.fox.y < WATER_LEVEL then
    self:sendBack("splash")
  end
  self:touchItems()
  self:updateBeetles(dt)
  self:touchLandmarks()
  return self.events
end

return World
