-- The pictures that never change: the board in its lagoon, and the stones. Each is painted once, into an image.

local layout = require "layout"
local rules = require "rules"
local theme = require "theme"

local art = {}

local BOARD_WIDTH, BOARD_HEIGHT = 936, 296
local STONE_SIZE = 21

---Draws a rounded rectangle by its centre.
---@param center vec2
---@param w number
---@param h number
---@param radius number
function art.slab(center, w, h, radius)
  rect(center.x - w / 2, center.y - h / 2, w, h, radius)
end

---Draws the shape of a bin.
---@param bin integer
---@param grow number Added all round.
---@param drop number Moves the shape down.
function art.binShape(bin, grow, drop)
  local radius = layout.binRadius + grow
  local stretch = rules.isHome(bin) and layout.rowOffset or 0
  art.slab(layout.binCenters[bin] - vec2(0, drop), 2 * radius, 2 * (radius + stretch), radius)
end

local function paintSea()
  background(theme.sea)
  fill(theme.wave)
  for row = 0, 13 do
    for column = 0, 6 do
      art.slab(vec2(column * 170 + row * 97 % 170 - 60, 14 + row * 47), 44 + (row + column) % 3 * 16, 6, 3)
    end
  end
end

local function paintBoard()
  local center = layout.center
  fill(theme.deep)
  art.slab(center - vec2(0, 18), BOARD_WIDTH + 8, BOARD_HEIGHT, 84)
  fill(theme.woodEdge)
  art.slab(center - vec2(0, 10), BOARD_WIDTH, BOARD_HEIGHT, 80)
  fill(theme.wood)
  art.slab(center, BOARD_WIDTH, BOARD_HEIGHT, 80)
  fill(theme.woodGrain)
  for i = -5, 5 do
    art.slab(center + vec2(i * 53 % 40 - 20, i * 22), 890 - i * i * 5, 3, 1.5)
  end
  for bin = 0, rules.BINS - 1 do
    fill(theme.pitLip)
    art.binShape(bin, 1, 2)
    fill(theme.pitShade)
    art.binShape(bin, 0, 0)
    fill(theme.pit)
    art.binShape(bin, -3, 3)
  end
end

---@param glass color
local function paintStone(glass)
  local middle = STONE_SIZE / 2 + 3
  fill(30, 14, 4, 90)
  ellipse(middle + 1, middle - 2, STONE_SIZE + 1)
  fill(glass.r * 0.72, glass.g * 0.72, glass.b * 0.76)
  ellipse(middle, middle, STONE_SIZE)
  fill(glass)
  ellipse(middle - 0.7, middle + 1.2, STONE_SIZE - 4)
  fill(255, 190)
  ellipse(middle - 3.5, middle + 4.5, 6, 4.5)
end

function art.paint()
  noStroke()
  art.backdrop = image(WIDTH, HEIGHT)
  setContext(art.backdrop)
  paintSea()
  paintBoard()

  art.stones = {}
  for i, glass in ipairs(theme.stones) do
    art.stones[i] = image(STONE_SIZE + 6, STONE_SIZE + 6)
    setContext(art.stones[i])
    paintStone(glass)
  end
  setContext()
end

return art
