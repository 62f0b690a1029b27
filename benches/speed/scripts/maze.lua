-- Finds a path across a 256x256 maze, whose one way through is thousands of steps long.

local SIDE, WALL, FLOOR = 256, 1, 2

---Carves corridors between the even cells, depth first.
---@return Tilemap
local function carve()
  local map = tilemap(SIDE, SIDE, spritesheet(image(32, 16), 16, 16))
  map:setSolid(WALL)
  map:fill(WALL)
  map:set(2, 2, FLOOR)
  local trail = { { 2, 2 } }
  while trail[1] do
    local x, y = table.unpack(trail[#trail])
    local choices = {}
    for _, to in ipairs { { x + 2, y }, { x - 2, y }, { x, y + 2 }, { x, y - 2 } } do
      if to[1] < SIDE and to[2] < SIDE and map:get(to[1], to[2]) == WALL then
        choices[#choices + 1] = to
      end
    end
    if choices[1] then
      local to = choices[math.random(#choices)]
      map:set((x + to[1]) // 2, (y + to[2]) // 2, FLOOR)
      map:set(to[1], to[2], FLOOR)
      trail[#trail + 1] = to
    else
      trail[#trail] = nil
    end
  end
  return map
end

-- Several mazes take turns, so that the processor cannot learn one by heart.
local mazes, turn = {}, 0
for index = 1, 8 do
  mazes[index] = carve()
end

---@param options? GridOptions
return function(options)
  turn = turn % #mazes + 1
  return #assert(grid.path(mazes[turn], 2, 2, SIDE - 2, SIDE - 2, options))
end
