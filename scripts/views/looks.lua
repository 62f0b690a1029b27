-- How each kind of thing looks, and what it is called.

local art = require "views.art"
local lists = require "rules.lists"
local pack = require "rules.pack"
local traps = require "traps"
local ui = require "views.ui"

local colors = ui.colors
local CIRCUIT_COLORS = { red = colors.bad, blue = colors.sky, green = colors.good }
local PIP_OFFSETS = { red = -4, blue = -1, green = 2 }

---Whatever stays in its cell is made of tiles, which cost a frame nothing. Only the rest has a `draw`.
---@class Look
---@field name string|fun(thing: Thing): string
---@field dot? color On the map.
---@field stone? fun(thing: Thing, level: Level): string A cell of the depth's own sheet, under the others.
---@field plate? fun(thing: Thing): color The colour of a plate on the floor.
---@field frames? fun(thing: Thing, level: Level): string[] The frames that it shows in turn, if any.
---@field seconds? number For each of them.
---@field draw? fun(thing: Thing, x: integer, y: integer)

---@param ... string
---@return fun(): string[]
local function always(...)
  local frames = { ... }
  return function()
    return frames
  end
end

---@param fresh string
---@param used string
---@return fun(thing: Thing): string[]
local function untilUsed(fresh, used)
  return function(thing)
    return { thing.used and used or fresh }
  end
end

---Floats to catch the eye.
---@param thing Thing
---@param x integer
---@param y integer
local function hover(thing, x, y)
  sprite(art.frame(thing.item or thing.kind), x, y + 2 + (1.5 * math.sin(ElapsedTime * 3 + x) + 0.5) // 1)
end

---@type table<string, Look>
return {
  gold = { name = "Gold", dot = colors.gold, frames = always("gold1", "gold1", "gold1", "gold2"), seconds = 0.3 },
  key = { name = "Key", dot = colors.gold, frames = always("shadow"), draw = hover },
  note = { name = "A note", dot = colors.paper, frames = always("shadow"), draw = hover },
  item = {
    name = function(thing)
      return pack.entry(thing.item).name
    end,
    dot = colors.gold,
    frames = always("shadow"),
    draw = hover,
  },
  chest = { name = "Chest", dot = colors.gold, frames = untilUsed("chest", "chestOpen") },
  pot = { name = "Pot", frames = untilUsed("pot", "potBroken") },
  stairs = { name = "Stairs down", dot = colors.sky, frames = always("stairs") },
  ember = { name = "The Ember", dot = colors.sky, frames = always("pedestal") },
  sconce = {
    name = function(sconce)
      return sconce.used and "Burning sconce" or "Cold sconce"
    end,
    dot = colors.flame,
    frames = always("sconce"),
  },
  door = {
    name = function(door)
      return door.locked and "Locked door" or "Door"
    end,
    dot = colors.brass,
    stone = function(door, level)
      return (level:isRock(door.x - 1, door.y) and "door" or "doorSide") .. (door.used and "Open" or "")
    end,
    frames = function(door)
      return { door.locked and "padlock" or nil }
    end,
  },
  spikes = {
    name = function(spikes)
      return ("Spikes on the %s circuit"):format(spikes.circuit)
    end,
    dot = colors.plain,
    plate = function(spikes)
      return CIRCUIT_COLORS[spikes.circuit]
    end,
    frames = function(spikes, level)
      return { level:isRaisedSpikes(spikes) and "spikesUp" or "spikesDown" }
    end,
  },
  lever = {
    name = function(lever)
      return "Lever: " .. table.concat(lever.circuits, " and ")
    end,
    dot = colors.violet,
    frames = untilUsed("leverOff", "leverOn"),
    draw = function(lever, x, y)
      for _, circuit in ipairs(lever.circuits) do
        fill(CIRCUIT_COLORS[circuit])
        rect(x + PIP_OFFSETS[circuit], y - 5, 2, 3)
      end
    end,
  },
  trap = {
    name = function(trap)
      return trap.trap
    end,
    frames = function(trap)
      local entry = lists.find(traps, "name", trap.trap)
      return entry and (trap.used and { entry.sprung } or entry.frames) or {}
    end,
  },
  merchant = {
    name = "Merchant",
    dot = colors.good,
    stone = function()
      return "rug"
    end,
    draw = function(_, x, y)
      sprite(art.frame(ElapsedTime % 1.4 < 0.7 and "merchant1" or "merchant2"), x, y + 4)
    end,
  },
}
