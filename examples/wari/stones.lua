-- The stones as the player sees them: they follow the rules one at a time, carried from bin to bin in a hand.

local layout = require "layout"
local rules = require "rules"

local stones = {}

local SECONDS_PER_STONE = 0.14
local GLIDE_RATE = 18
local HAND_LIFT = vec2(0, 26)
local CLICK = { Waveform = SOUND_SINEWAVE, StartFrequency = 0.45, SustainTime = 0.02, DecayTime = 0.16 }

---@class wari.Stone
---@field id integer
---@field x number
---@field y number
---@field place vec2 Where it is gliding to.

---@class wari.Stones
---@field heaps table<integer, wari.Stone[]> By bin.
---@field hand wari.Stone[]
---@field path integer[] The bins still to be sown, one for each stone in the hand.
---@field untilDrop number Seconds.

---@param heap wari.Stone[]
---@param center vec2
---@param bin integer? Nil for the hand.
local function arrange(heap, center, bin)
  for i, stone in ipairs(heap) do
    stone.place = center + layout.stoneOffset(i, #heap, bin)
  end
end

---Takes the hand to the next bin to be sown.
---@param shown wari.Stones
local function moveHand(shown)
  if shown.path[1] then
    arrange(shown.hand, layout.binCenters[shown.path[1]] + HAND_LIFT)
  end
end

---@param position wari.Position
---@return wari.Stones
function stones.new(position)
  local heaps, id = {}, 0
  for bin = 0, rules.BINS - 1 do
    local center = layout.binCenters[bin]
    heaps[bin] = {}
    for i = 1, position.bins[bin] do
      id = id + 1
      heaps[bin][i] = { id = id, x = center.x, y = center.y, place = center }
    end
    arrange(heaps[bin], center, bin)
  end
  return { heaps = heaps, hand = {}, path = {}, untilDrop = 0 }
end

---Picks up a bin's stones, to drop one in each bin of `path`.
---@param shown wari.Stones
---@param from integer
---@param path integer[]
function stones.sow(shown, from, path)
  shown.hand, shown.heaps[from] = shown.heaps[from], {}
  shown.path, shown.untilDrop = path, 1.5 * SECONDS_PER_STONE
  moveHand(shown)
end

---@param shown wari.Stones
---@return boolean
function stones.isSowing(shown)
  return #shown.hand > 0
end

---@param heap wari.Stone[]
---@param seconds number
local function glide(heap, seconds)
  local part = math.min(1, GLIDE_RATE * seconds)
  for _, stone in ipairs(heap) do
    stone.x, stone.y = stone.x + (stone.place.x - stone.x) * part, stone.y + (stone.place.y - stone.y) * part
  end
end

---@param shown wari.Stones
---@param seconds number
function stones.update(shown, seconds)
  shown.untilDrop = shown.untilDrop - seconds
  if stones.isSowing(shown) and shown.untilDrop <= 0 then
    local bin = table.remove(shown.path, 1)
    table.insert(shown.heaps[bin], table.remove(shown.hand))
    arrange(shown.heaps[bin], layout.binCenters[bin], bin)
    moveHand(shown)
    shown.untilDrop = SECONDS_PER_STONE
    sound(CLICK, 0.5, rules.isHome(bin) and 1.5 or 1)
  end

  glide(shown.hand, seconds)
  for _, heap in pairs(shown.heaps) do
    glide(heap, seconds)
  end
end

return stones
