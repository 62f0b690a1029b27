-- The minimap made large, with its key.

local depths = require "depths"
local stack = require "screens.stack"
local ui = require "views.ui"

local colors = ui.colors
local W, H, ZOOM = 370, 212, 6

local KEY = {
  { "You", colors.bright },
  { "Way down", colors.sky },
  { "Treasure", colors.gold },
  { "Door", colors.brass },
  { "Locked door", colors.bad },
  { "Lever", colors.violet },
  { "Spikes", colors.plain },
  { "Cold sconce", colors.flame },
  { "Merchant", colors.good },
  { "Monster", colors.blood },
}

local map = {}

---@type World
local world

---@param shown World
function map.enter(shown)
  world = shown
end

function map.update()
  if input.pressed("dismiss") or input.pressed("map") then
    stack.close()
  end
end

function map.draw()
  local x, y = ui.window(W, H, depths[world.run.depth].name, "Esc: close")
  ui.box(x + 9, y + 6, world.level.width * ZOOM + 2, world.level.height * ZOOM + 2, colors.ink)
  world.minimap:draw(x + 10, y + 7, ZOOM)
  for row, entry in ipairs(KEY) do
    local rowY = y + H - 38 - row * 16
    fill(entry[2])
    rect(x + 286, rowY + 3, ZOOM, ZOOM)
    ui.text(entry[1], x + 298, rowY)
  end
end

return map
