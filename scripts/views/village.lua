-- The village above the dungeon, behind the title and the happy ending.

local art = require "views.art"
local ui = require "views.ui"

local PICTURE_WIDTH, PICTURE_HEIGHT = 480, 270
local GROUND, BEACON_X, BEACON_Y = 38, 410, 142

---@class Village
---@field saved boolean Whether the Ember is back in the beacon.
---@field sparks Emitter
---@overload fun(saved: boolean): Village
local Village = class()

---@param saved boolean
function Village:init(saved)
  self.saved = saved
  self.sparks = emitter {
    x = saved and BEACON_X or PICTURE_WIDTH / 2,
    y = saved and BEACON_Y or 205,
    area = saved and { 10, 6 } or { 200, 24 },
    rate = 12,
    life = { 1, 2.6 },
    speed = { 6, 18 },
    angle = { 70, 130 },
    shape = "square",
    size = { 2, 1, 1 },
    color = { ui.colors.gold, ui.colors.flame, color(192, 48, 63, 0) },
  }
end

function Village:draw()
  self.sparks:update()
  pushMatrix()
  translate(ui.middle(PICTURE_WIDTH, PICTURE_HEIGHT))
  sprite(self.saved and asset.art.dawn or asset.art.night, PICTURE_WIDTH / 2, PICTURE_HEIGHT / 2)
  local beat = math.floor(ElapsedTime * 2) % 2
  if self.saved then
    art.halo(BEACON_X, BEACON_Y, 192, 230)
    sprite(art.frame(math.floor(ElapsedTime * 6) % 2 == 0 and "ember1" or "ember2"), BEACON_X, BEACON_Y - 3)
    sprite(art.frame(beat == 0 and "elder1" or "elder2"), 86, GROUND)
  else
    sprite(art.frame("cloud" .. math.floor(ElapsedTime * 2) % 3 + 1), BEACON_X + 22, BEACON_Y + 44 + beat, -32, 32)
  end
  local facing = self.saved and 1 or -1
  art.halo(104 + 5 * facing, GROUND + 5, 128, 130)
  sprite(art.frame(beat == 0 and "hero1" or "hero2"), 104, GROUND, art.CELL * facing, art.CELL)
  art.flame(104 + 5 * facing, GROUND + 6, 0)
  self.sparks:draw()
  popMatrix()
end

return Village
