-- The projects are small ones in LDtk's format. Each tile of tiles.png is one colour, with a white top-left pixel, and
-- the right half of the blue one is clear.

local RED, GREEN, BLUE, YELLOW = { 200, 0, 0 }, { 0, 200, 0 }, { 0, 0, 200 }, { 200, 200, 0 }
local WHITE, BLACK, ORANGE = { 255, 255, 255 }, { 0, 0, 0 }, { 200, 100, 0 }

local function load(level, file)
  return tilemap.load(asset .. ("assets/ldtk/" .. (file or "world.ldtk")), level)
end

-- Gives a function of LDtk's own pixels, from (0, 0) at the level's top left, with a margin of 8 around them.
local function picture(map, drawn)
  local canvas = image(map.pixelWidth + 16, map.pixelHeight + 16)
  setContext(canvas)
  background(0)
  noSmooth()
  pushMatrix()
  translate(8, 8)
  drawn = drawn or map
  drawn:draw()
  popMatrix()
  setContext()
  return function(x, down)
    local r, g, b = canvas:get(x + 9, map.pixelHeight + 8 - down)
    return { r, g, b }
  end
end

local function box(it)
  return { it.x, it.y, it.width, it.height }
end

local function start()
  play.start()
end

_:describe("An LDtk level", function()
  _:before(start)

  _:test("is the first unless one is named, by its name or its iid", function()
    _:expect({ load().level.name, load("Hall").level.name, load("sky").level.name }).equals { "Cave", "Hall", "Sky" }
    _:expect(function()
      load("Cavee")
    end).throws("there is no level 'Cavee' (did you mean 'Cave'?); it has 4: Cave, Hall, Sky, Cellar")
    _:expect(function()
      load(nil, "world/Hall.ldtkl")
    end).throws("load the .ldtk file, and name the level")
  end)

  _:test("has its size, colour and fields, and its layers from the bottom up", function()
    local map, layers = load(), {}
    for index, layer in ipairs(map:layers()) do
      layers[index] = ("%s %s %d"):format(layer.name, layer.kind, layer.tileWidth)
    end
    _:expect(layers).equals { "Ground integers 8", "Decor tiles 8", "Fine integers 4", "Things objects 8" }
    _:expect({ map.width, map.height, map.pixelWidth, map.pixelHeight }).equals { 4, 3, 32, 24 }
    _:expect(map.backgroundColor).is(color(16, 32, 48))
    _:expect(map.properties).equals { title = "Café", exit = vec2(28, 20) }
  end)

  _:test("keeps its cells at the top when it ends partway through one", function()
    local map = load("Hall")
    _:expect({ map:bounds() }).equals { 0, -4, 40, 24 }
    _:expect({ map:layer("Ground"):move(10, 15, 2, 2, 0, -99) }).equals { 10, 4, false, true }
    local at = picture(map)
    _:expect({ at(35, 19), at(36, 19), at(35, 20) }).equals { { 128, 128, 128 }, BLACK, BLACK }
  end)

  _:test("loads as LDtk 0.6 saved it", function()
    local map = load(nil, "old.ldtk")
    _:expect({ map:get(1, 2), map:get(2, 1), map:get(1, 1) }).equals { 1, 2, 0 }
    _:expect(map:layer("Ground").values).equals { wall = 1, mud = 2 }
    _:expect({ map:object("Crate").tile, box(map:object("Crate")) }).equals { 6, { 8, 12, 8, 4 } }
  end)
end)

