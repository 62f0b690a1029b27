-- luacheck: ignore 213/_.+ (a loop that holds expectations must not hide _)

-- The maps were saved by Tiled 1.8.2, and the pictures are what its tmxrasterizer made of them with --no-smoothing.
-- That version cannot read templates, so its picture of objects.tmx is of a copy with them detached.

local function load(name)
  return tilemap.load(asset .. ("assets/tiled/" .. name))
end

-- The greatest difference in any channel of any pixel between a map and Tiled's picture, both over grey.
local function difference(map, name)
  local expected = readImage(asset .. ("assets/tiled/pictures/" .. name .. ".png"))
  _:expect({ map.pixelWidth, map.pixelHeight }, name).equals { expected.width, expected.height }
  local function paint(drawing)
    local canvas = image(expected.width, expected.height)
    setContext(canvas)
    background(90)
    noSmooth()
    drawing()
    setContext()
    return canvas
  end
  local ours = paint(function()
    map:draw()
  end)
  local theirs = paint(function()
    sprite(expected, expected.width / 2, expected.height / 2)
  end)
  local worst = 0
  for y = 1, ours.height do
    for x = 1, ours.width do
      local r, g, b = ours:get(x, y)
      local red, green, blue = theirs:get(x, y)
      worst = math.max(worst, math.abs(r - red), math.abs(g - green), math.abs(b - blue))
    end
  end
  return worst
end

local function box(object)
  return { object.x, object.y, object.width, object.height }
end

_:describe("A Tiled map's picture", function()
  _:before(function()
    play.start()
  end)

  -- stylua: ignore
  local files = {
    "flips.tmx", "flips.tmj", "layers.tmx", "layers.tmj", "objects.tmx", "objects.tmj",
    "order-right-down.tmx", "order-right-up.tmx", "order-left-down.tmx", "order-left-up.tmx", "halves.tmx",
    "isometric.tmx", "isometric.tmj", "infinite.tmx", "infinite.tmj", "infinite-staggered.tmx",
    "staggered-x-odd.tmx", "staggered-x-even.tmx", "staggered-x-even.tmj",
    "staggered-y-odd.tmx", "staggered-y-even.tmx", "hexagonal-y-odd.tmx", "hexagonal-y-even.tmx",
    "hexagonal-x-odd.tmx", "hexagonal-x-even.tmx", "hexagonal-x-even.tmj",
  }
  for _index, file in ipairs(files) do
    _:test("is exactly Tiled's for " .. file, function()
      _:expect(difference(load(file), file:sub(1, -5))).is(0)
    end)
  end

  _:test("keeps all eight flips while tiles and objects are animated", function()
    local map = load("flips.tmx")
    play.step(9)
    _:expect(difference(map, "flips-later")).is(0)
    _:expect(difference(map, "flips")).above(100)
  end)

  _:test("is Tiled's but for rounding under opacity and tint", function()
    _:expect(difference(load("blended.tmx"), "blended")).atMost(3)
    _:expect(difference(load("blended.tmj"), "blended")).atMost(3)
  end)

  _:test("shifts by parallax only when asked", function()
    local map = load("layers.tmx")
    map:setParallax(2 + 20, 0)
    _:expect(difference(map, "layers")).above(0)
    map:setParallax(2 + 40, 0)
    _:expect(difference(map, "layers"), "half of 40 is one whole repeat of the sky").is(0)
  end)
end)

