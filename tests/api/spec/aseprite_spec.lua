-- luacheck: ignore 213/_.+ (a loop that holds expectations must not hide _)

local ase = require "spec.support.aseprite"
local pictures = require "spec.support.pictures"
local layer, cel = ase.layer, ase.cel

local function shown(width, height, document)
  return pictures.show(image(ase.bytes(width, height, document)))
end

local function load(width, height, document, options)
  play.start()
  local file = assert(io.open("hero.aseprite", "wb"))
  file:write(ase.bytes(width, height, document))
  file:close()
  return animation.load(asset.hero, options)
end

local function seen(picture)
  return pictures.drawn(picture.width, picture.height, function()
    sprite(picture, picture.width / 2, picture.height / 2)
  end)
end

local function refuses(cause, action, ...)
  _:expect(select(2, pcall(action, ...))).matches(cause)
end

_:describe("An Aseprite file's picture", function()
  _:test("has its layers in order, cut to the canvas", function()
    local frame = { layer "a", layer "b", cel(0, "rrr rrr"), cel(1, "gg .b", { x = -1, y = 0 }) }
    _:expect(shown(3, 2, { frame })).is("grr brr")
  end)

  _:test("leaves out hidden layers, what is in hidden groups, and reference layers", function()
    local frame = { layer("hidden", { flags = 0 }), layer("group", { group = true, flags = 0 }) }
    table.move({ layer("inside", { level = 1 }), layer("photo", { flags = 65 }), layer "plain" }, 1, 3, 3, frame)
    for index, number in ipairs { 0, 2, 3, 4 } do
      frame[#frame + 1] = cel(number, "r", { x = index - 1 })
    end
    _:expect(shown(4, 1, { frame })).is("...r")
  end)

  _:test("follows a cel's z-index", function()
    _:expect(shown(1, 1, { { layer "a", layer "b", cel(0, "r", { z = 1 }), cel(1, "g") } })).is("r")
  end)

  _:test("multiplies a cel's opacity by its layer's, and by its group's if the file says so", function()
    local frame = { layer("g", { group = true, opacity = 128 }), layer("a", { level = 1, opacity = 128 }) }
    frame[3] = cel(1, "r", { opacity = 128 })
    for flags, alpha in pairs { [0] = 128, [1] = 64, [3] = 32 } do
      _:expect({ image(ase.bytes(1, 1, { frame, flags = flags })):get(1, 1) }).equals { 255, 0, 0, alpha }
    end
  end)

  _:test("blends by each layer's mode", function()
    local expected = {
      [1] = { 78, 39, 49 }, -- multiply
      [2] = { 222, 161, 251 }, -- screen
      [4] = { 100, 100, 50 }, -- darken
      [10] = { 100, 0, 200 }, -- difference
      [15] = { 192, 92, 42 }, -- luminosity
      [16] = { 255, 200, 255 }, -- addition
      [17] = { 100, 0, 0 }, -- subtract
      [18] = { 255, 255, 51 }, -- divide
    }
    local below, above = cel(0, "x", { bytes = "\200\100\50\255" }), cel(1, "x", { bytes = "\100\100\250\255" })
    for mode, channels in pairs(expected) do
      local picture = image(ase.bytes(1, 1, { { layer "a", layer("b", { mode = mode }), below, above } }))
      _:expect(color(picture:get(1, 1)), "mode " .. mode).is(color(table.unpack(channels)))
    end
  end)

  _:test("may be grey, or indexed with any number of colours", function()
    _:expect(shown(2, 1, { { layer "a", cel(0, "xx", { bytes = "\255\255\9\0" }) }, depth = 16 })).is("#.")
    local palette, dots = ase.palette(0, "rg" .. ("b"):rep(300)), cel(0, "xxx", { bytes = "\0\1\255" })
    _:expect(shown(3, 1, { { palette, layer "a", dots }, depth = 8 })).is(".gb")
    _:expect(shown(3, 1, { { palette, layer("background", { flags = 9 }), dots }, depth = 8 })).is("rgb")
  end)

  _:test("has its tilemap layers, with their flips", function()
    local tiles = ase.tiles(0, 1, 0, 1 | ase.FLIP_X, 1 | ase.FLIP_Y, 1 | ase.FLIP_DIAGONAL, 99)
    local frame = { ase.tileset(2, 2, ".. .. rg b#"), layer("map", { tileset = 0 }), tiles }
    _:expect(shown(12, 2, { frame })).is("rg..grb#rb.. b#..#brgg#..")
  end)

  _:test("is its first frame, wherever an image goes", function()
    load(2, 1, { { layer "a", cel(0, "rg") }, { cel(0, "bb") } })
    _:expect(pictures.show(readImage(asset.hero))).is("rg")
    _:expect(asset.hero.type).is("sprites")
    _:expect(pictures.drawn(1, 1, function()
      local map = tilemap(1, 1, spritesheet("hero", 1, 1))
      map:fill(2)
      map:draw()
    end)).is("g")
  end)
end)

_:describe("An export beside an Aseprite file", function()
  _:test("is what their shared name draws, at any density", function()
    load(1, 1, { {} })
    saveImage(asset .. "hero@2x.png", image(6, 6))
    _:expect((spriteSize "hero")).is(3)
    _:expect((spriteSize "hero.aseprite")).is(1)
  end)
end)

_:describe("An Aseprite file's animation", function()
  _:test("has its frames' durations, and its tags' directions and repeats", function()
    local tags = { ase.tag("back", 0, 2, 1, 0), ase.tag("sway", 0, 2, 2, 0), ase.tag("twice", 0, 2, 3, 2) }
    local hero = load(1, 1, { tags, { ms = 200 }, {} })
    for tag, expected in pairs { back = "32213221", sway = "12232212", twice = "32212233" } do
      local indices = {}
      hero:play(tag)
      for step = 1, 8 do
        indices[step] = hero.index
        hero:update(0.1)
      end
      _:expect(table.concat(indices), tag).is(expected)
    end
  end)

  _:test("follows linked cels, and a palette that changes", function()
    local first = { ase.palette(0, ".r"), layer "a", cel(0, "x", { bytes = "\1" }) }
    local hero = load(1, 1, { first, { ase.palette(1, "b"), ase.link(0, 0) }, depth = 8 })
    _:expect(seen(hero:frame())).is("r")
    hero:update(0.1)
    _:expect(seen(hero:frame())).is("b")
  end)

  _:test("may be of one layer or group, even a hidden one", function()
    local frame = { layer "body", layer("gear", { group = true, flags = 0 }), layer("hat", { level = 1 }) }
    frame[4], frame[5] = cel(0, "r."), cel(2, ".g")
    _:expect(seen(load(2, 1, { frame }, { layer = "gear" }):frame())).is(".g")
    _:expect(seen(animation.load(asset.hero):frame())).is("r.")
    refuses("no layer 'cape' %(it has body, gear, hat%)", animation.load, asset.hero, { layer = "cape" })
  end)

  _:test("has slices, from the frame's bottom left, which move and hide", function()
    local hit = ase.slice("hit", 0, { 1, -1, 0, 2, 1 }, { 2, 0, 0, 0, 0 })
    local panel = ase.slice("panel", 3, { 0, 1, 0, 3, 3, 1, 0, 2, 1, 2, 3 })
    local hero = load(4, 4, { { layer "a", cel(0, "rgbb rrrr #### ...."), panel, ase.data "wood", hit }, {}, {} })
    local slice = hero:slice("panel")
    _:expect({ slice.x, slice.y, slice.width, slice.height, slice.data }).equals { 1, 1, 3, 3, "wood" }
    _:expect({ slice.pivot, slice.border }).equals { vec2(2, 0), { left = 1, top = 0, right = 0, bottom = 2 } }
    _:expect(seen(slice.sprite)).is("gbb rrr ###")
    _:expect(hero:slice("hit")).is(nil)
    hero:update(0.1)
    slice = hero:slice("hit")
    _:expect({ slice.x, slice.y, slice.sprite.width, slice.pivot }).equals { -1, 3, 1 }
    hero:update(0.1)
    _:expect(hero:slice("hit")).is(nil)
    _:expect(hero:slices()).equals { "hit", "panel" }
    refuses("one of hit, panel", hero.slice, hero, "hurt")
  end)
end)

_:describe("A bad Aseprite file", function()
  _:test("is refused wherever it is cut, and survives any changed byte", function()
    local frame = { ase.tileset(1, 2, ". r"), layer "a", layer("map", { tileset = 0 }), cel(0, "rg"), ase.tiles(1, 1) }
    frame[6], frame[7], frame[8] = ase.palette(0, "rg"), ase.tag("t", 0, 0, 0, 0), ase.slice("s", 0, { 0, 0, 0, 1, 1 })
    local bytes = ase.bytes(2, 1, { frame })
    for place = 13, #bytes do
      refuses("cut short", image, bytes:sub(1, place - 1))
      for _index, byte in ipairs { "\0", "\255" } do
        local isRead, result = pcall(image, bytes:sub(1, place - 1) .. byte .. bytes:sub(place + 1))
        _:expect(isRead and result.width == 2 or tostring(result):find("bad argument") ~= nil, result).is(true)
      end
    end
  end)

  _:test("is refused for the sizes that it claims", function()
    refuses("cannot be 65535x65535", image, ase.bytes(65535, 65535, { {} }))
    local vast = cel(0, "r", { width = 65535, height = 65535 })
    refuses("frame 1: .* more than %d+ pixels", image, ase.bytes(1, 1, { { layer "a", vast } }))
    refuses("tilesets take more than", image, ase.bytes(1, 1, { { ase.tileset(65535, 0xFFFFFFFF, "r") } }))
    refuses(
      "frame 1: a layer's pixels are damaged",
      image,
      ase.bytes(1, 1, { { layer "a", cel(0, "r", { width = 9 }) } })
    )
    local frames = {}
    for index = 1, 1000 do
      frames[index] = {}
    end
    refuses("hero.aseprite: its frames are too large", load, 8000, 8000, frames)
  end)
end)
