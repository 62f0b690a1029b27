-- Animations that other programs export: Aseprite's sheets, GIF, WebP and PNG.

local pictures = require "spec.support.pictures"

-- Each name gets the next pixel of "rgb#rgb#".
local function export(names, meta, options)
  play.start()
  local strip, frames = image(8, 1), {}
  local colors = { color(255, 0, 0), color(0, 255, 0), color(0, 0, 255), color(255) }
  for index, name in ipairs(names) do
    strip:set(index, 1, colors[(index - 1) % 4 + 1])
    local frame = type(name) == "table" and name or { name }
    local fields = { frame = { x = index - 1, y = 0, w = 1, h = 1 }, duration = 100 }
    if frame.x then
      fields.spriteSourceSize, fields.sourceSize = { x = frame.x, y = 0, w = 1, h = 1 }, { w = 2, h = 1 }
    end
    frames[index] = json.encode(frame[1]) .. ":" .. json.encode(fields)
  end
  saveImage(asset .. "art/bat.png", strip)
  meta.app = "test"
  saveText("art/bat.json", ('{"frames":{%s},"meta":%s}'):format(table.concat(frames, ","), json.encode(meta)))
  return animation.load("art/bat.json", options)
end

local function tags(...)
  local list = { ... }
  for index, tag in ipairs(list) do
    list[index] = { name = tag[1], from = tag[2], to = tag[3], direction = tag[4] or "forward" }
  end
  return { frameTags = list }
end

-- What it shows at each tenth of a second.
local function watch(player, tag, steps, width)
  local seen = {}
  player:play(tag)
  for step = 1, steps do
    seen[step] = pictures.drawn(width or 1, 1, function()
      spriteMode(CORNER)
      player:draw(0, 0)
    end)
    player:update(0.1)
  end
  return table.concat(seen, width and " ")
end

_:describe("A sheet from Aseprite", function()
  _:test("finds its image from any folder that the path was written in", function()
    local paths = { "bat.png", "art/bat.png", "../out/bat.png", "C:\\me\\art\\bat.png", "/me/bat.png", false }
    for index, path in ipairs(paths) do
      _:expect(watch(export({ "a" }, { image = path or nil }), nil, 1), index).is("r")
    end
    saveText("data/bat.json", (readText("art/bat.json"):gsub('"app"', '"image":"/home/me/game/art/bat.png","app"')))
    _:expect(watch(animation.load("data/bat.json"), nil, 1)).is("r")
  end)

  _:test("keeps frames of one name, and sorts a hash that a formatter has sorted", function()
    _:expect(watch(export({ "bat", "bat", "bat" }, {}), nil, 4)).is("rgbr")
    _:expect(watch(export({ "bat 10.ase", "bat 8.ase", "bat 9.ase" }, {}), nil, 3)).is("gbr")
  end)

  _:test("of one tag plays that tag, and has no other", function()
    local listed = tags({ "fly", 0, 2 }, { "rest", 3, 4, "reverse" })
    for index, names in ipairs { { "bat 0.ase", "bat 1.ase" }, { "bat #rest 0.ase", "bat #rest 1.ase" } } do
      local bat = export(names, listed)
      _:expect(watch(bat, "rest", 3), index).is("grg")
      _:expect(select(2, pcall(bat.play, bat, "fly"))).matches("one of rest")
    end
  end)

  _:test("that is split by tag has each tag's own frames", function()
    local listed = tags({ "fly", 1, 2 }, { "rest", 5, 6, "reverse" })
    local names = { "bat #fly 0.ase", "bat #fly 1.ase", "bat #rest 0.ase", "bat #rest 1.ase" }
    _:expect(watch(export(names, listed), "rest", 3)).is("#b#")
    _:expect(watch(export(names, {}), "rest", 3)).is("b#b")
    _:expect(watch(export({ "fly0", "fly1", "rest0", "rest1" }, listed), "rest", 3)).is("#b#")
  end)

  _:test("of several documents has each one's tags", function()
    local both = export({ "bat 0.ase", "bat 1.ase", "rat 0.ase", "rat 1.ase" }, tags({ "fly", 0, 1 }, { "run", 0, 1 }))
    _:expect(watch(both, "fly", 3) .. watch(both, "run", 3)).is("rgrb#b")
  end)

  _:test("without its empty frames keeps its tags", function()
    local bat = export({ "bat 0.ase", "bat 2.ase", "bat 3.ase" }, tags({ "fly", 0, 1 }, { "rest", 2, 3 }))
    _:expect(watch(bat, "fly", 2) .. watch(bat, "rest", 3)).is("rrgbg")
  end)

  _:test("that is split by layer shows them together, or one alone", function()
    local names = {
      { "bat (body) 0.ase", x = 0 },
      { "bat (body) 1.ase", x = 0 },
      { "bat (wing #2) 0.ase", x = 1 },
      { "bat (wing #2) 1.ase", x = 0 },
    }
    local meta = tags { "fly", 0, 1 }
    _:expect(watch(export(names, meta), "fly", 3, 2)).is("rb #. rb")
    meta.layers = { { name = "body" }, { name = "wing #2" } }
    _:expect(watch(export(names, meta, { layer = "wing #2" }), "fly", 2, 2)).is(".b #.")
    _:expect(select(2, pcall(export, { "bat 0.ase" }, {}, { layer = "body" }))).matches("Split Layers")
  end)

  _:test("has slices by the document's frames, even where a frame is trimmed", function()
    local meta = tags({ "fly", 0, 2 }, { "rest", 3, 3 })
    local keys = { { frame = 0, bounds = { x = 0, y = 0, w = 1, h = 1 } } }
    keys[2] = { frame = 3, bounds = { x = 0, y = 0, w = 2, h = 1 }, pivot = { x = 1, y = 1 } }
    meta.slices = { { name = "body", data = "soft", keys = keys } }
    local slice = export({ { "bat #rest.ase", x = 1 } }, meta):slice("body")
    _:expect({ slice.width, slice.pivot, slice.data }).equals { 2, vec2(1, 0), "soft" }
    _:expect(pictures.drawn(2, 1, function()
      sprite(slice.sprite, 1, 0.5)
    end)).is(".r")
  end)
end)

_:describe("Other kinds of image", function()
  local folder = asset.assets.animation

  _:test("play as animations, and are their first frames elsewhere", function()
    for index, file in ipairs { folder.light, folder.lamp, folder.glow } do
      _:expect(watch(animation.load(file), nil, 7, 2), index).is("r. r. g. b. b. b. r.")
      _:expect(pictures.show(readImage(file)), index).is("r.")
    end
  end)

  _:test("include BMP, and are found without their extensions", function()
    _:expect(pictures.show(readImage("assets/animation/flag"))).is("r b")
    _:expect(animation.load("assets/animation/light"):frame().width).is(2)
    _:expect(folder.all["flag.bmp"]).is(folder.flag)
  end)
end)
