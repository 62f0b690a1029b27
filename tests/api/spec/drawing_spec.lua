local pictures = require "spec.support.pictures"
local drawn, paint = pictures.drawn, pictures.paint

_:describe("Style", function()
  _:before(function()
    play.start()
  end)

  _:test("starts as Codea's does", function()
    _:expect({ fill() }).equals { 128, 128, 128, 255 }
    _:expect({ stroke() }).equals { 255, 255, 255, 255 }
    _:expect({ strokeWidth(), fontSize(), font(), textWrapWidth() }).equals { 0, 17, "Helvetica", 0 }
    _:expect({ rectMode(), ellipseMode(), spriteMode(), textMode() }).equals { CORNER, CENTER, CENTER, CENTER }
    _:expect({ lineCapMode(), textAlign(), blendMode() }).equals { ROUND, LEFT, NORMAL }
  end)

  _:test("takes a colour in every form, and clamps it", function()
    local function after(...)
      fill(...)
      return { fill() }
    end
    _:expect(after(10)).equals { 10, 10, 10, 255 }
    _:expect(after(10, 20)).equals { 10, 10, 10, 20 }
    _:expect(after(1, 2, 3)).equals { 1, 2, 3, 255 }
    _:expect(after(color(1, 2, 3, 4))).equals { 1, 2, 3, 4 }
    _:expect(after(-5, 999, 0 / 0, 1.6)).equals { 0, 255, 0, 2 }
  end)

  _:test("is restored by pops that match pushes past the limit, and survives extra pops", function()
    for depth = 1, 150 do
      strokeWidth(depth)
      pushStyle()
    end
    for _ = 1, 51 do
      popStyle()
    end
    _:expect(strokeWidth()).is(100)
    for _ = 1, 200 do
      popStyle()
    end
    _:expect(strokeWidth()).is(1)
  end)

  _:test("lasts between frames, but pushes, the matrix, the clip and the context do not", function()
    function draw()
      fill(255, 0, 0)
      pushStyle()
      fill(0, 255, 0)
      translate(50, 50)
      clip(20, 20, 5, 5)
      setContext(image(1, 1))
    end
    play.step()
    function draw()
      rect(0, 0, 1, 1)
    end
    play.step()
    _:expect(play.pixel(1, 1)).is(color(255, 0, 0))
  end)
end)

