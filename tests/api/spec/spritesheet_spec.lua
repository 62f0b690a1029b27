local pictures = require "spec.support.pictures"
local drawn, quarters = pictures.drawn, pictures.quarters

local function shown(cell)
  return drawn(cell.width, cell.height, function()
    spriteMode(CORNER)
    sprite(cell)
  end)
end

_:describe("Sprite sheets", function()
  _:test("count cells from 1 in reading order", function()
    local sheet, letters = spritesheet(quarters(), 1, 1), ""
    for index = 1, #sheet do
      letters = letters .. shown(sheet[index])
    end
    _:expect(letters).is("rgb#")
    _:expect({ sheet.columns, sheet.rows, sheet.cellWidth, sheet.cellHeight }).equals { 2, 2, 1, 1 }
    _:expect(sheet[2]).is(sheet[2.0])
    _:expect(sheet[0] or sheet[5] or sheet[1.5] or sheet.nothing).is(nil)
  end)

  _:test("skip a margin and spacing, and ignore what is left over", function()
    local source = image(8, 4)
    source:set(5, 3, 0, 255, 0)
    local sheet = spritesheet(source, 2, 2, { margin = 1, spacing = 1 })
    _:expect(#sheet).is(2)
    _:expect(shown(sheet[2])).is("g. ..")
  end)

  _:test("measure an @2x file in points", function()
    _:expect(shown(spritesheet("assets/images/dense", 1, 1)[2])).is("g")
  end)

  _:test("never show a neighbouring cell, however they are filtered or placed", function()
    local cell = spritesheet(quarters(), 1, 1)[2]
    for step = 1, 20 do
      local picture = drawn(9, 9, function()
        translate(4 + step / 7, 4 - step / 9)
        rotate(step % 2 * step * 17)
        sprite(cell, 0, 0, 2 + step / 3)
      end)
      _:expect(picture).matches("^[. ]*g[g. ]*$")
    end
  end)

  _:test("say why no cell can be cut", function()
    _:expect(function()
      spritesheet(quarters(), 0, 1)
    end).throws("the width must be from 1 to 16384, got 0")
    _:expect(function()
      spritesheet(quarters(), 3, 1)
    end).throws("no 3x1 cell fits in the 2x2 image")
    _:expect(function()
      spritesheet(quarters(), 1, 1, { margin = -1 })
    end).throws("margin must be from 0")
  end)
end)

_:describe("Regions", function()
  _:test("are counted as copies are, and follow their image", function()
    local source = quarters()
    local bottom = source:region(1, 1, 2, 1)
    _:expect(shown(bottom)).is("b#")
    source:set(2, 1, 255, 0, 0)
    _:expect(shown(bottom)).is("br")
    _:expect({ spriteSize(bottom) }).equals { 2, 1 }
  end)
end)