_:describe("An LDtk level's picture", function()
  _:before(start)

  _:test("has stacked, flipped and translucent tiles", function()
    local map = load()
    local at = picture(map)
    _:expect({ at(1, 1), at(6, 1) }).equals { BLUE, GREEN }
    _:expect({ at(8, 0), at(15, 7) }).equals { YELLOW, WHITE }
    _:expect(at(20, 4)).equals { 100, 0, 0 }
    local decor = map:layer("Decor")
    _:expect({ decor:get(1, 3), decor:getFlips(2, 3) }).equals { 3, tilemap.TURN_AROUND }
  end)

  _:test("has tiles off the grid, in the file's order", function()
    local at = picture(load())
    _:expect({ at(1, 20), at(2, 20), at(9, 20), at(10, 20) }).equals { BLACK, ORANGE, ORANGE, RED }
  end)

  _:test("shows the colours of an integer layer that has no rules", function()
    local at = picture(load())
    _:expect({ at(20, 12), at(21, 12), at(24, 15), at(25, 15) })
      .equals { BLACK, { 255, 128, 0 }, { 255, 128, 0 }, BLACK }
  end)

  _:test("shows only what the game put in a cell that it changed", function()
    local map = load()
    map:layer("Decor"):set(1, 3, 4)
    map:set(3, 1, 0)
    map:set(2, 1, 2)
    local at = picture(map)
    _:expect({ at(1, 1), at(6, 1), at(20, 20), at(12, 20) }).equals { YELLOW, YELLOW, BLACK, { 192, 160, 128 } }
    map:layer("Decor"):set(1, 3, 3)
    _:expect(picture(map)(6, 1)).equals(GREEN)
  end)

  _:test("tints and animates the tiles of a stack", function()
    local map = load()
    map:layer("Decor"):setTint(1, 3, 255, 255, 0)
    map:animate(2, { 1 }, 1)
    local at = picture(map)
    _:expect({ at(1, 1), at(6, 1) }).equals { BLACK, RED }
  end)

  _:test("has layers with an offset and an opacity, cut to the level", function()
    local map = load("Sky")
    local at = picture(map, map:layer("Far"))
    _:expect({ at(9, -1), at(9, 0), at(8, 3), at(9, 4) }).equals { BLACK, { 100, 0, 0 }, { 128, 128, 128 }, BLACK }
    _:expect(map:layer("Small").visible).is(false)
  end)

  _:test("has parallax, which may scale a layer", function()
    local map = load("Sky")
    map:setParallax(16 + 8, 8)
    local at = picture(map, map:layer("Far"))
    _:expect({ at(11, 0), at(12, 0), at(19, 0), at(20, 0) }).equals { BLACK, { 100, 0, 0 }, { 100, 0, 0 }, BLACK }
    map:layer("Small").visible = true
    at = picture(map, map:layer("Small"))
    _:expect({ at(11, 7), at(12, 7), at(15, 7), at(16, 7), at(15, 8) }).equals { BLACK, GREEN, GREEN, BLACK, BLACK }
  end)

  _:test("has its background image as the lowest layer", function()
    local map = load("Cellar")
    local at = picture(map)
    _:expect({ map:layer(1).name, map:layer(1).kind }).equals { "background", "image" }
    _:expect({ at(-1, 1), at(1, 1), at(9, 1), at(9, 9) }).equals { BLACK, BLUE, YELLOW, ORANGE }
  end)

  _:test("fits each entity's tile to its box", function()
    local at = picture(load("Hall"))
    _:expect({ at(2, 8), at(5, 11), at(6, 11), at(5, 12) }, "repeated").equals { WHITE, GREEN, BLACK, BLACK }
    _:expect({ at(11, 7), at(10, 8), at(17, 15) }, "inside").equals { BLACK, WHITE, RED }
    _:expect({ at(22, 0), at(23, 1), at(30, 0), at(35, 13) }, "nine slices").equals { WHITE, YELLOW, YELLOW, YELLOW }
  end)
end)

