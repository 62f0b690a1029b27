-- luacheck: ignore 213/_.+ (a loop that holds expectations must not hide _)

local RED, GREEN, BLUE, BLACK = color(255, 0, 0), color(0, 255, 0), color(0, 0, 255), color(0, 0, 0)
local MAGENTA = color(255, 0, 255)

-- Three 16x16 tiles: red, green and blue.
local function plainSheet()
  local picture = image(48, 16)
  for x = 1, 48 do
    for y = 1, 16 do
      picture:set(x, y, ({ RED, GREEN, BLUE })[(x + 15) // 16])
    end
  end
  return spritesheet(picture, 16, 16), picture
end

local function newMap(width, height)
  return tilemap(width or 10, height or 10, (plainSheet()))
end

local function paint(drawing, backdrop)
  local canvas = image(64, 64)
  setContext(canvas)
  pushMatrix()
  pushStyle()
  background(backdrop or BLACK)
  drawing()
  popStyle()
  popMatrix()
  setContext()
  return function(x, y)
    return color(canvas:get(x, y))
  end
end

local function pictureOf(drawable)
  return paint(function()
    drawable:draw()
  end)
end

local function refuses(cause, action, ...)
  _:expect(select(2, pcall(action, ...))).matches(cause)
end

_:describe("A map's cells", function()
  _:test("hold a tile and its flips, and get gives the tile alone", function()
    local map = newMap(4, 3)
    map:set(4, 3, 2, tilemap.FLIP_X | tilemap.FLIP_Y)
    _:expect({ map:get(4, 3) }).equals { 2 }
    _:expect(map:getFlips(4, 3)).is(tilemap.TURN_AROUND)
    _:expect({ map.width, map.height, map.tileWidth, map.pixelWidth, map.pixelHeight }).equals { 4, 3, 16, 64, 48 }
  end)

  _:test("outside the map are empty, and cannot be set", function()
    local map = newMap(2, 2)
    for _index, outside in ipairs { 0, 3, -1, 2 ^ 32 + 1, math.mininteger, math.huge, 0 / 0 } do
      map:set(outside, 1, 1)
      map:setTint(1, outside, RED)
      _:expect(map:get(outside, 1) + map:get(1, outside)).is(0)
    end
    _:expect(map:get(1, 1) + map:get(1, 2) + map:get(2, 1) + map:get(2, 2)).is(0)
  end)

  _:test("are filled whole, or by a box that may overhang", function()
    local map = newMap(3, 2)
    map:fill(1)
    map:fill(2, 2, 2, math.huge, 5)
    map:fill(3, -5, -5, 7, 7)
    map:fill(3, 3, 1, -1, 1)
    _:expect({ map:get(1, 1), map:get(2, 1), map:get(3, 1), map:get(1, 2), map:get(3, 2) }).equals { 3, 1, 1, 1, 2 }
  end)

  _:test("convert to and from points", function()
    local map = newMap()
    _:expect({ map:cellAt(0, 0) }).equals { 1, 1 }
    _:expect({ map:cellAt(31.9, 32) }).equals { 2, 3 }
    _:expect({ map:cellAt(-0.1, 500) }).equals { 0, 32 }
    _:expect({ map:cellCenter(2, 3) }).equals { 24, 40 }
  end)

  _:test("refuse what is no tile, and sizes past the limits", function()
    local map = newMap()
    refuses("there is no tile 4.*1 to 3", map.set, map, 1, 1, 4)
    refuses("there is no tile %-1", map.fill, map, -1)
    refuses("flips", map.set, map, 1, 1, 1, 99)
    refuses("got 0 by 5", newMap, 0, 5)
    refuses("got 5000 by 5000", newMap, 5000, 5000)
    refuses("spritesheet expected", tilemap, 5, 5, {})
    refuses("no layer 'roof'.*main", map.layer, map, "roof")
    refuses("no layer 2", map.layer, map, 2)
  end)
end)

_:describe("Drawing a map", function()
  _:test("puts cell (1, 1) at the origin, with y up", function()
    local map = newMap()
    map:set(1, 1, 1)
    map:set(2, 3, 3)
    local pixel = pictureOf(map)
    _:expect({ pixel(1, 1), pixel(16, 16), pixel(17, 16), pixel(17, 33) }).equals { RED, RED, BLACK, BLUE }
  end)

  _:test("shows no seam and no neighbouring cell, at any position and scale", function()
    local map = newMap(200, 200)
    map:fill(2)
    local stream, strays = randomStream(1), 0
    for round = 1, 40 do
      local pixel = paint(function()
        (round % 2 == 0 and smooth or noSmooth)()
        local zoom = 0.3 + 3 * stream:random()
        rotate(round % 5 == 0 and 360 * stream:random() or 0)
        scale(round % 3 == 0 and -zoom or zoom, round % 4 == 0 and -zoom or zoom)
        translate(-1000 - 500 * stream:random(), -1000 - 500 * stream:random())
        map:draw()
      end, MAGENTA)
      for index = 0, 64 * 64 - 1 do
        strays = strays + (pixel(index % 64 + 1, index // 64 + 1) == GREEN and 0 or 1)
      end
    end
    _:expect(strays).is(0)
  end)

  _:test("turns a tile the way that the constant says", function()
    local sheet, picture = plainSheet()
    picture:set(1, 16, BLUE)
    local corners =
      { TURN_RIGHT = { 16, 16 }, TURN_LEFT = { 1, 1 }, TURN_AROUND = { 16, 1 }, FLIP_DIAGONAL = { 1, 16 } }
    for name, corner in pairs(corners) do
      local map = tilemap(1, 1, sheet)
      map:set(1, 1, 1, tilemap[name])
      _:expect(pictureOf(map)(corner[1], corner[2]), name).is(BLUE)
    end
  end)

  _:test("multiplies the cell's, the layer's and the style's tints", function()
    local map = newMap()
    map:fill(1)
    map:setTint(1, 1, 128, 255, 255)
    map:setTint(2, 1, color(0, 0, 0, 0))
    map:setTint(3, 1, BLUE)
    map:setTint(3, 1)
    map:layer(1).tint = color(128, 255, 255)
    local pixel = paint(function()
      tint(128, 255, 255)
      map:draw()
    end)
    _:expect({ pixel(1, 1).r, pixel(17, 1).r, pixel(33, 1).r }).equals { 32, 0, 64 }
    _:expect(map:getTint(1, 1)).is(color(128, 255, 255))
  end)

  _:test("stacks layers, each of which can be drawn alone, hidden or shifted", function()
    local map = newMap()
    local top = map:addLayer("top")
    map:fill(1)
    top:set(1, 1, 2)
    _:expect(pictureOf(map)(1, 1)).is(GREEN)
    _:expect(pictureOf(top)(17, 1)).is(BLACK)
    top.offsetX, top.offsetY = 16, 32
    _:expect(pictureOf(map)(17, 33)).is(GREEN)
    top.visible = false
    _:expect(pictureOf(map)(17, 33)).is(RED)
    _:expect(map:layers()[2] == map:layer("top")).is(true)
  end)

  _:test("shows the map as it was at the call", function()
    local map = newMap()
    local pixel = paint(function()
      map:fill(1)
      map:draw()
      map:fill(2)
    end)
    _:expect(pixel(1, 1)).is(RED)
  end)

  _:test("animates tiles by the game's clock", function()
    play.start()
    local map = newMap()
    map:fill(1)
    map:animate(1, { 2, 3 }, 0.1)
    local seen = {}
    for index, frames in ipairs { 5, 1, 6 } do
      play.step(frames)
      seen[index] = pictureOf(map)(1, 1)
    end
    _:expect(seen).equals { GREEN, BLUE, GREEN }
    _:expect(map:get(1, 1)).is(1)
    map:animate(1, {})
    _:expect(pictureOf(map)(1, 1)).is(RED)
  end)

  _:test("draws nothing under a matrix that has no inverse", function()
    local map = newMap()
    map:fill(1)
    for _index, factor in ipairs { 0, 0 / 0, math.huge } do
      _:expect(paint(function()
        scale(factor)
        map:draw()
      end)(1, 1)).is(BLACK)
    end
  end)
end)

_:describe("Moving a box", function()
  local map

  _:before(function()
    map = newMap()
    map:setSolid(1)
    map:setSolid(2, "top")
    map:fill(1, 1, 1, 10, 1)
    map:fill(1, 6, 1, 1, 10)
    map:set(2, 4, 2)
  end)

  _:test("slides along a floor without catching on its joins", function()
    _:expect({ map:move(3, 16, 10, 10, 40, -5) }).equals { 43, 16, false, true }
  end)

  _:test("stops at a thin wall however fast it goes", function()
    _:expect({ map:move(3, 20, 10, 10, 1e12, 0) }).equals { 70, 20, true, false }
    _:expect({ map:move(1e6, 20, 10, 10, -1e9, 0) }).equals { 96, 20, true, false }
  end)

  _:test("follows its diagonal, not one axis and then the other", function()
    map:set(4, 4, 1)
    _:expect({ map:move(20, 22, 8, 8, 48, 48) }).equals { 40, 70, true, false }
  end)

  _:test("fits through a gap of exactly its own size", function()
    map:set(6, 3, 0)
    _:expect({ map:move(48, 32, 16, 16, 64, 0) }).equals { 112, 32, false, false }
  end)

  _:test("passes a platform from below and from the side, and lands on it", function()
    _:expect({ map:move(18, 20, 10, 10, 0, 60) }).equals { 18, 80, false, false }
    _:expect({ map:move(0, 50, 10, 10, 40, 0) }).equals { 40, 50, false, false }
    _:expect({ map:move(18, 80, 10, 10, 0, -60) }).equals { 18, 64, false, true }
    _:expect(map:isSolid(2, 4)).is(false)
  end)

  _:test("can leave a wall that it starts in", function()
    _:expect({ map:move(82, 40, 10, 10, -30, 0) }).equals { 52, 40, false, false }
  end)

  _:test("meets every layer on a map, and one on a layer", function()
    local crates = map:addLayer("crates")
    crates.solid, crates.visible = true, false
    crates:set(3, 2, 3)
    _:expect((map:move(0, 16, 10, 10, 500, 0))).is(22)
    _:expect((map:layer(1):move(0, 16, 10, 10, 500, 0))).is(70)
  end)

  _:test("refuses numbers that are not finite, and negative sizes", function()
    refuses("finite", map.move, map, 0 / 0, 0, 1, 1, 0, 0)
    refuses("finite", map.move, map, 0, 0, 1, 1, 0, math.huge)
    refuses("negative", map.move, map, 0, 0, -1, 1, 0, 0)
  end)
end)