_:describe("Shapes", function()
  _:test("are placed by their mode, with y up", function()
    local cases =
      { [CORNER] = { 1, 0, 2, 2 }, [CORNERS] = { 3, 2, 1, 0 }, [CENTER] = { 2, 1, 2, 2 }, [RADIUS] = { 2, 1, 1, 1 } }
    for mode, numbers in pairs(cases) do
      _:expect(
        drawn(4, 3, function()
          rectMode(mode)
          rect(table.unpack(numbers))
        end),
        "mode " .. mode
      ).is(".... .##. .##.")
    end
  end)

  _:test("have their stroke inside", function()
    local function outlined(drawing)
      return drawn(5, 5, function()
        fill(255, 0, 0)
        strokeWidth(1)
        drawing()
      end)
    end
    local expected = "..... ####. #rr#. #rr#. ####."
    _:expect(outlined(function()
      rect(0, 0, 4, 4)
    end)).is(expected)
    _:expect(outlined(function()
      polygon(0, 0, 4, 0, 4, 4, 0, 4)
    end)).is(expected)
    _:expect(outlined(function()
      polygon { 0, 0, 0, 4, 4, 4, 4, 0 }
    end)).is(expected)
    _:expect(outlined(function()
      polygon { vec2(0, 0), vec2(4, 0), vec2(4, 4), vec2(0, 4) }
    end)).is(expected)
    _:expect(outlined(function()
      strokeWidth(9)
      rect(0, 0, 4, 4)
    end)).is("..... ####. ####. ####. ####.")
  end)

  _:test("are antialiased unless smoothing is off", function()
    _:expect(select(
      4,
      paint(1, 1, function()
        rect(0, 0, 0.25, 1)
      end):get(1, 1)
    )).is(64, 1)
    _:expect(drawn(4, 1, function()
      noSmooth()
      rect(0.7, 0, 2, 1)
    end)).is(".##.")
    _:expect(drawn(4, 4, function()
      noSmooth()
      strokeWidth(0.2)
      line(0, 0, 4, 4)
    end)).is("...# ..#. .#.. #...")
  end)

  _:test("include ellipses sized by their diameters, points and round corners", function()
    _:expect({ pictures.inkBox(paint(30, 30, function()
      ellipse(15, 15, 20, 10)
    end)) }).equals { 6, 11, 25, 20 }
    _:expect({ pictures.inkBox(paint(30, 30, function()
      ellipse(15, 15, 20)
    end)) }).equals { 6, 6, 25, 25 }
    _:expect({ pictures.inkBox(paint(30, 30, function()
      pointSize(4)
      point(5, 5)
    end)) }).equals { 4, 4, 7, 7 }
    _:expect(drawn(12, 1, function()
      rect(0, 0, 12, 12, 5)
    end)).matches("^%.%.?%?+##%?+%.%.?$")
  end)

  _:test("include lines, which end as the cap says", function()
    local function capped(cap)
      return drawn(6, 2, function()
        strokeWidth(2)
        lineCapMode(cap)
        line(2, 1, 4, 1)
      end)
    end
    _:expect(capped(SQUARE)).is("..##.. ..##..")
    _:expect(capped(PROJECT)).is(".####. .####.")
    _:expect(capped(ROUND)).is(".?##?. .?##?.")
  end)

  _:test("draw nothing with too few arguments, and name a wrong one", function()
    _:expect(drawn(2, 1, function()
      rect(0, 0, 2)
      ellipse(1, 1)
      line(0, 0, 1)
      translate(5)
      rect(0, 0, 1, 1)
    end)).is("#.")
    _:expect(function()
      rect(0, 0, {}, 1)
    end).throws("#3 to 'rect' (width: number expected, got table)")
    _:expect(function()
      polygon { vec2(0, 0), "corner" }
    end).throws("item 2 of the list must be a vec2")
    _:expect(function()
      blendMode(7)
    end).throws("NORMAL, ADDITIVE, MULTIPLY")
  end)

  _:test("refuse a polygon that would take seconds", function()
    local zigzag = {}
    for index = 1, 20000 do
      zigzag[index] = vec2(index % 1000, index % 2 * 700)
    end
    play.start()
    strokeWidth(400)
    _:expect(function()
      polygon(zigzag)
    end).throws("use fewer corners or a thinner stroke")
  end)

  _:test("draw nothing at NaN or infinity, and fill the target when huge", function()
    for index, odd in ipairs { 0 / 0, math.huge, -math.huge } do
      local picture = drawn(2, 1, function()
        strokeWidth(1)
        rect(odd, 0, 2, 2)
        ellipse(1, 1, odd)
        line(0, 0, odd, 1)
        polygon(0, 0, 2, odd, 0, 2)
        scale(odd)
        rect(0, 0, 2, 2)
      end)
      _:expect(picture, "case " .. index).is("..")
    end
    _:expect(drawn(2, 1, function()
      rect(-1e9 - 0.5, -1e9, 3e9, 3e9)
    end)).is("##")
    _:expect(drawn(2, 1, function()
      ellipse(0, 0, 1e9)
    end)).is("##")
  end)
end)

_:describe("Clipping and blending", function()
  _:test("the clip ignores the matrix, and confines the background", function()
    _:expect(drawn(4, 2, function()
      translate(9, 9)
      clip(1, 0, 2, 1)
      background(255, 0, 0)
    end)).is(".... .rr.")
    _:expect(drawn(2, 1, function()
      clip(0, 0, 0, 0)
      rect(0, 0, 2, 1)
      clip()
      rect(1, 0, 1, 1)
    end)).is(".#")
  end)

  _:test("the background replaces alpha too", function()
    _:expect(drawn(1, 1, function()
      background(255)
      background(0, 0)
    end)).is(".")
  end)

  _:test("each mode and equation mixes as its name says", function()
    local function mixed(equation, alpha, ...)
      local factors = { ... }
      return {
        paint(1, 1, function()
          background(100, 200, 0)
          blendMode(table.unpack(factors))
          blendEquation(equation, EQUATION_ADD)
          fill(200, 100, 50, alpha)
          rect(0, 0, 1, 1)
        end):get(1, 1),
      }
    end
    _:expect(mixed(EQUATION_ADD, 128, NORMAL)).equals({ 150, 150, 25, 255 }, 1)
    _:expect(mixed(EQUATION_ADD, 128, SRC_ALPHA, ONE_MINUS_SRC_ALPHA)).equals({ 150, 150, 25, 255 }, 1)
    _:expect(mixed(EQUATION_ADD, 255, ADDITIVE)).equals { 255, 255, 50, 255 }
    _:expect(mixed(EQUATION_ADD, 255, MULTIPLY)).equals { 78, 78, 0, 255 }
    _:expect(mixed(EQUATION_ADD, 255, ZERO, ONE_MINUS_SRC_ALPHA)).equals { 0, 0, 0, 0 }
    _:expect(mixed(EQUATION_ADD, 255, ONE_MINUS_DST_COLOR, ZERO, ZERO, ONE)).equals({ 122, 22, 50, 255 }, 1)
    _:expect(mixed(EQUATION_REVERSE_SUBTRACT, 255, ONE, ONE)).equals { 0, 100, 0, 255 }
    _:expect(mixed(EQUATION_MAX, 255, ONE, ONE)).equals { 200, 200, 50, 255 }
    _:expect({ blendMode() }).equals { ONE, ONE, ONE, ONE }
  end)
end)

