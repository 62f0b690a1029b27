-- luacheck: ignore 113 143
_:describe("Lua 5.1's names", function()
  _:test("are there outside Codea too", function()
    _:expect({ unpack { 1, 2 } }).equals { 1, 2 }
    _:expect({ math.atan2(0, -1), math.pow(2, 3), math.log10(100), math.mod(7, 4) }).equals { math.pi, 8, 2, 3 }
    _:expect({ table.getn { 1, 2 }, table.maxn { [9] = 1 }, loadstring "return 4"() }).equals { 2, 9, 4 }
    _:expect(package.loaders).is(package.searchers)
  end)

  _:test("setfenv changes one function, and not the others of its file", function()
    local one, other = load "return function() return WIDTH end, function() return WIDTH end"()
    local own = { WIDTH = 5 }
    _:expect(setfenv(one, own)).is(one)
    _:expect({ one(), other() }).equals { 5, WIDTH }
    _:expect({ getfenv(one) == own, getfenv(other) == _G, getfenv(0) == _G }).equals { true, true, true }
  end)

  _:test("setfenv takes a level, and a function that uses no global", function()
    _:expect(load "local module = {} setfenv(1, module) size = 3 return module"()).equals { size = 3 }
    local own = {}
    _:expect(getfenv(setfenv(function() end, own))).is(own)
    _:expect(function()
      setfenv(500, own)
    end).throws "invalid level"
  end)
end)

_:describe("LuaJIT's libraries", function()
  _:test("bit works on signed numbers of 32 bits", function()
    _:expect(require "bit").is(bit)
    _:expect({ bit.tobit(0xffffffff), bit.tobit(2 ^ 40 + 1234), bit.bnot(0) }).equals { -1, 1234, -1 }
    _:expect({ bit.band(0xff, 0x3c, 0x0f), bit.bor(1, 2, 4), bit.bxor(5, 1) }).equals { 12, 7, 4 }
    _:expect({ bit.lshift(1, 31), bit.lshift(1, 40), bit.rshift(-256, 8) }).equals { -2147483648, 256, 16777215 }
    _:expect({ bit.arshift(-256, 8), bit.arshift(256, 8), bit.arshift(-1, 31) }).equals { -1, 1, -1 }
    _:expect({ bit.rol(0x12345678, 12), bit.ror(0x12345678, 12) }).equals { 0x45678123, 0x67812345 }
    _:expect({ bit.rol(-2, 0), bit.bswap(0x12345678) }).equals { -2, 0x78563412 }
    _:expect({ bit.tohex(-1), bit.tohex(0xabc, -4), bit.tohex(1, 0) }).equals { "ffffffff", "0ABC", "" }
    _:expect({ bit.tobit(1.5), bit.tobit(2.5), bit.tobit(-1.7), bit.tobit "12" }).equals { 2, 2, -2, 12 }
    _:expect(function()
      bit.band(1, nil)
    end).throws "number expected, got nil"
  end)

  _:test("table.new and table.clear are modules", function()
    local list = require "table.new"(4, 0)
    list[1], list.name = 1, "a"
    require "table.clear"(list)
    _:expect(list).equals {}
  end)
end)

_:describe("The module love", function()
  _:test("is no global until the game makes it one, and says so", function()
    _:expect(rawget(_G, "love")).is(nil)
    _:expect({ require("love").graphics.getDimensions() }).equals { WIDTH, HEIGHT }
  end)

  _:test("draws a quad that is measured from the top left, and flips it about its origin", function()
    local graphics, sheet, canvas = require("love").graphics, image(4, 2), image(4, 1)
    sheet:set(3, 2, 255, 0, 0)
    sheet:set(4, 2, 0, 0, 255)
    local quad = graphics.newQuad(2, 0, 2, 1, 4, 2)
    setContext(canvas)
    noSmooth()
    graphics.draw(sheet, quad, 0, 0)
    graphics.draw(sheet, quad, 2, 0, 0, -1, 1, 2, 0)
    setContext()
    local reds = {}
    for x = 1, 4 do
      reds[x] = canvas:get(x, 1)
    end
    _:expect(reds).equals { 255, 0, 0, 255 }
  end)
end)

_:describe("The module lfs", function()
  _:test("lists and measures the game's files and saves, and nothing outside them", function()
    local lfs, names = require "lfs", {}
    _:expect(lfs.mkdir "notes").is(true)
    saveText("notes/b.txt", "four")
    saveText("notes/a/deep.txt", "")
    for name in lfs.dir(lfs.currentdir() .. "/notes") do
      names[#names + 1] = name
    end
    _:expect(names).equals { ".", "..", "a", "b.txt" }
    _:expect({ lfs.attributes("notes/a", "mode"), lfs.attributes("notes/b.txt").size }).equals { "directory", 4 }
    _:expect({ lfs.attributes "/etc", lfs.attributes "..", (lfs.attributes "notes/c") }).equals {}
  end)
end)