_:describe("An integer layer", function()
  local map, ground

  _:before(function()
    play.start()
    map = load()
    ground = map:layer("Ground")
  end)

  _:test("holds values, and is the map's own cells", function()
    _:expect({ map:get(1, 1), ground:get(3, 1), ground:get(4, 3), ground:get(1, 3) }).equals { 1, 3, 2, 0 }
    _:expect(ground.values).equals { dirt = 1, ladder = 2, stone = 3 }
    _:expect(function()
      map:set(1, 1, 4)
    end).throws("the integer layer has no value 4: it has 1, 2, 3")
  end)

  _:test("is all solid when asked by itself, until some values are said to be", function()
    _:expect({ ground:isSolid(1, 1), ground:isSolid(4, 3), map:isSolid(1, 1) }).equals { true, true, false }
    ground:setSolid("ladder", false)
    _:expect({ ground:isSolid(1, 1), ground:isSolid(4, 3) }).equals { true, false }
    ground:setSolid(3)
    _:expect({ ground:isSolid(1, 1), ground:isSolid(3, 1), map:isSolid(3, 1) }).equals { false, true, true }
  end)

  _:test("is solid in the map by its values, their groups, or as a whole", function()
    map:setSolid("Walls")
    _:expect({ map:isSolid(1, 1), map:isSolid(3, 1), map:isSolid(4, 2) }).equals { true, true, false }
    ground.solid = true
    map:setSolid(1, false)
    _:expect({ map:isSolid(1, 1), map:isSolid(4, 2) }).equals { false, true }
    _:expect(function()
      map:setSolid("ston")
    end).throws("is named 'ston' (did you mean 'stone'?)")
  end)

  _:test("does not share its values with another layer, or with tiles", function()
    map:setSolid(1)
    _:expect({ map:isSolid(3, 2), map:isSolid(3, 3) }).equals { false, false }
  end)

  _:test("stops a box on its own grid, among others", function()
    local fine = map:layer("Fine")
    map:setSolid("Walls")
    map:setSolid("spike")
    _:expect({ fine.width, fine.height, fine:cellAt(21, 8) }).equals { 8, 6, 6, 3 }
    _:expect({ map:move(2, 10, 3, 3, 99, -10) }).equals { 18, 8, true, true }
    _:expect({ map:move(2, 12, 3, 3, 99, 0) }).equals { 101, 12, false, false }
    _:expect({ map:isSolid(2, 2), map:isSolid(3, 2), map:isSolid(4, 2) }).equals { false, true, true }
    _:expect(map:solids(22, 10, 1, 1)[1].points).equals { vec2(21, 8), vec2(25, 8), vec2(25, 12), vec2(21, 12) }
  end)

  _:test("has platforms, in a space and as a body", function()
    ground:setSolid("ladder", "top")
    local space = collision.space()
    space:addMap(ground)
    local hero = space:addCharacter(collision.box(2, 10, 4, 4))
    hero:move(24, -20)
    _:expect({ hero.x, hero.y, hero.ground.tile }).equals { 26, 8, 3 }
    physics.body(ground)
    _:expect(math.abs(physics.raycast(vec2(4, 20), vec2(4, 0)).point.y - 8)).below(0.01)
  end)

  _:test("has paths, with costs", function()
    map:setSolid("Walls")
    map:setCost("ladder", 5)
    _:expect(select(2, grid.path(map, 1, 2, 4, 2))).is(7)
    _:expect(grid.path(map, 1, 2, 1, 1)).is(nil)
  end)
end)

_:describe("LDtk's tilesets and entities", function()
  _:before(start)

  _:test("give a tile its tags and data", function()
    local info = load():tileInfo(2)
    _:expect({ info.tileset, info.id, info.tags, info.data }).equals { "Colors", 1, { "Ice" }, "slippery\nand cold" }
  end)

  _:test("make tiles solid by a tag, even under another tile", function()
    local map = load()
    map:setSolid("Lava")
    _:expect(map:isSolid(1, 3)).is(false)
    map:setSolid("Ice")
    _:expect({ map:isSolid(1, 3), map:isSolid(2, 3), map:solids(1, 20, 1, 1)[1].tile }).equals { true, false, 2 }
    _:expect({ map:move(20, 18, 2, 2, -99, 0) }).equals { 8, 18, true, false }
  end)

  _:test("make an object of each entity", function()
    local hero = load():object("Hero")
    _:expect({ hero.class, hero.iid, hero.layer, hero.shape }).equals { "Hero", "hero", "Things", "ellipse" }
    _:expect({ box(hero), hero.pivot, hero.tags }).equals { { 9, 8, 6, 10 }, vec2(0.5, 0), { "actor" } }
    _:expect(hero.color).is(color(255, 0, 0))
    local hall = load("Hall")
    _:expect(hall:solids(3, 10, 1, 1)[1].object).is(hall:objects("Door")[1].id)
  end)

  _:test("convert every type of field", function()
    local map = load()
    local fields = map:object("Hero").properties
    _:expect({ math.type(fields.lives), math.type(fields.speed) }).equals { "integer", "float" }
    _:expect(map:tileSprite(fields.face).width).is(16)
    fields.face = nil
    _:expect(fields).equals {
      lives = 3,
      speed = 2,
      brave = false,
      story = "one\ntwo",
      hair = color(17, 34, 51),
      tool = "Pick",
      voice = "assets/hello.wav",
      route = { vec2(4, 20), vec2(12, 4) },
      home = { level = "Hall", iid = "door" },
    }
    _:expect(box(load(fields.home.level):object(fields.home.iid))).equals { 2, 8, 4, 12 }
  end)
end)