_:describe("Matrices", function()
  _:test("apply the last call first, and turn anticlockwise", function()
    _:expect(drawn(3, 3, function()
      translate(2, 0)
      rotate(90)
      scale(2, 1)
      rect(0, 0, 1, 1)
    end)).is("... .#. .#.")
  end)

  _:test("agree with the matrix type", function()
    resetMatrix()
    translate(3, 4)
    rotate(30)
    scale(2)
    local expected = matrix():translate(3, 4, 0):rotate(30, 0, 0, 1):scale(2, 2, 1)
    pushMatrix()
    resetMatrix()
    applyMatrix(expected)
    local applied = modelMatrix()
    popMatrix()
    for index = 1, 16 do
      _:expect(modelMatrix()[index]).is(expected[index], 1e-12)
      _:expect(applied[index]).is(expected[index], 1e-12)
    end
  end)

  _:test("keep the screen's projection through setContext, but not an image's", function()
    play.start()
    local function square()
      rect(0, 0, 1, 1)
    end
    ortho(0, WIDTH / 2, 0, HEIGHT / 2)
    local projection = projectionMatrix()
    _:expect(drawn(4, 3, square)).is(".... ##.. ##..")
    _:expect(drawn(2, 1, function()
      ortho(0, 1, 0, 1)
      square()
    end)).is("##")
    _:expect(projectionMatrix()).is(projection)
    ortho()
    _:expect(drawn(3, 1, square)).is("#..")
  end)

  _:test("include a view and an orthographic projection", function()
    _:expect(drawn(4, 2, function()
      ortho(0, 2, 2, 0)
      rect(0, 0, 1, 1)
    end)).is("##.. ....")
    _:expect(drawn(4, 1, function()
      projectionMatrix(projectionMatrix())
      rect(1, 0, 1, 1)
    end)).is(".#..")
    _:expect(drawn(4, 1, function()
      viewMatrix(matrix():translate(2, 0, 0))
      rect(0, 0, 1, 1)
      viewMatrix(matrix())
    end)).is("..#.")
    local perspective = matrix()
    perspective[12] = -1
    _:expect(function()
      projectionMatrix(perspective)
    end).throws("not supported")
  end)

  _:test("refuse a polygon whose work goes past 32 bits", function()
    local corners = {}
    for index = 1, 10000 do
      corners[index] = vec2(index % 2 * 512, index % 512)
    end
    _:expect(function()
      paint(512, 512, function()
        strokeWidth(500)
        polygon(corners)
      end)
    end).throws("too long to draw")
    setContext()
  end)

  _:test("put a depth that is not a number underneath", function()
    local picture = drawn(2, 1, function()
      rect(0, 0, 1, 1)
      local model = matrix()
      model[15] = 0 / 0
      modelMatrix(model)
      fill(255, 0, 0)
      rect(0, 0, 2, 1)
    end)
    _:expect(picture).is("#r")
  end)

  _:test("sort as many calls by zLevel together on every machine", function()
    local function after(calls)
      return drawn(2, 1, function()
        zLevel(1)
        rect(0, 0, 1, 1)
        zLevel(-1)
        fill(255, 0, 0)
        for _ = 1, calls do
          rect(1, 0, 1, 1)
        end
        rect(0, 0, 1, 1)
      end)
    end
    _:expect({ after(241977), after(241979) }).equals { "#r", "rr" }
  end)

  _:test("put a greater zLevel on top, and otherwise the later call", function()
    local picture = drawn(3, 1, function()
      zLevel(1)
      rect(0, 0, 1, 1)
      zLevel(-1)
      fill(255, 0, 0)
      rect(0, 0, 3, 1)
      fill(0, 255, 0)
      rect(2, 0, 1, 1)
    end)
    _:expect(picture).is("#rg")
  end)
end)
