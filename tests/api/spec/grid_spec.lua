-- luacheck: ignore 213/_.+ (a loop that holds expectations must not hide _)

-- Rows are written from the top. "#" is blocked, and a digit is a cost.
local function areaOf(rows)
  local function at(x, y)
    return rows[#rows + 1 - y]:sub(x, x)
  end
  return {
    width = #rows[1],
    height = #rows,
    blocked = function(x, y)
      return at(x, y) == "#"
    end,
    cost = function(x, y)
      return tonumber(at(x, y))
    end,
  }
end

local function mapOf(rows)
  local area, map = areaOf(rows), tilemap(#rows[1], #rows, spritesheet(image(10, 1), 1, 1))
  map:setSolid(10)
  for tile = 1, 9 do
    map:setCost(tile, tile)
  end
  for y = 1, area.height do
    for x = 1, area.width do
      map:set(x, y, area.blocked(x, y) and 10 or area.cost(x, y) or 0)
    end
  end
  return map
end

local function layerOf(rows)
  local map = mapOf(rows)
  local cover = map:addLayer("cover")
  cover:fill(10)
  return map:layer(1)
end

local function refuses(cause, action, ...)
  _:expect(select(2, pcall(action, ...))).matches(cause)
end

for kind, make in pairs { functions = areaOf, ["a map"] = mapOf, ["a layer"] = layerOf } do
  _:describe("A grid of " .. kind, function()
    _:test("has shadows behind its walls", function()
      local area = make { ".....", ".#...", "....." }
      local seen = {}
      for _index, cell in ipairs(grid.fov(area, 1, 2)) do
        seen[cell.x .. "," .. cell.y] = true
      end
      _:expect({ seen["1,2"], seen["2,2"], seen["3,3"] }).equals { true, true, true }
      _:expect(seen["3,2"] or seen["4,3"]).is(nil)
      _:expect({ grid.lineOfSight(area, 1, 2, 3, 3), grid.lineOfSight(area, 1, 2, 5, 2) }).equals { true, false }
      _:expect(#grid.fov(area, 4, 2, 1)).is(5)
      _:expect(#grid.fov(area, 4, 2, 1.5)).is(9)
    end)

    _:test("has paths that go round what is dear", function()
      local steps, cost = grid.path(make { "...", ".9." }, 1, 1, 3, 1)
      _:expect(steps).equals { { x = 1, y = 2 }, { x = 2, y = 2 }, { x = 3, y = 2 }, { x = 3, y = 1 } }
      _:expect(cost).is(4)
      _:expect(#grid.path(make { "...", ".2." }, 1, 1, 3, 1)).is(2)
    end)

    _:test("has diagonal steps, which cut corners only if allowed", function()
      local area = make { "..", ".#" }
      _:expect(#grid.path(area, 1, 1, 2, 2, { diagonal = true })).is(2)
      _:expect(select(2, grid.path(area, 1, 1, 2, 2, { diagonal = true, cutCorners = true }))).is(math.sqrt(2))
      _:expect(select(2, grid.path(make { "..", ".." }, 1, 1, 2, 2, { diagonal = true, diagonalCost = 1 }))).is(1)
    end)

    _:test("has no path into a wall, through one, outside or past maxCost", function()
      local area = make { "...#." }
      _:expect(grid.path(area, 1, 1, 4, 1) or grid.path(area, 1, 1, 5, 1) or grid.path(area, 0, 1, 1, 1)).is(nil)
      _:expect((grid.path(area, 1, 1, 3, 1, { maxCost = 1 }))).is(nil)
      _:expect(#grid.path(area, 4, 1, 5, 1), "out of a wall").is(1)
      _:expect({ grid.path(area, 1, 1, 1, 1) }).equals { {}, 0 }
    end)

    _:test("has distances from the nearest of several cells", function()
      local distances = grid.distances(make { ".3...#." }, { { x = 1, y = 1 }, vec2(5, 1) })
      _:expect({ distances:get(1, 1), distances:get(2, 1), distances:get(3, 1) }).equals { 0, 3, 2 }
      _:expect(distances:get(6, 1) or distances:get(7, 1) or distances:get(0, 9) or distances:next(1, 1)).is(nil)
      _:expect({ distances:next(3, 1) }).equals { 4, 1 }
    end)

    _:test("has regions", function()
      local area = make { "#..", ".##" }
      local regions = grid.regions(area)
      _:expect({ regions.count, regions:get(1, 1), regions:get(3, 2), regions:size(2) }).equals { 2, 1, 2, 2 }
      _:expect(regions:get(1, 2)).is(nil)
      _:expect(grid.regions(area, { diagonal = true, cutCorners = true }).count).is(1)
    end)
  end)
end

_:describe("A grid's functions", function()
  _:test("are asked about each cell once, and only about cells inside", function()
    local asked, twice = {}, 0
    local area = areaOf { "....", "....", "...." }
    function area.blocked(x, y)
      assert(x >= 1 and x <= 4 and y >= 1 and y <= 3)
      twice = twice + (asked[x .. "," .. y] or 0)
      asked[x .. "," .. y] = 1
    end
    grid.distances(area, 2, 2, { diagonal = true })
    _:expect(twice).is(0)
  end)

  _:test("need no cost, and paths are then as long as the distance map says", function()
    local stream, compared = randomStream(2), 0
    for round = 1, 30 do
      local walls = {}
      for index = 1, 144 do
        walls[index] = stream:random() < 0.3
      end
      local area = { width = 12, height = 12 }
      function area.blocked(x, y)
        return walls[(y - 1) * 12 + x]
      end
      local options = { maxCost = round % 2 == 0 and 9 or nil }
      local distances = grid.distances(area, 6, 6, options)
      for index = 0, 143 do
        local x, y = index % 12 + 1, index // 12 + 1
        local steps = grid.path(area, 6, 6, x, y, options)
        _:expect(steps and #steps).is(distances:get(x, y))
        compared = compared + (steps and 1 or 0)
      end
    end
    _:expect(compared).above(1000)
  end)

  _:test("give cells that are ordinary tables of their own, whatever the collector does", function()
    local area = { width = 3000, height = 1, blocked = function() end }
    for _index, mode in ipairs { "generational", "incremental" } do
      collectgarbage(mode)
      local steps = assert(grid.path(area, 1, 1, 3000, 1))
      steps[1].seen, steps[2].x = true, nil
      collectgarbage()
      _:expect({ steps[1], steps[2], steps[2999] })
        .equals { { x = 2, y = 1, seen = true }, { y = 1 }, { x = 3000, y = 1 } }
    end
  end)

  _:test("may give costs below 1, and the path is still the cheapest", function()
    local area = areaOf { ".....", "....." }
    function area.cost(_x, y)
      return y == 2 and 0.125 or 1
    end
    _:expect(select(2, grid.path(area, 1, 1, 5, 1))).is(1.625)
  end)

  _:test("pass their errors on, and are checked", function()
    local area = areaOf { "..." }
    refuses("no option 'diagonals'", grid.path, area, 1, 1, 3, 1, { diagonals = true })
    refuses("diagonalCost", grid.path, area, 1, 1, 3, 1, { diagonalCost = 0 })
    refuses("radius", grid.fov, area, 1, 1, 0 / 0)
    refuses("blocked", grid.regions, { width = 1, height = 1 })
    refuses("got 99999 by 1", grid.regions, { width = 99999, height = 1, blocked = print })
    for _index, cost in ipairs { 0, -1, 0 / 0, "dear" } do
      function area.cost()
        return cost
      end
      refuses("cost of cell 2, 1", grid.path, area, 1, 1, 3, 1)
    end
    function area.blocked()
      error("no such room")
    end
    refuses("no such room", grid.fov, area, 1, 1)
  end)

  _:test("do not pretend that hexagons are squares", function()
    refuses("hexagonal", grid.regions, tilemap.load(asset .. "assets/tiled/hexagonal-x-odd.tmx"))
  end)
end)
