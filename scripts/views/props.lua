-- How each kind of thing looks, and what it is called.

local art = require "views.art"
local lists = require "rules.lists"
local pack = require "rules.pack"
local traps = require "traps"
local ui = require "views.ui"

local CIRCUIT_COLORS = { red = ui.colors.bad, blue = ui.colors.sky, green = ui.colors.good }
local PIP_OFFSETS = { red = -4, blue = -1, green = 2 }

local props = {}

---@class Look
---@field name string|fun(thing: Thing): string
---@field draw fun(thing: Thing, x: integer, y: integer, terrain: Terrain) Under the light.
---@field shine? fun(thing: Thing, x: integer, y: integer) Over it.
---@field dot? color On the map.

---@param name string
---@param x number
---@param y number
local function put(name, x, y)
  sprite(art.frame(name), x, y)
end

---@param frames string[]
---@param fps number
---@return string
local function cycle(frames, fps)
  return frames[math.floor(ElapsedTime * fps) % #frames + 1]
end

---Draws something that floats to catch the eye.
---@param name string
---@param x integer
---@param y integer
local function hover(name, x, y)
  tint(255, 90)
  put("shadow", x, y - 5)
  noTint()
  put(name, x, y + 2 + math.floor(1.5 * math.sin(ElapsedTime * 3 + x) + 0.5))
end

local MERCHANT, EMBER = { "merchant1", "merchant2" }, { "ember1", "ember2" }

---@type table<string, Look>
local looks = {
  gold = {
    name = "Gold",
    dot = ui.colors.gold,
    draw = function(_, x, y)
      put((ElapsedTime + x / 23) % 2 < 0.2 and "gold2" or "gold1", x, y)
    end,
  },
  item = {
    name = function(thing)
      return pack.entry(thing.item).name
    end,
    dot = ui.colors.gold,
    draw = function(thing, x, y)
      hover(thing.item, x, y)
    end,
  },
  key = {
    name = "Key",
    dot = ui.colors.gold,
    draw = function(_, x, y)
      hover("key", x, y)
    end,
  },
  note = {
    name = "A note",
    dot = ui.colors.paper,
    draw = function(_, x, y)
      hover("note", x, y)
    end,
  },
  chest = {
    name = "Chest",
    dot = ui.colors.gold,
    draw = function(chest, x, y)
      put(chest.used and "chestOpen" or "chest", x, y + 2)
    end,
  },
  pot = {
    name = "Pot",
    draw = function(pot, x, y)
      put(pot.used and "potBroken" or "pot", x, y)
    end,
  },
  door = {
    name = function(door)
      return door.locked and "Locked door" or "Door"
    end,
    dot = ui.colors.brass,
    draw = function(door, x, y, terrain)
      local facesUs = terrain.level:isRock(door.x - 1, door.y)
      local name = facesUs and (door.used and "doorOpen" or "door") or (door.used and "doorSideOpen" or "doorSide")
      sprite(terrain.sheet[art.tile(name)], x, y)
      if door.locked then
        put("padlock", x, y - 1)
      end
    end,
  },
  stairs = {
    name = "Stairs down",
    dot = ui.colors.sky,
    draw = function(_, x, y)
      put("stairs", x, y)
    end,
  },
  spikes = {
    name = function(spikes)
      return ("Spikes on the %s circuit"):format(spikes.circuit)
    end,
    dot = ui.colors.plain,
    draw = function(spikes, x, y, terrain)
      tint(CIRCUIT_COLORS[spikes.circuit])
      put("spikePlate", x, y)
      noTint()
      put(terrain.level:isRaisedSpikes(spikes) and "spikesUp" or "spikesDown", x, y)
    end,
  },
  lever = {
    name = function(lever)
      return "Lever: " .. table.concat(lever.circuits, " and ")
    end,
    dot = ui.colors.violet,
    draw = function(lever, x, y)
      put(lever.used and "leverOn" or "leverOff", x, y)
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
    draw = function(trap, x, y)
      local entry = lists.find(traps, "name", trap.trap)
      if entry then
        put(trap.used and entry.sprung or cycle(entry.frames, 2), x, y)
      end
    end,
  },
  merchant = {
    name = "Merchant",
    dot = ui.colors.good,
    draw = function(_, x, y, terrain)
      sprite(terrain.sheet[art.tile("rug")], x, y)
      put(cycle(MERCHANT, 1.5), x, y + 4)
    end,
  },
  sconce = {
    name = function(sconce)
      return sconce.used and "Burning sconce" or "Cold sconce"
    end,
    dot = ui.colors.flame,
    draw = function(_, x, y)
      put("sconce", x, y - 1)
    end,
    shine = function(sconce, x, y)
      if sconce.used then
        art.halo(x, y + 2, 64, 120)
        art.flame(x, y + 4, sconce.x)
      end
    end,
  },
  ember = {
    name = "The Ember",
    dot = ui.colors.sky,
    draw = function(_, x, y)
      put("pedestal", x, y)
    end,
    shine = function(ember, x, y)
      if not ember.used then
        art.halo(x, y + 6, 128, 170)
        put(cycle(EMBER, 6), x, y + 6 + math.floor(math.sin(ElapsedTime * 2) + 0.5))
      end
    end,
  },
}

---@param things Thing[]
---@param terrain Terrain
function props.draw(things, terrain)
  for _, thing in ipairs(things) do
    local x, y = art.centre(thing)
    looks[thing.kind].draw(thing, x, y, terrain)
  end
end

---@param things Thing[]
function props.shine(things)
  for _, thing in ipairs(things) do
    local shine = looks[thing.kind].shine
    if shine then
      shine(thing, art.centre(thing))
    end
  end
end

---@param thing Thing
---@return string
function props.name(thing)
  local name = looks[thing.kind].name
  return type(name) == "string" and name or name(thing)
end

---A thing that is done with has none.
---@param thing Thing
---@return color?
function props.dot(thing)
  if thing.used and thing.kind ~= "lever" then
    return nil
  end
  return thing.locked and ui.colors.bad or looks[thing.kind].dot
end

return props
