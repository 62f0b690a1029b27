-- The pictures on the map, drawn with shapes.

local theme = require "theme"

local icons = {}

---@param points integer
---@param outer number
---@param inner number
local function star(points, outer, inner)
  local outline = {}
  for i = 1, 2 * points do
    outline[i] = vec2(0, i % 2 == 0 and outer or inner):rotate(i * math.pi / points)
  end
  polygon(outline)
end

---Each draws around the origin: a clue within about 8 points of it, and a character within 22.
---@type table<string, fun()>
local shapes = {}

function shapes.blood()
  fill(theme.blood)
  ellipse(0, -2.5, 11)
  polygon(-4.8, 0.2, 4.8, 0.2, 0, 8.5)
end

function shapes.lights()
  fill(theme.lights)
  star(4, 9, 3.4)
end

function shapes.sirens()
  fill(theme.sirens)
  ellipse(0, 2, 11)
  rect(-5.5, -3.5, 11, 5.5)
  fill(theme.moon)
  rect(-7, -7, 14, 3, 1)
  ellipse(-1.8, 3, 3)
end

function shapes.checkpoint()
  fill(theme.night)
  rect(-19, -9, 38, 18, 5)
  fill(theme.moon)
  rect(-16, -6, 32, 12, 2)
  fill(theme.sirens)
  for x = -14, 6, 10 do
    polygon(x, -6, x + 5, -6, x + 9, 6, x + 4, 6)
  end
end

function shapes.player()
  fill(theme.player)
  ellipse(0, 0, 42)
  fill(theme.night)
  -- A hat, its brim, and dark glasses.
  polygon(-9, 4, 9, 4, 7, 14, 0, 12, -7, 14)
  rect(-15, 1, 30, 3.5, 1.7)
  rect(-9.5, -8, 8.5, 6, 2.5)
  rect(1, -8, 8.5, 6, 2.5)
  rect(-2, -4.5, 4, 1.5)
end

function shapes.gang()
  fill(theme.lights)
  ellipse(0, 0, 42)
  fill(theme.night)
  rect(-18, -2, 36, 12, 6)
  rect(-6, -12, 12, 2.5, 1.2)
  fill(theme.moon)
  polygon(-12, 7, -3, 4, -5, 1, -11, 1.5)
  polygon(12, 7, 3, 4, 5, 1, 11, 1.5)
end

---@param coat color
local function wumpusHead(coat)
  fill(theme.moon)
  polygon(-17, 11, -8, 17, -21, 27)
  polygon(17, 11, 8, 17, 21, 27)
  fill(coat)
  star(14, 26, 20)
  fill(theme.night)
  rect(-12, -14, 24, 11, 5)
  fill(theme.moon)
  for side = -1, 1, 2 do
    ellipse(7 * side, 6, 11)
    polygon(9 * side, -3, 2 * side, -3, 5.5 * side, -10)
  end
end

function shapes.wumpus()
  wumpusHead(theme.wumpus)
  fill(theme.night)
  ellipse(-6, 5, 5)
  ellipse(6, 5, 5)
end

function shapes.deadWumpus()
  wumpusHead(theme.openStreet)
  stroke(theme.night)
  strokeWidth(2)
  for x = -7, 7, 14 do
    line(x - 3, 3, x + 3, 9)
    line(x - 3, 9, x + 3, 3)
  end
end

---@param name wumpus.Clue|"checkpoint"|"player"|"gang"|"wumpus"|"deadWumpus"
---@param at vec2
---@param size number? 1 if omitted.
function icons.draw(name, at, size)
  pushStyle()
  pushMatrix()
  noStroke()
  translate(at.x, at.y)
  scale(size or 1)
  shapes[name]()
  popMatrix()
  popStyle()
end

return icons
