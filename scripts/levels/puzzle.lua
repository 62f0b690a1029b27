-- Builds a lever puzzle: a prize in the corner of a room, behind one diagonal band of spikes for each circuit.
--
--     $ 1 2 3 . .
--     1 2 3 . . L       Each lever switches some of the circuits, and all must be down at once.
--     2 3 . . . .       The spikes start as the solution would leave them if it were pulled from all down,
--     3 . . L . L       so pulling it again always opens the way.

local dice = require "rules.dice"
local lists = require "rules.lists"
local spots = require "levels.spots"

-- By size: the bands that each lever switches, and which levers to pull.
local WIRINGS = {
  { { levers = { { 1 } }, solution = { 1 } } },
  { { levers = { { 1 }, { 1, 2 } }, solution = { 1, 2 } } },
  {
    { levers = { { 1, 2 }, { 2, 3 }, { 2 } }, solution = { 1, 2, 3 } },
    { levers = { { 1, 2 }, { 2, 3 }, { 3 } }, solution = { 1, 3 } },
    { levers = { { 1, 2 }, { 2, 3 }, { 1, 2, 3 } }, solution = { 1, 2, 3 } },
    { levers = { { 1, 2 }, { 1, 3 }, { 1, 2, 3 } }, solution = { 2, 3 } },
  },
}

local puzzle = {}

puzzle.CIRCUITS = { "red", "blue", "green" }

---@param corner GridCell
---@param cell GridCell
---@return integer
local function bandOf(corner, cell)
  return math.abs(cell.x - corner.x) + math.abs(cell.y - corner.y)
end

---Where the levers would stand, if a puzzle fits this corner without shutting any entrance.
---@param level Level
---@param room Room
---@param corner GridCell
---@param size integer
---@return GridCell[]?
local function planLevers(level, room, corner, size)
  local levers = {}
  for _, cell in ipairs(room:cells()) do
    local band = bandOf(corner, cell)
    if band <= size and (room:isBesideEntrance(cell) or not spots.isEmpty(level, cell)) then
      return nil
    end
    if band > size + 2 and #levers < size and spots.isClear(level, cell, room) then
      local touching = lists.filter(levers, function(lever)
        return math.abs(lever.x - cell.x) <= 1 and math.abs(lever.y - cell.y) <= 1
      end)
      levers[#levers + 1] = #touching == 0 and cell or nil
    end
  end
  return #levers == size and levers or nil
end

---@param level Level
---@param rng RandomStream
---@param room Room
---@param corner GridCell
---@param levers GridCell[]
local function build(level, rng, room, corner, levers)
  local circuits = dice.shuffled(rng, puzzle.CIRCUITS)
  for _, cell in ipairs(room:cells()) do
    local band = bandOf(corner, cell)
    if band >= 1 and band <= #levers then
      level:add(cell, { kind = "spikes", circuit = circuits[band] })
    end
  end
  local wiring = dice.pick(rng, WIRINGS[#levers])
  for i, cell in ipairs(dice.shuffled(rng, levers)) do
    local lever = level:add(cell, { kind = "lever", solid = true, circuits = {} })
    for j, band in ipairs(wiring.levers[i]) do
      lever.circuits[j] = circuits[band]
    end
  end
  for _, i in ipairs(wiring.solution) do
    for _, band in ipairs(wiring.levers[i]) do
      level.raised[circuits[band]] = not level.raised[circuits[band]]
    end
  end
end

---Builds a puzzle in one of the rooms, with fewer levers than asked if there is no space for so many.
---@param level Level
---@param rng RandomStream
---@param rooms Room[] Still unfurnished.
---@param size integer
---@return GridCell? corner Where the caller must put the prize.
function puzzle.place(level, rng, rooms, size)
  for _, room in ipairs(dice.shuffled(rng, rooms)) do
    if room.right - room.left > size and room.top - room.bottom > size then
      for _, y in ipairs { room.top, room.bottom } do
        for _, x in ipairs(dice.shuffled(rng, { room.left, room.right })) do
          local corner = { x = x, y = y }
          local levers = planLevers(level, room, corner, size)
          if levers then
            build(level, rng, room, corner, levers)
            return corner
          end
        end
      end
    end
  end
  return size > 1 and puzzle.place(level, rng, rooms, size - 1) or nil
end

return puzzle
