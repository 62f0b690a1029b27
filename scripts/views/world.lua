-- One level as it is seen: the camera, and the order in which the other views are drawn.

local Cast = require "views.cast"
local Effects = require "views.effects"
local Lighting = require "views.lighting"
local Minimap = require "views.minimap"
local Props = require "views.props"
local Terrain = require "views.terrain"
local art = require "views.art"
local depths = require "depths"
local looks = require "views.looks"
local sight = require "rules.sight"

-- A whole depth found at once, by an old map or on continuing, is laid out over a few frames.
local CELLS_A_FRAME = 150
-- In pixels from its middle. A cell is small for a finger, so a monster is a little larger than its own.
local MONSTER_REACH = 12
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
---@field props Props
---@field discovered integer How many of the level's discovered cells the views have been given.
---@field edition? integer Of the art that the things were laid out with. Nil once a thing has changed.
---@field sight? Sight What it was last refreshed from.
---@overload fun(run: Run): World
local World = class()

---@param run Run
function World:init(run)
  self.run, self.level = run, run.level
  self.terrain, self.lighting = Terrain(run.level, depths[run.depth]), Lighting(run.level)
  self.cast, self.effects = Cast(run), Effects()
  self.minimap, self.props, self.discovered = Minimap(run, self.cast), Props(run, self.terrain), 0
  self.camera = viewport { smoothing = 0.07 }
  self.camera:lookAt(art.centre(run.hero))
end

---@param event GameEvent
function World:react(event)
  self.cast:react(event)
  self.effects:react(event)
  local thing = event.at --[[@as Thing]]
  if thing.kind then
    self.edition = nil
  end
  if SHAKES[event.kind] then
    self.camera:shake(SHAKES[event.kind], 0.2)
  end
end

---@param thing Thing
function World:show(thing)
  self.props:add(thing)
  self.minimap:add(thing)
end

---Does the work that is needed only when something has happened.
function World:refresh()
  local level = self.level
  local last = math.min(#level.discovered, self.discovered + CELLS_A_FRAME)
  for i = self.discovered + 1, last do
    local cell = level.discovered[i]
    local thing = level:thingAt(cell.x, cell.y)
    self.terrain:discover(cell)
    self.minimap:discover(cell)
    if thing then
      self:show(thing)
    end
  end
  if self.edition ~= art.edition and last == #level.discovered then
    self.edition = art.edition
    self.props:clear()
    self.minimap:clear()
    for _, thing in ipairs(level.things) do
      if level.seen[level:index(thing.x, thing.y)] then
        self:show(thing)
      end
    end
  end
  self.lighting:refresh(self.run.sight.light)
  self.cast:refresh()
  self.sight, self.discovered = self.run.sight, last
end

---@return boolean
function World:isStale()
  return self.sight ~= self.run.sight or self.edition ~= art.edition or self.discovered < #self.level.discovered
end

function World:update()
  self.lighting:update()
  self.cast:update()
  self.effects:update()
  self.camera:follow(self.cast.hero.x, self.cast.hero.y)
end

---@return GridCell
function World:cellUnderMouse()
  local x, y = self.camera:toWorld(input.mouse())
  local cell, nearest = { x = math.floor(x / art.CELL) + 1, y = math.floor(y / art.CELL) + 1 }, MONSTER_REACH
  for _, monster in ipairs(sight.threats(self.run)) do
    local middleX, middleY = art.centre(monster)
    local distance = math.max(math.abs(x - middleX), math.abs(y - middleY))
    if distance < nearest then
      cell, nearest = { x = monster.x, y = monster.y }, distance
    end
  end
  return cell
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
  elseif thing then
    local name = looks[thing.kind].name
    return type(name) == "string" and name or name(thing)
  end
end

---@param cursor? GridCell A cell to mark.
function World:draw(cursor)
  pushMatrix()
  self.camera:apply()
  self.terrain:draw()
  self.props:drawBelowLight()
  self.cast:drawBelowLight()
  self.lighting:draw()
  self.props:drawAboveLight()
  self.cast:drawAboveLight()
  self.effects:draw()
  if cursor then
    sprite(art.frame("cursor"), art.centre(cursor))
  end
  popMatrix()
end

return World
