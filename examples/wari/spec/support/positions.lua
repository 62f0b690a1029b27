-- Writes positions as text, bin 0 first.

local positions = {}

function positions.parse(words, turn)
  local bins, bin = {}, 0
  for stones in words:gmatch("%d+") do
    bins[bin], bin = tonumber(stones), bin + 1
  end
  return { bins = bins, turn = turn, moves = 0 }
end

function positions.show(position)
  return table.concat(position.bins, " ", 0, 13)
end

return positions
