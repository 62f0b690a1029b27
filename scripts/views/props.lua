-- The things that have been seen, laid out as views/looks.lua describes, and the fires among them.

local art = require "views.art"
local looks = require "views.looks"

-- In cells from the lamplighter: what is further is off the screen.
local REACH_X, REACH_Y = WIDTH / art.CELL / 2 + 2, HEIGHT / art.CELL / 2 + 2

---@class Props
---@field run Run
---@field terrain Terrain
---@field map Tilemap
---@field moving Thing[] Those with a `draw`.
---@field fires Thing[]
---@overload fun(run: Run, terrain: Terrain): Props
local Props = class()

---@param run Run
---@param terrain Terrain
function Props:init(run, terrain)
  self.run, self.terrain = run, terrain
  self.map = tilemap(run.level.width, run.level.height, art.sprites)
  self.map:addLayer("things")
  self:clear()
end

function Props:clear()
  self.moving, self.fires = {}, {}
  self.map:fill(0)
  self.map:layer("things"):fill(0)
end

---@param thing Thing
function Props:add(thing)
  local look, level, x, y = looks[thing.kind], self.terrain.level, thing.x, thing.y
  if look.stone then
    self.terrain:setScenery(x, y, look.stone(thing, level))
  end
  if look.plate then
    self.map:set(x, y, art.number("spikePlate"))
    self.map:setTint(x, y, look.plate(thing))
  end
  local tiles = {}
  for i, name in ipairs(look.frames and look.frames(thing, level) or {}) do
    tiles[i] = art.number(name)
  end
  self.map:layer("things"):set(x, y, tiles[1] or 0)
  if tiles[2] then
    self.map:animate(tiles[1], tiles, look.seconds or 0.5)
  end
  if look.draw then
    table.insert(self.moving, thing)
  elseif (thing.kind == "sconce" and thing.used) or (thing.kind == "ember" and not thing.used) then
    table.insert(self.fires, thing)
  end
end

---@param thing Thing
---@return boolean
function Props:isNear(thing)
  local dx, dy = thing.x - self.run.hero.x, thing.y - self.run.hero.y
  return dx < REACH_X and -dx < REACH_X and dy < REACH_Y and -dy < REACH_Y
end

function Props:drawBelowLight()
  self.map:draw()
  for _, thing in ipairs(self.moving) do
    if self:isNear(thing) then
      looks[thing.kind].draw(thing, art.centre(thing))
    end
  end
end

function Props:drawAboveLight()
  for _, fire in ipairs(self.fires) do
    if self:isNear(fire) then
      local x, y = art.centre(fire)
      if fire.kind == "sconce" then
        sprite(art.frame("sconceHalo"), x, y + 3)
        art.flame(x, y + 5, fire.x)
      else
        art.halo(x, y + 6, 128, 170)
        sprite(art.frame(ElapsedTime % 0.3 < 0.15 and "ember1" or "ember2"), x, y + 6)
      end
    end
  end
end

return Props
