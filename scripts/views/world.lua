-- One level as it is seen: the camera, and the order in which the other views are drawn.

local Cast = require "views.cast"
local Effects = require "views.effects"
local Lighting = require "views.lighting"
local Minimap = require "views.minimap"
local Terrain = require "views.terrain"
local art = require "views.art"
local depths = require "depths"
local lists = require "rules.lists"
local props = require "views.props"
local sight = require "rules.sight"

local SHAKES = { hurt = 3, kill = 1.5, lever = 2, flash = 5, trap = 2, thunder = 5, won = 4 }

---@class World
---@field run Run
---@field level Level
---@field camera Viewport
---@field terrain Terrain
---@field lighting Lighting
---@field minimap Minimap
---@field cast Cast
---@field effects Effects
---@field nearby Thing[] The things that have been seen and are close enough to be on screen.
---@field sight? Sight What `nearby` and the minimap were worked out from.
---@overload fun(run: Run): World
local World = class()

---@param run Run
function World:init(run)
  self.run, self.level = run, run.level
  self.terrain, self.lighting = Terrain(run.level, depths[run.depth]), Lighting(run.level)
  self.minimap, self.cast, self.effects = Minimap(run), Cast(run), Effects()
  self.camera = viewport { smoothing = 0.07 }
  self.camera:lookAt(art.centre(run.hero))
end

---@param event GameEvent
function World:react(event)
  self.cast:react(event)
  self.effects:react(event)
  if SHAKES[event.kind] then
    self.camera:shake(SHAKES[event.kind], 0.2)
  end
end

---Does the work that is needed only when a turn has passed.
function World:refresh()
  local level, hero = self.level, self.run.hero
  local known = lists.filter(level.things, function(thing)
    return level.seen[level:index(thing.x, thing.y)]
  end)
  local reachX, reachY = WIDTH / art.CELL / 2 + 3, HEIGHT / art.CELL / 2 + 3
  self.nearby = lists.filter(known, function(thing)
    return math.abs(thing.x - hero.x) < reachX and math.abs(thing.y - hero.y) < reachY
  end)
  self.terrain:update()
  self.minimap:update(known)
  self.sight = self.run.sight
end

function World:update()
  if self.sight ~= self.run.sight then
    self:refresh()
  end
  self.lighting:update(self.run.sight)
  self.cast:update()
  self.effects:update()
  self.camera:follow(self.cast.hero.x, self.cast.hero.y)
end

---@return GridCell
function World:cellUnderMouse()
  local x, y = self.camera:toWorld(input.mouse())
  return { x = math.floor(x / art.CELL) + 1, y = math.floor(y / art.CELL) + 1 }
end

---What the lamplighter would say is in a cell.
---@param cell GridCell
---@return string?
function World:describe(cell)
  local monster, thing = self.level:monsterAt(cell.x, cell.y), self.level:thingAt(cell.x, cell.y)
  if not self.level:isSeen(cell.x, cell.y) then
    return nil
  elseif monster and monster.state == "hiding" then
    return "Chest"
  elseif monster and sight.sees(self.run, monster) then
    local facts = "%s: health %d, strength %d, speed %d"
    return facts:format(monster.entry.name, monster.health, monster.strength, monster.speed)
  end
  return thing and props.name(thing)
end

---@param cursor? GridCell A cell to mark.
function World:draw(cursor)
  pushMatrix()
  self.camera:apply()
  self.terrain:draw()
  props.draw(self.nearby, self.terrain)
  self.cast:drawBelowLight()
  self.lighting:draw()
  props.shine(self.nearby)
  self.cast:drawAboveLight()
  self.effects:draw()
  if cursor then
    sprite(art.frame("cursor"), art.centre(cursor))
  end
  popMatrix()
end

return World
