-- Where C libraries and processors differ. These specs run on Windows and in WebAssembly too.
-- luacheck: ignore 213/_.+ (a loop that holds expectations must not hide _)

_:describe("On every system", function()
  _:test("every NaN is written and packed in one way", function()
    for _index, nan in ipairs { 0 / 0, -(0 / 0), math.sqrt(-1), math.huge - math.huge, math.abs(0 / 0) } do
      _:expect({ tostring(nan), nan .. "", ("%5.1f|%-6G|%a"):format(nan, nan, nan) }).equals {
        "-nan",
        "-nan",
        " -nan|-NAN  |-nan",
      }
      _:expect(string.pack(">d>f", nan, nan)).is("\xff\xf8\0\0\0\0\0\0\xff\xc0\0\0")
    end
  end)

  _:test("floats are written alike", function()
    _:expect(("%g %e %06f %+G"):format(1e20, 1.5, math.huge, math.huge)).is("1e+20 1.500000e+00    inf +INF")
    _:expect(("%a %.1A %a %q"):format(1, 1.03125, 5e-324, 0.1))
      .is("0x1p+0 0X1.0P+0 0x0.0000000000001p-1022 0x1.999999999999ap-4")
    _:expect(("%.0f %.0f %.20f"):format(0.5, 2.5, 0.1)).is("0 2 0.10000000000000000555")
  end)

  _:test("a logarithm to base 2 is exact at powers of 2", function()
    for power = -1074, 1023 do
      _:expect(math.log(2.0 ^ power, 2)).is(power)
    end
  end)

  _:test("objects and functions are shown by a number", function()
    local object = {}
    _:expect(tostring(object):match("^table: (0x%x%x%x%x%x%x%x%x)$")).is(("%p"):format(object))
    _:expect(("%12p|%-7p|"):format(object, 1)).is(("  %p|(null) |"):format(object))
    _:expect(tostring(math.floor):find("^function: 0x10000%x%x$")).is(1)
    _:expect(tostring(math.floor)).isnt(tostring(math.ceil))
  end)

  _:test("string.pack's native sizes have 64 bits", function()
    _:expect({ string.packsize("l"), string.packsize("L"), string.packsize("T"), #string.pack("s", "") }).equals {
      8,
      8,
      8,
      8,
    }
    _:expect(load([[string.unpack("<s", "\1\0\0\0\1\0\0\0a")]])).throws("data string too short")
  end)

  _:test("os.date has C99's formats, for any year", function()
    _:expect(os.date("!%F %T|%c|%x %r|%G-%V|%z %Z", 1230768000))
      .is("2009-01-01 00:00:00|Thu Jan  1 00:00:00 2009|01/01/09 12:00:00 AM|2009-01|+0000 GMT")
    _:expect(os.date("!%F %a %j", -2203891200)).is("1900-03-01 Thu 060")
    _:expect(os.date("!%F", 253402300800)).is("10000-01-01")
    for _index, year in ipairs { 1066, 1969, 2038, 4000 } do
      _:expect(os.date("%F %H", os.time { year = year, month = 10, day = 14 })).is(year .. "-10-14 12")
    end
  end)
end)
