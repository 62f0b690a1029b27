-- The level as far as it is known, at one pixel a cell, to be drawn at any whole scale.

local looks = require "views.looks"
local ui = require "views.ui"

local colors = ui.colors

---@class Minimap
---@field run Run
---@field cast Cast
---@field picture image The ground and the things. Those who move are drawn over it.
---@field dotted Thing[]
---@overload fun(run: Run, cast: Cast): Minimap
local Minimap = class()

---@param run Run
---@param cast Cast
function Minimap:init(run, cast)
  self.run, self.cast, self.picture = run, cast, image(run.level.width, run.level.height)
  self.dotted = {}
end

---@param cell GridCell
function Minimap:discover(cell)
  self.picture:set(cell.x, cell.y, self.run.level:isRock(cell.x, cell.y) and colors.panel or colors.faint)
end

---Gives a thing its dot, unless it is done with.
---@param thing Thing
function Minimap:add(thing)
  local ink = thing.locked and colors.bad or looks[thing.kind].dot
  if ink and (thing.kind == "lever" or not thing.used) then
    self.picture:set(thing.x, thing.y, ink)
    table.insert(self.dotted, thing)
  end
end

---Takes every dot off.
function Minimap:clear()
  for _, thing in ipairs(self.dotted) do
    self:discover(thing)
  end
  self.dotted = {}
end

---@param x integer Of the bottom left corner.
---@param y integer
---@param zoom integer
function Minimap:draw(x, y, zoom)
  local level, hero = self.run.level, self.run.hero
  local width, height = level.width * zoom, level.height * zoom
  sprite(self.picture, x + width / 2, y + height / 2, width, height)
  for _, monster in ipairs(self.cast.shown) do
    fill(monster.state == "hiding" and colors.gold or colors.blood)
    rect(x + (monster.x - 1) * zoom, y + (monster.y - 1) * zoom, zoom, zoom)
  end
  fill(colors.bright)
  rect(x + (hero.x - 1) * zoom, y + (hero.y - 1) * zoom, zoom, zoom)
end

return Minimap