_:describe("A Tiled map's cells", function()
  _:test("are the same in every encoding", function()
    local files = { "xml.tmx", "json-tileset.json" }
    for _index, encoding in ipairs { "csv", "base64", "zlib", "gzip", "zstd" } do
      table.move({ encoding .. ".tmx", encoding .. ".tmj" }, 1, 2, #files + 1, files)
    end
    for _index, file in ipairs(files) do
      local map = load("encodings/" .. file)
      local cells = { map:get(1, 2), map:get(2, 2), map:get(3, 2), map:get(1, 1), map:get(2, 1), map:get(3, 1) }
      _:expect(cells, file).equals { 1, 2, 3, 0, 5, 6 }
      _:expect({ map:getFlips(2, 1), map:getFlips(3, 1) }, file).equals { tilemap.FLIP_X, tilemap.TURN_LEFT }
      _:expect(map:isSolid(1, 2), file).is(true)
    end
  end)

  _:test("start at the bottom left of an infinite map's negative chunks", function()
    local map = load("infinite.tmx")
    _:expect({ map.width, map.height, map:get(14, 18), map:get(17, 16) }).equals { 32, 32, 1, 5 }
    _:expect(box(map:object("mark"))).equals { 88, 152, 8, 8 }
  end)

  _:test("lie within the picture when layers are offset", function()
    local map = load("layers.tmx")
    _:expect({ map:bounds() }).equals { 2, 3, 48, 40 }
    _:expect({ map:cellCenter(1, 1) }).equals { 6, 7 }
    _:expect({ map:layer("walls"):move(10, 30, 4, 4, 0, -100) }).equals { 10, 11, false, true }
  end)

  _:test("follow an isometric map's diamonds", function()
    local map = load("isometric.tmx")
    _:expect({ map:cellCenter(1, 4) }, "the top cell").equals { 32, 32 }
    _:expect({ map:cellAt(65, 16) }, "the right cell").equals { 5, 4 }
    _:expect(select(2, pcall(map.move, map, 0, 0, 1, 1, 1, 1))).matches("orthogonal")
  end)
end)

_:describe("A Tiled map's layers", function()
  _:test("are listed from the bottom, and found by name or path", function()
    local map, found = load("layers.tmx"), {}
    for index, layer in ipairs(map:layers()) do
      found[index] = layer.kind .. " " .. layer.name
    end
    _:expect(found).equals { "image sky", "group town", "tiles ground", "tiles roofs", "tiles walls" }
    local roofs = map:layer("town/roofs")
    _:expect({ roofs.offsetX, roofs.offsetY, roofs.visible, map:layer(5).visible }).equals { 4, 5, true, false }
    _:expect(select(2, pcall(map:layer("sky").get, map:layer("sky"), 1, 1))).matches("'sky' is not a tile layer")
  end)
end)

for _index, file in ipairs { "objects.tmx", "objects.tmj" } do
  _:describe("The data in " .. file, function()
    _:test("objects are boxes from their bottom-left corner, with y up", function()
      local map = load(file)
      local door = map:objects("exit")[1]
      _:expect({ door.name, door.shape, door.layer, door.properties.to })
        .equals { "door", "rectangle", "zones", "cellar" }
      _:expect(box(door)).equals { 8, 40, 24, 8 }
      _:expect(box(map:object("start"))).equals { 12, 14, 0, 0 }
      _:expect(map:object(map.properties.boss).shape).is("ellipse")
      _:expect(map:object("sign").text).is("Keep out")
      _:expect({ #map:objects(), #map:layer("things"):objects(), map:object("nobody") }).equals { 10, 3 }
    end)

    _:test("turned objects and polygons keep their place", function()
      local map = load(file)
      _:expect(box(map:object("plank"))).equals { 56, 44, 10, 4 }
      _:expect(map:object("plank").rotation).is(-90)
      _:expect(map:object("roof").points).equals { vec2(16, 32), vec2(24, 40), vec2(32, 32) }
      _:expect(map:object("patrol").points).equals { vec2(40, 24), vec2(40, 14), vec2(36, 14) }
      _:expect(box(map:object("patrol"))).equals { 36, 14, 4, 10 }
    end)

    _:test("an object has its own values, over its template's, over its tile's", function()
      local map = load(file)
      local crate, heavy = map:object("crate"), map:object("heavy")
      _:expect({ crate.tile, crate.class, crate.properties.weight }).equals { 6, "wall", 3 }
      _:expect(heavy.properties).equals { weight = 9, loot = "gold", solid = true, sound = "thud" }
      _:expect(box(heavy)).equals { 20, 12, 16, 16 }
    end)

    _:test("properties keep their types", function()
      local map = load(file)
      local given = map.properties
      _:expect({ given.title, given.story, given.dark, given.lit }).equals { "Café", "one\ntwo", true, false }
      _:expect(tostring(given.depth) .. " " .. tostring(given.gravity)).is("-3 9.0")
      _:expect({ given.glow, map.backgroundColor }).equals { color(16, 32, 48, 128), color(32, 64, 96) }
      _:expect(tilemap.load(given.next).width).is(16)
    end)

    _:test("tiles have classes, shapes, solidity and costs", function()
      local map = load(file)
      local wall = map:tileInfo(6)
      _:expect({ wall.tileset, wall.id, wall.class, wall.width }).equals { "letters", 0, "wall", 8 }
      _:expect(box(wall.objects[1])).equals { 1, 1, 4, 5 }
      _:expect(map:tileInfo(2), "a gap in a collection").is(nil)
      _:expect(map:tileSprite(5).width).is(12)
      _:expect({ map:move(17, 30, 4, 4, 0, -50) }, "onto a platform").equals { 17, 8, false, true }
      _:expect(select(2, grid.path(map, 3, 1, 2, 1))).is(2.5)
    end)
  end)
end

_:describe("A newer Tiled's files", function()
  _:test("give classes, lists and parts of images", function()
    for _index, file in ipairs { "newer.tmx", "newer.tmj" } do
      local map = load(file)
      _:expect(map.class, file).is("cave")
      _:expect(map.properties, file).equals { stats = { health = 7, drop = { item = "key" } }, waves = { 3, "boss" } }
      _:expect({ map:object(1).class, map:object(1).shape }, file).equals { "hero", "capsule" }
      _:expect({ map:tileInfo(1).width, map:tileInfo(1).height }, file).equals { 4, 2 }
      _:expect(box(map:object(2)), file).equals { 4, 6, 8, 4 }
    end
  end)
end)

_:describe("A broken map", function()
  _:test("is named in the error, with the cause", function()
    _:expect(select(2, pcall(load, "flip.tmx"))).matches("flip%.tmx.*flips%.tmx")
    _:expect(select(2, pcall(load, "parts/letters.tsx"))).matches("letters%.tsx: this is not a Tiled map")
  end)
end)

_:describe("A map in a Tiled project", function()
  _:before(function()
    play.start()
  end)

  for _index, file in ipairs { "classes/rooms/room.tmx", "classes/rooms/room.tmj" } do
    _:test("has its classes' types and defaults in " .. file, function()
      local map = load(file)
      _:expect(map.properties.lamp).equals {
        glow = color(16, 32, 48),
        hum = "assets/tiled/classes/rooms/buzz.wav",
        reach = 3,
        wick = { flame = color(255, 0, 0, 128), length = 5 },
      }
      _:expect(math.type(map.properties.lamp.reach)).is("float")
      local lamp = map:object("lamp").properties
      _:expect(lamp).equals { hum = "assets/tiled/classes/hum.wav", reach = 1, wick = { length = 5 } }
    end)

    _:test("takes the tileset that only a template uses in " .. file, function()
      local map = load(file)
      local letter = map:object("letter")
      _:expect({ map:tileInfo(letter.tile).id, letter.properties.sound }).equals { 0, "thud" }
    end)
  end
end)
