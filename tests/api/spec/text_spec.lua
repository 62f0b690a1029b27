local pictures = require "spec.support.pictures"

local function inkOf(drawing)
  return pictures.inkBox(pictures.paint(120, 60, drawing))
end

_:describe("Text", function()
  _:before(function() play.start() end)

  _:test("is about as wide as Helvetica, and grows with its size", function()
    local width, height = textSize("The quick brown fox")
    _:expect(width).is(152, 6)
    _:expect(height).is(20)
    fontSize(34)
    _:expect((textSize("The quick brown fox"))).is(2 * width, 2)
  end)

  _:test("maps names onto the embedded faces", function()
    local function widthIn(name, content)
      font(name)
      return (textSize(content))
    end
    _:expect(widthIn("Courier", "iiii")).is(widthIn("mono", "MMMM"))
    _:expect(widthIn("Georgia-Bold", "Sample")).is(widthIn("serif-bold", "Sample"))
    _:expect(widthIn("Arial-BoldMT", "Sample")).above(widthIn("GillSans", "Sample"))
    _:expect(font()).is("GillSans")
  end)

  _:test("breaks at any kind of newline, between words, and inside a word that cannot fit", function()
    local function lines(content)
      return select(2, textSize(content)) / 20
    end
    _:expect(lines("a\nb\r\nc\rd")).is(4)
    textWrapWidth(textSize("one two") + 1)
    _:expect(lines("one two one two one")).is(3)
    _:expect(lines(("m"):rep(8))).is(3)
    _:expect((textSize(("m"):rep(80)))).atMost(textWrapWidth())
    textWrapWidth(0.1)
    _:expect(lines("abc")).is(3)
  end)

  _:test("is centred on its position, or stands on it in CORNER mode", function()
    local left, bottom, right, top = inkOf(function() text("HHH", 60, 30) end)
    _:expect({ (left + right - 1) / 2, (bottom + top - 1) / 2 }).equals({ 60, 30 }, 1)
    left, bottom = inkOf(function() textMode(CORNER) text("HHH", 60, 30) end)
    _:expect({ left, bottom }).equals({ 62, 31 + fontMetrics().descent }, 1)
  end)

  _:test("aligns short lines within the box", function()
    local function shortLineStart(alignment)
      return (inkOf(function() textAlign(alignment) textMode(CORNER) text("HHHHHHH\nH", 0, 40) end))
    end
    local spare = textSize("HHHHHHH") - textSize("H")
    _:expect(shortLineStart(CENTER) - shortLineStart(LEFT)).is(spare / 2, 1.5)
    _:expect(shortLineStart(RIGHT) - shortLineStart(LEFT)).is(spare, 1.5)
  end)

  _:test("follows the matrix", function()
    local left, bottom, right, top = inkOf(function() text("HHH", 60, 30) end)
    local l, b, r, t = inkOf(function() translate(60, 30) rotate(90) text("HHH") end)
    _:expect({ r - l, t - b }).equals({ top - bottom, right - left }, 2)
    l, b, r, t = inkOf(function() scale(2) text("HHH", 30, 15) end)
    _:expect({ r - l, t - b }).equals({ 2 * (right - left), 2 * (top - bottom) }, 2.5)
  end)

  _:test("is shaped: kerned, with accents combined and Arabic joined beside other scripts", function()
    fontSize(100)
    _:expect((textSize("AV"))).below(textSize("A") + textSize("V") - 3)
    _:expect((textSize("e\u{301}"))).is(textSize("é"), 1)
    _:expect((textSize("שלום ععع"))).is(textSize("שלום ") + textSize("ععع"), 2)
    _:expect((textSize("ععع"))).below(3 * textSize("ع") - 5)
  end)

  _:test("takes numbers and broken UTF-8, and is listed for specs", function()
    function draw()
      text(12, 10, 10)
      text("caf\xE9", 10, 10)
    end
    play.step(2)
    _:expect(play.texts()).equals { "12", "caf\u{FFFD}" }
  end)

  _:test("has no size at a size that makes no sense, and a limit on its length", function()
    for index, size in ipairs { 0, -3, 0 / 0 } do
      fontSize(size)
      text("x")
      _:expect({ textSize("x") }, "case " .. index).equals { 0, 0 }
    end
    _:expect(function() text(("x"):rep(100001)) end).throws("at most 100000 bytes")
    _:expect(function() text(nil) end).throws("string expected, got nil")
    _:expect(function() font(asset .. "assets/images/plain.png") end).throws("not a TrueType or OpenType font")
  end)
end)
