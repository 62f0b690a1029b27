-- The level as far as it is known, at one pixel a cell, to be drawn at any whole scale.

local props = require "views.props"
local sight = require "rules.sight"
local ui = require "views.ui"

local colors = ui.colors

---@class Minimap
---@field run Run
---@field picture image
---@field charted integer How many of the level's discovered cells are in the picture.
---@field dotted GridCell[] The cells that have a dot in place of their ground.
---@overload fun(run: Run): Minimap
local Minimap = class()

---@param run Run
function Minimap:init(run)
  self.run, self.picture = run, image(run.level.width, run.level.height)
  self.charted, self.dotted = 0, {}
end

---@param cell GridCell
function Minimap:chart(cell)
  self.picture:set(cell.x, cell.y, self.run.level:isRock(cell.x, cell.y) and colors.panel or colors.faint)
end

---@param cell GridCell
---@param ink color?
function Minimap:dot(cell, ink)
  if ink then
    self.picture:set(cell.x, cell.y, ink)
    table.insert(self.dotted, { x = cell.x, y = cell.y })
  end
end

---Brings the picture up to date after a turn.
---@param things Thing[] Those that have been seen.
function Minimap:update(things)
  local run, level = self.run, self.run.level
  for i = self.charted + 1, #level.discovered do
    self:chart(level.discovered[i])
  end
  for _, cell in ipairs(self.dotted) do
    self:chart(cell)
  end
  self.charted, self.dotted = #level.discovered, {}

  for _, thing in ipairs(things) do
    self:dot(thing, props.dot(thing))
  end
  for _, monster in ipairs(level.monsters) do
    if monster.state == "hiding" then
      self:dot(monster, level:isSeen(monster.x, monster.y) and colors.gold or nil)
    elseif sight.sees(run, monster) then
      self:dot(monster, colors.blood)
    end
  end
  self:dot(run.hero, colors.bright)
end

---@param x integer Of the bottom left corner.
---@param y integer
---@param zoom integer
function Minimap:draw(x, y, zoom)
  local width, height = self.picture.width * zoom, self.picture.height * zoom
  sprite(self.picture, x + width / 2, y + height / 2, width, height)
end

return Minimap
