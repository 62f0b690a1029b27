-- Writes Aseprite's documents, chunk by chunk. Pixels are letters, in rows parted by spaces, as in pictures.lua.

local aseprite = {}

local COLORS =
  { r = "\255\0\0\255", g = "\0\255\0\255", b = "\0\0\255\255", ["#"] = "\255\255\255\255", ["."] = "\0\0\0\0" }

local function chunk(kind, body)
  return ("<I4I2"):pack(#body + 6, kind) .. body
end

-- A zlib stream of one stored block.
local function zlib(bytes)
  local a, b = 1, 0
  for index = 1, #bytes do
    a = (a + bytes:byte(index)) % 65521
    b = (b + a) % 65521
  end
  return "\x78\1\1" .. ("<I2I2"):pack(#bytes, #bytes ~ 0xFFFF) .. bytes .. (">I2I2"):pack(b, a)
end

local function pixels(rows)
  return (rows:gsub(" ", ""):gsub(".", COLORS))
end

function aseprite.layer(name, o)
  o = o or {}
  local kind = o.group and 1 or o.tileset and 2 or 0
  local body = ("<I2I2I2xxxxI2Bxxxs2"):pack(o.flags or 1, kind, o.level or 0, o.mode or 0, o.opacity or 255, name)
  return chunk(0x2004, body .. (o.tileset and ("<I4"):pack(o.tileset) or ""))
end

local function cel(layer, kind, o, body)
  return chunk(0x2005, ("<I2i2i2BI2i2xxxxx"):pack(layer, o.x or 0, o.y or 0, o.opacity or 255, kind, o.z or 0) .. body)
end

-- With `o.bytes`, the rows only give the size.
function aseprite.cel(layer, rows, o)
  o = o or {}
  local width, height = o.width or #rows:match("%S+"), o.height or select(2, rows:gsub("%S+", ""))
  return cel(layer, 2, o, ("<I2I2"):pack(width, height) .. zlib(o.bytes or pixels(rows)))
end

function aseprite.link(layer, frame)
  return cel(layer, 1, {}, ("<I2"):pack(frame))
end

function aseprite.tileset(side, count, rows)
  return chunk(0x2023, ("<I4I4I4I2I2i2c14s2s4"):pack(0, 6, count, side, side, 1, "", "set", zlib(pixels(rows))))
end

aseprite.FLIP_X, aseprite.FLIP_Y, aseprite.FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29

-- One row of tiles.
function aseprite.tiles(layer, ...)
  local head = ("<I2I2I2I4I4I4I4c10"):pack(select("#", ...), 1, 32, (1 << 29) - 1, 1 << 31, 1 << 30, 1 << 29, "")
  return cel(layer, 3, {}, head .. zlib(("<" .. ("I4"):rep(select("#", ...))):pack(...)))
end

function aseprite.palette(first, letters)
  return chunk(
    0x2019,
    ("<I4I4I4c8"):pack(first + #letters, first, first + #letters - 1, "")
      .. letters:gsub(".", function(letter)
        return "\0\0" .. COLORS[letter]
      end)
  )
end

function aseprite.tag(name, from, to, direction, passes)
  return chunk(0x2018, ("<I2c8I2I2BI2c10s2"):pack(1, "", from, to, direction, passes, "", name))
end

-- Each key is its frame and bounds, and then its centre and pivot if `flags` says so.
function aseprite.slice(name, flags, ...)
  local body = ("<I4I4I4s2"):pack(select("#", ...), flags, 0, name)
  for _, key in ipairs { ... } do
    body = body .. ("<" .. ("i4"):rep(#key)):pack(table.unpack(key))
  end
  return chunk(0x2022, body)
end

function aseprite.data(text)
  return chunk(0x2020, ("<I4s2"):pack(1, text))
end

-- Each entry of `document` is a frame's list of chunks.
function aseprite.bytes(width, height, document)
  local frames = {}
  for index, chunks in ipairs(document) do
    local body = table.concat(chunks)
    frames[index] = ("<I4I2I2I2xxI4"):pack(#body + 16, 0xF1FA, #chunks, chunks.ms or 100, #chunks) .. body
  end
  local body, depth, flags = table.concat(frames), document.depth or 32, document.flags or 1
  return ("<I4I2I2I2I2I2I4c110"):pack(#body + 128, 0xA5E0, #frames, width, height, depth, flags, "") .. body
end

return aseprite
