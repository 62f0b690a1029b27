local pictures = require "spec.support.pictures"
local drawn, paint, quarters, show = pictures.drawn, pictures.paint, pictures.quarters, pictures.show

local function file(name)
  return asset .. "assets/images/" .. name
end

_:describe("Images", function()
  _:test("count pixels from (1, 1) at the bottom left", function()
    local picture = image(3, 2)
    picture:set(1, 1, 255, 0, 0)
    picture:set(3.9, 2, color(0, 255, 0))
    picture:set(4, 1, 255)
    picture:set(0 / 0, 1, 255)
    _:expect(show(picture)).is("..g r..")
    _:expect(function() picture:get(0, 1) end).throws("(0, 1) is outside the image, which runs from (1, 1) to (3, 2)")
  end)

  _:test("give back exactly the translucent colour that was set, until it is drawn over", function()
    local picture = image(2, 1)
    picture:set(1, 1, 13, 77, 201, 3)
    picture:set(2, 1, 9, 8, 7, 0)
    _:expect({ picture:get(1, 1) }).equals { 13, 77, 201, 3 }
    _:expect({ picture:copy(2, 1, 1, 1):get(1, 1) }).equals { 9, 8, 7, 0 }
    setContext(picture)
    background(255, 0, 0)
    _:expect(show(picture)).is("rr")
    setContext()
  end)

  _:test("are copied apart, and clipped to the original", function()
    local original = quarters()
    local whole, column = original:copy(), original:copy(2, 0, 5, 5)
    original:set(2, 2, 0, 0)
    _:expect(show(whole)).is("rg b#")
    _:expect(show(column)).is("g #")
    _:expect(function() original:copy(3, 1, 1, 1) end).throws("nothing inside the image")
  end)

  _:test("refuse sizes outside the limits", function()
    for index, size in ipairs { { 0, 5 }, { -1, 5 }, { 16385, 1 }, { 10000, 10000 }, { math.huge, 1 }, { 0 / 0, 1 } } do
      _:expect(function() image(size[1], size[2]) end, "case " .. index).throws("each side is from 1 to 16384")
    end
  end)
end)

_:describe("Image files", function()
  _:test("may be indexed, 16-bit, interlaced, grey or JPEG, with any case of extension", function()
    for name in ("plain.png plain indexed.png deep.png interlaced.png UPPER.PNG UPPER"):gmatch("%S+") do
      _:expect(show(readImage(file(name))), name).is("rg b.")
    end
    _:expect({ readImage(file "grey.png"):get(2, 1) }).equals { 192, 192, 192, 255 }
    _:expect({ readImage(file "photo.jpg"):get(4, 4) }).equals({ 200, 100, 50, 255 }, 3)
  end)

  _:test("can be decoded from a string, and resized as they are read", function()
    local handle <close> = assert(io.open("assets/images/plain.png", "rb"))
    _:expect(show(image(handle:read("a")))).is("rg b.")
    _:expect(show(readImage(file "both.png", 2))).is("rr rr")
  end)

  _:test("at @2x have two pixels to the point, and give way to a plain twin", function()
    local dense = readImage(asset.assets.images.dense)
    _:expect({ dense.width, dense.rawWidth, spriteSize("assets/images/dense.png") }).equals { 2, 4, 2, 2 }
    _:expect(show(dense)).is("rg b.")
    _:expect(drawn(2, 2, function() sprite(dense, 1, 1) end)).is("rg b.")
    dense:set(2, 1, 255)
    dense:rawSet(3, 1, 255, 0, 0)
    _:expect(show(dense:rawCopy(3, 1, 2, 2))).is("## r#")
    _:expect({ dense:rawGet(4, 4) }).equals { 0, 255, 0, 255 }
    _:expect(show(readImage(asset.assets.images.both))).is("r")
  end)

  _:test("are read afresh each time", function()
    readImage(file "plain.png"):set(1, 1, 255)
    _:expect(show(readImage(file "plain.png"))).is("rg b.")
  end)

  _:test("that are missing, damaged or too large say so", function()
    _:expect(readImage(file "plaim.png")).is(nil)
    _:expect(function() sprite(file "plaim.png") end).throws("plain.png")
    _:expect(function() readImage(file "cut.png") end).throws("cut.png': the image is damaged")
    _:expect(function() readImage(file "huge.png") end).throws("cannot be 30000x30000")
    _:expect(function() image("words") end).throws("not a PNG or JPEG")
  end)
end)

_:describe("Sprites", function()
  _:test("are centred at their own size, or placed by the mode", function()
    _:expect(drawn(4, 2, function() sprite(quarters(), 2, 1) end)).is(".rg. .b#.")
    _:expect(drawn(3, 2, function() spriteMode(CORNER) sprite(quarters()) end)).is("rg. b#.")
    _:expect(function() sprite(true, 1, 1) end).throws("image, asset or string expected, got boolean")
  end)

  _:test("keep their proportions when given a width, and mirror at a negative size", function()
    _:expect(drawn(4, 4, function() noSmooth() sprite(quarters(), 2, 2, 4) end)).is("rrgg rrgg bb## bb##")
    _:expect(drawn(2, 2, function() sprite(quarters(), 1, 1, -2, 2) end)).is("gr #b")
    _:expect(drawn(2, 2, function() translate(1, 1) rotate(90) sprite(quarters()) end)).is("g# rb")
  end)

  _:test("keep every texel half way between pixels without smoothing, mirrored or not", function()
    _:expect(drawn(3, 2, function() noSmooth() sprite(quarters(), 1.5, 1) end)).is("rg. b#.")
    _:expect(drawn(3, 2, function() noSmooth() sprite(quarters(), 1.5, 1, -2, 2) end)).is("gr. #b.")
  end)

  _:test("are filtered when smooth", function()
    _:expect({ paint(4, 4, function() sprite(quarters(), 2, 2, 4) end):get(2, 4) }).equals({ 191, 64, 0, 255 }, 1)
  end)

  _:test("are multiplied by the tint, and whitened by a flash within their shape", function()
    _:expect(drawn(1, 1, function() tint(0, 255, 0) sprite(quarters(), 0, 1) end)).is("g")
    _:expect(drawn(2, 2, function() spriteFlash(255) sprite(file "plain.png", 1, 1) end)).is("## #.")
    local half = paint(2, 2, function() spriteFlash(255, 128) sprite(quarters(), 1, 1) end)
    _:expect({ half:get(1, 2) }).equals({ 255, 128, 128, 255 }, 1)
  end)

  _:test("show an image as it was at the call", function()
    local stamp = image(1, 1)
    local picture = drawn(2, 1, function()
      stamp:set(1, 1, 255, 0, 0)
      sprite(stamp, 0.5, 0.5)
      stamp:set(1, 1, 0, 255, 0)
      sprite(stamp, 1.5, 0.5)
    end)
    _:expect(picture).is("rg")
  end)

  _:test("can be drawn into themselves", function()
    local picture = quarters()
    resetStyle()
    setContext(picture)
    sprite(picture, 2, 1)
    setContext()
    _:expect(show(picture)).is("rr bb")
  end)
end)
