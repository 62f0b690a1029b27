-- Where the bins are on the screen, and where stones lie in them.

local rules = require "rules"

local layout = {
  center = vec2(512, 326),
  binRadius = 48,
  rowOffset = 56,
}

local BIN_PITCH = 110
-- Turning by this angle from one stone to the next packs them like the seeds of a sunflower.
local GOLDEN_ANGLE = math.rad(137.5)

---@param player wari.Player
---@return integer side -1 for the near side of the board and 1 for the far side.
function layout.side(player)
  return player == 1 and -1 or 1
end

---@type table<integer, vec2>
layout.binCenters = {}
for bin = 0, rules.BINS - 1 do
  local player = rules.owner(bin)
  local along = (bin - rules.FIRST_BIN[player] - 2.5) * BIN_PITCH
  -- The far side is the near side turned half way round.
  local offset = vec2(-along, rules.isHome(bin) and 0 or layout.rowOffset) * layout.side(player)
  layout.binCenters[bin] = layout.center + offset
end

---@param x number
---@param y number
---@return integer?
function layout.binAt(x, y)
  local point = vec2(x, y)
  for bin, center in pairs(layout.binCenters) do
    if center:dist(point) < BIN_PITCH / 2 then
      return bin
    end
  end
end

---@param index integer
---@param count integer How many stones are in the heap; a big one is packed tighter.
---@param bin integer? Nil for the stones in the hand.
---@return vec2 offset From the middle of the heap.
function layout.stoneOffset(index, count, bin)
  local isHome = bin and rules.isHome(bin)
  local spacing = math.min(isHome and 10 or 13.5, 34 / math.sqrt(count))
  local offset = vec2(spacing * math.sqrt(index - 0.6), 0):rotate(index * GOLDEN_ANGLE + (bin or 0))
  return isHome and vec2(offset.x, offset.y * 2.5) or offset
end

return layout
