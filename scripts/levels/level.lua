-- One depth of the dungeon: its cells, and the rooms, things and monsters in them. Cells count from (1, 1) at the
-- bottom left, and the outermost ones are always rock.

local lists = require "rules.lists"

---@alias Ground "rock"|"floor"|"doorway" A doorway is floor on which a door might stand.

---Whatever stays in one cell. rules/things.lua lists the kinds.
---@class Thing: GridCell
---@field kind string
---@field solid? boolean It is bumped rather than stepped on.
---@field used? boolean A door or chest is open, a pot broken, a lever pulled, a sconce lit or a trap sprung.
---@field locked? boolean
---@field amount? integer Of gold.
---@field item? string The id of an item that lies here or is inside.
---@field circuit? string Which circuit raises these spikes.
---@field circuits? string[] Which circuits this lever switches.
---@field trap? string The name of an entry in traps.lua.
---@field stock? table<string, integer> What a merchant has left, by id.

---@class Level
---@field width integer
---@field height integer
---@field cells Ground[] By `index`, as are `seen` and `thingsByCell`.
---@field seen table<integer, boolean>
---@field discovered GridCell[] The seen cells in the order of finding, so that a view need only draw the newest.
---@field rooms Room[]
---@field things Thing[]
---@field thingsByCell table<integer, Thing>
---@field monsters Monster[]
---@field raised table<string, boolean> The circuits whose spikes are up.
---@field start GridCell
---@field glow? table<integer, number> The light of the sconces, kept by rules/sight.lua as is `walls`.
---@field walls? Tilemap
---@overload fun(width: integer, height: integer): Level
local Level = class()

---@type GridCell[]
Level.DIRECTIONS = { { x = 0, y = 1 }, { x = 1, y = 0 }, { x = 0, y = -1 }, { x = -1, y = 0 } }

---The steps between two cells, if nothing is in the way.
---@param a GridCell
---@param b GridCell
---@return integer
function Level.distance(a, b)
  return math.abs(a.x - b.x) + math.abs(a.y - b.y)
end

---Makes a level of solid rock.
---@param width integer
---@param height integer
function Level:init(width, height)
  self.width, self.height = width, height
  self.cells, self.seen, self.discovered = {}, {}, {}
  for index = 1, width * height do
    self.cells[index], self.seen[index] = "rock", false
  end
  self.rooms, self.monsters, self.raised = {}, {}, {}
  self.things, self.thingsByCell = {}, {}
end

---@param x integer
---@param y integer
---@return integer
function Level:index(x, y)
  return (y - 1) * self.width + x
end

---@param x integer
---@param y integer
---@return Ground ground Rock outside the level.
function Level:get(x, y)
  return x >= 1 and x <= self.width and self.cells[(y - 1) * self.width + x] or "rock"
end

---@param x integer
---@param y integer
---@param ground Ground
function Level:set(x, y, ground)
  self.cells[self:index(x, y)] = ground
end

---@param x integer
---@param y integer
---@return boolean
function Level:isRock(x, y)
  return self:get(x, y) == "rock"
end

---@param x integer
---@param y integer
---@return boolean
function Level:isSeen(x, y)
  return x >= 1 and x <= self.width and self.seen[self:index(x, y)] == true
end

---@param x integer
---@param y integer
function Level:discover(x, y)
  local index = self:index(x, y)
  if not self.seen[index] then
    self.seen[index] = true
    table.insert(self.discovered, { x = x, y = y })
  end
end

---@param x integer
---@param y integer
---@return Thing?
function Level:thingAt(x, y)
  return self.thingsByCell[self:index(x, y)]
end

---@param cell GridCell Without a thing in it.
---@param thing table A Thing, but for its place.
---@return Thing
function Level:add(cell, thing)
  assert(not self:thingAt(cell.x, cell.y), "a cell holds only one thing")
  thing.x, thing.y = cell.x, cell.y
  self.things[#self.things + 1] = thing
  self.thingsByCell[self:index(cell.x, cell.y)] = thing
  return thing
end

---@param thing Thing
function Level:remove(thing)
  lists.remove(self.things, thing)
  self.thingsByCell[self:index(thing.x, thing.y)] = nil
end

---The stairs, or at the bottom the Ember.
---@return Thing?
function Level:goal()
  return lists.find(self.things, "kind", "stairs") or lists.find(self.things, "kind", "ember")
end

---@param x integer
---@param y integer
---@return Monster?
function Level:monsterAt(x, y)
  for _, monster in ipairs(self.monsters) do
    if monster.x == x and monster.y == y then
      return monster
    end
  end
end

---@param thing Thing?
---@return boolean
function Level:isRaisedSpikes(thing)
  return thing ~= nil and self.raised[thing.circuit] == true
end

---The level as `grid` sees it: blocked by rock, and by the things that `blocks` picks out.
---@param blocks? fun(thing: Thing): any
---@return GridCells
function Level:area(blocks)
  local width, cells, things = self.width, self.cells, self.thingsByCell
  return {
    width = width,
    height = self.height,
    blocked = function(x, y)
      local index = (y - 1) * width + x
      return cells[index] == "rock" or (blocks and things[index] and blocks(things[index]))
    end,
  }
end

return Level
