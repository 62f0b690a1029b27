-- Cuts rooms and corridors out of the rock.

local Level = require "levels.level"
local Marker = require "levels.marker"
local Room = require "levels.room"
local dice = require "rules.dice"
local lists = require "rules.lists"

local ROOM_WIDTH, ROOM_HEIGHT = { 4, 9 }, { 4, 6 }
local MOST_ROOMS, ATTEMPTS = 11, 120
-- Each room is joined to one of the nearest: at 0 the level is one long chain, and far above this a tangle.
local DETOUR = 14

local carve = {}

---@param level Level
---@param room Room
function carve.room(level, room)
  for y = room.bottom, room.top do
    for x = room.left, room.right do
      level:set(x, y, "floor")
    end
  end
  table.insert(level.rooms, room)
end

---Carves an L from one cell to another, both included.
---@param level Level
---@param from GridCell
---@param to GridCell
---@param horizontalFirst boolean
function carve.corridor(level, from, to, horizontalFirst)
  local marker = Marker(level)
  local x, y = from.x, from.y
  marker:visit(x, y)
  while x ~= to.x or y ~= to.y do
    if y == to.y or (horizontalFirst and x ~= to.x) then
      x = x + (to.x > x and 1 or -1)
    else
      y = y + (to.y > y and 1 or -1)
    end
    marker:visit(x, y)
  end
end

---@param level Level
---@param rng RandomStream
---@return Room[]
local function scatterRooms(level, rng)
  local rooms = {}
  for _ = 1, ATTEMPTS do
    local width, height = dice.roll(rng, ROOM_WIDTH), dice.roll(rng, ROOM_HEIGHT)
    local room = Room(rng:random(2, level.width - width), rng:random(2, level.height - height), width, height)
    -- Most rooms keep a wall between them, or the level would melt into one hall.
    local claim = dice.chance(rng, 0.15) and room or Room(room.left - 1, room.bottom - 1, width + 2, height + 2)
    local clashes = lists.filter(rooms, function(other)
      return claim:overlaps(other)
    end)
    if #clashes == 0 then
      rooms[#rooms + 1] = room
    end
    if #rooms == MOST_ROOMS then
      break
    end
  end
  return rooms
end

---Fills a level of solid rock with rooms, each joined to the one before it.
---@param level Level
---@param rng RandomStream
function carve.level(level, rng)
  local waiting = scatterRooms(level, rng)
  local room = waiting[1] ---@type Room?
  while room do
    lists.remove(waiting, room)
    carve.room(level, room)
    local centre = room:centre()
    room = lists.best(waiting, function(other)
      return rng:random(0, DETOUR) - Level.distance(centre, other:centre())
    end)
  end
  for i = 2, #level.rooms do
    carve.corridor(level, level.rooms[i - 1]:centre(), level.rooms[i]:centre(), dice.chance(rng, 0.5))
  end
end

return carve
