local LINES = "assets/saves/lines.txt"

local function failure(...)
  return select(2, pcall(...))
end

_:describe("io", function()
  _:before(function()
    play.start()
  end)

  _:test("reads the game's own files in every format", function()
    local file = assert(io.open(LINES))
    _:expect({ file:read("n", "*n", "n", 3, "l") }).equals({ 10, 31, -25, " re", "st" })
    _:expect({ file:read(), file:read("l"), file:read(0), file:read("a") }).equals({ "second line", "", "", "last" })
    _:expect({ file:read("a"), file:read("l"), file:read(0), file:read("n") }).equals({ "" })
  end)

  _:test("iterates over lines, whichever way they end", function()
    saveText("mixed.txt", "a\r\nb\n\nc")
    local plain, whole = {}, {}
    for line in io.lines("mixed.txt") do
      plain[#plain + 1] = line
    end
    for line in io.open("mixed.txt"):lines("L") do
      whole[#whole + 1] = line
    end
    _:expect({ plain, whole }).equals({ { "a", "b", "", "c" }, { "a\r\n", "b\n", "\n", "c" } })
  end)

  _:test("writes, appends and updates in place", function()
    assert(io.open("log.txt", "wb"):write("abc", 1, " ", 2.5):close())
    assert(io.open("log.txt", "a"):write("!"):close())
    local file = assert(io.open("log.txt", "r+"))
    _:expect({ file:seek("end"), file:seek("set", 1), file:write("B"):seek(), file:read(2) }).equals({ 9, 1, 2, "c1" })
    file:seek("end", 1)
    file:write("z"):close()
    _:expect(readText("log.txt")).is("aBc1 2.5!\0z")
  end)

  _:test("keeps the old file until a flush, a close or the end of the frame", function()
    saveText("slot.txt", "old")
    local file = io.open("slot.txt", "w"):write("1")
    _:expect(readText("slot.txt")).is("old")
    file:flush()
    _:expect(readText("slot.txt")).is("1")
    file:write("2")
    play.step(1)
    _:expect(readText("slot.txt")).is("12")
    do
      local closing <close> = file
      closing:write("3")
    end
    _:expect({ readText("slot.txt"), io.type(file), io.type(io.stdout), io.type({}) })
      .equals({ "123", "closed file", "file" })
  end)

  _:test("has a default input and output", function()
    io.output("out.txt")
    io.write("one\n", 2)
    io.close()
    _:expect(io.read()).is(nil)
    io.input("out.txt")
    _:expect({ io.read("l", "n") }).equals({ "one", 2 })
  end)

  _:test("renames and removes what the game saved, and nothing else", function()
    saveText("a.txt", "moved")
    _:expect(os.rename("a.txt", "b/c.txt")).is(true)
    _:expect({ readText("a.txt"), readText("b/c.txt") }).equals({ nil, "moved" })
    _:expect(os.remove("b/c.txt")).is(true)
    _:expect({ os.remove("b/c.txt") }).equals({ nil, "b/c.txt: No such file or directory" })
    _:expect(select(2, os.remove(LINES))).matches("only a file that the game saved")
  end)

  _:test("fails as Lua's own does", function()
    _:expect({ io.open("absent.txt") }).equals({ nil, "absent.txt: No such file or directory" })
    _:expect(select(2, io.open("../out.txt", "w"))).matches("outside the game's folder")
    _:expect(failure(io.open, LINES, "x")).matches("invalid mode")
    _:expect(failure(io.lines, "absent.txt")).matches("No such file")
    local file = io.open(LINES)
    _:expect({ file:write("x") }).equals({ nil, "the file is not open for writing" })
    _:expect({ file:seek("set", -1) }).equals({ nil, "Invalid argument" })
    file:close()
    _:expect(failure(file.read, file)).matches("attempt to use a closed file")
  end)

  _:test("limits the size of a file", function()
    local file = io.open("huge.bin", "w")
    file:seek("set", math.maxinteger)
    _:expect(failure(file.write, file, "x")).matches("at most 64 MB")
  end)
end)
