-- Light and darkness. A picture with one pixel for each cell is stretched smoothly over the level and multiplied into
-- it, which turns the rules' cell-by-cell brightness into soft pools of light.

local art = require "views.art"

local DIMMEST, HALF, BRIGHTEST = color(104, 92, 140), color(246, 190, 150), color(255, 248, 222)
-- Out of sight, the level is remembered in blue, and a little warmer around a burning sconce.
local REMEMBERED, REMEMBERED_GLOW = color(66, 68, 112), color(190, 140, 122)
local STEPS = 16
-- The light shown moves this much of the way to the true light on each frame, until it is as good as there.
local EASING, FRAMES_TO_SETTLE = 70, 10

---@class Lighting
---@field level Level
---@field shades color[] From 1 to STEPS for cells in sight, and from 0 to -STEPS for those remembered.
---@field wanted image
---@field shown image
---@field steps table<integer, number> The shade of each cell in `wanted`.
---@field remembered integer How many of the level's discovered cells have been given a shade.
---@field light table<integer, number> The light in sight that `wanted` shows.
---@field glow? table<integer, number> The sconces' light that it shows.
---@field settling integer
---@overload fun(level: Level): Lighting
local Lighting = class()

---@param from color
---@param to color
---@param amount number
---@return color
local function between(from, to, amount)
  return color(from.r + (to.r - from.r) * amount, from.g + (to.g - from.g) * amount, from.b + (to.b - from.b) * amount)
end

---@param level Level
---@return image
local function darkness(level)
  local picture = image(level.width, level.height)
  setContext(picture)
  background(0)
  setContext()
  return picture
end

---@param level Level
function Lighting:init(level)
  self.level, self.steps, self.remembered, self.settling = level, {}, 0, 0
  self.light, self.wanted, self.shown = {}, darkness(level), darkness(level)
  self.shades = { [0] = REMEMBERED }
  for step = 1, STEPS do
    local light = 2 * step / STEPS
    self.shades[step] = light < 1 and between(DIMMEST, HALF, light) or between(HALF, BRIGHTEST, light - 1)
    self.shades[-step] = between(REMEMBERED, REMEMBERED_GLOW, step / STEPS)
  end
end

---@param index integer
---@param step number
function Lighting:shade(index, step)
  local width = self.level.width
  self.steps[index] = step
  self.wanted:set((index - 1) % width + 1, (index - 1) // width + 1, self.shades[step])
end

---Shades the cells that are in sight, that have left it or that are newly known, touching only those that change.
---@param light table<integer, number>
function Lighting:refresh(light)
  local level, steps, glow = self.level, self.steps, self.level.glow or {}
  local function remember(index)
    local step = -((glow[index] or 0) * STEPS // 1)
    if step ~= steps[index] then
      self:shade(index, step)
    end
  end
  for index, brightness in pairs(light) do
    local step = brightness * (STEPS - 1) // 1 + 1
    if brightness > 0 and step ~= steps[index] then
      self:shade(index, step)
    end
  end
  for index, brightness in pairs(self.light) do
    if brightness > 0 and (light[index] or 0) == 0 then
      remember(index)
    end
  end
  for i = glow == self.glow and self.remembered + 1 or 1, #level.discovered do
    local index = level:index(level.discovered[i].x, level.discovered[i].y)
    if (light[index] or 0) == 0 then
      remember(index)
    end
  end
  self.light, self.glow, self.remembered, self.settling = light, glow, #level.discovered, FRAMES_TO_SETTLE
end

function Lighting:update()
  if self.settling > 0 then
    self.settling = self.settling - 1
    setContext(self.shown)
    tint(255, self.settling > 0 and EASING or 255)
    sprite(self.wanted, self.level.width / 2, self.level.height / 2)
    noTint()
    setContext()
  end
end

function Lighting:draw()
  local width, height = self.level.width * art.CELL, self.level.height * art.CELL
  blendMode(MULTIPLY)
  smooth()
  sprite(self.shown, width / 2, height / 2, width, height)
  noSmooth()
  blendMode(NORMAL)
end

return Lighting
