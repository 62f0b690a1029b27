-- The sheets in art/, and their cells by name.

local names = require "art.names"

local WALL_TILES = 256
local GLOW = asset.art.glow

local art = {}

---A cell's width and height in pixels.
art.CELL = 16

---Goes up with each `load`, so that whatever was built from the art or the data can tell that it is stale.
art.edition = 0

---@type spritesheet
art.sprites = nil

local frames, numbers, tiles = {}, {}, {}

---@param list string Names, with spaces between them.
---@param visit fun(name: string, index: integer)
local function eachName(list, visit)
  local index = 0
  for name in list:gmatch("%S+") do
    index = index + 1
    visit(name, index)
  end
end

function art.load()
  frames, numbers, tiles = {}, {}, {}
  art.sprites, art.edition = spritesheet(asset.art.sprites, 16, 16), art.edition + 1
  local giants = spritesheet(asset.art.giants, 32, 32)
  eachName(names.sprites, function(name, index)
    frames[name], numbers[name] = art.sprites[index], index
  end)
  eachName(names.giants, function(name, index)
    frames[name] = giants[index]
  end)
  eachName(names.tiles, function(name, index)
    tiles[name] = WALL_TILES + index
  end)
end

---@param name string
---@return boolean
function art.has(name)
  return frames[name] ~= nil
end

---Only a frame of one cell can be a tile.
---@param name string
---@return boolean
function art.hasSmall(name)
  return numbers[name] ~= nil
end

---@param name string
---@return any frame For `sprite`.
function art.frame(name)
  return frames[name] or error(("art/names.lua has no frame %q"):format(name), 2)
end

---@param list string[]
---@return any[]
function art.frames(list)
  local found = {}
  for i, name in ipairs(list) do
    found[i] = art.frame(name)
  end
  return found
end

---The number of a cell in `art.sprites`.
---@param name string
---@return integer
function art.number(name)
  return numbers[name] or error(("art/names.lua has no small frame %q"):format(name), 2)
end

---The number of a cell in every depth's sheet.
---@param name string
---@return integer
function art.tile(name)
  return tiles[name] or error(("art/names.lua has no tile %q"):format(name), 2)
end

---The middle of a cell, in pixels.
---@param cell GridCell
---@return integer x
---@return integer y
function art.centre(cell)
  return cell.x * art.CELL - art.CELL // 2, cell.y * art.CELL - art.CELL // 2
end

local FLAMES = { "flame1", "flame2", "flame3", "flame4" }

---Draws a small flickering flame.
---@param x number
---@param y number
---@param phase integer Flames of different phases are out of step.
function art.flame(x, y, phase)
  sprite(frames[FLAMES[(ElapsedTime * 9 // 1 + phase) % #FLAMES + 1]], x, y)
end

---Adds a flame's halo to what has been drawn.
---@param x number
---@param y number
---@param size integer
---@param strength number From 0 to 255.
function art.halo(x, y, size, strength)
  blendMode(ADDITIVE)
  tint(255, strength * (0.9 + 0.06 * math.sin(ElapsedTime * 11) + 0.04 * math.sin(ElapsedTime * 17)))
  sprite(GLOW, x, y, size, size)
  noTint()
  blendMode(NORMAL)
end

return art
