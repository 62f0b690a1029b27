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

  _:test("holds what is written until a flush, a close or the end of the frame", function()
    saveText("slot.txt", "old")
    local file = io.open("slot.txt", "w"):write("1")
    _:expect(readText("slot.txt")).is("")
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

  _:test("a caught error leaves the last good file, unless the handle is used again", function()
    local function spoil(mode)
      local file = io.open("slot.txt", mode)
      file:write("half"):seek("set")
      error(file)
    end
    saveText("slot.txt", "the last good")
    for _, mode in ipairs { "w", "w+", "r+" } do
      pcall(spoil, mode)
      coroutine.resume(coroutine.create(spoil), mode)
      coroutine.wrap(pcall)(spoil, mode)
      pcall(function()
        local file <close> = io.open("slot.txt", mode)
        file:write("half", nil)
      end)
      pcall(function()
        io.open("slot.txt", mode):write("half", hero.name) -- luacheck: ignore hero
      end)
    end
    pcall(function()
      io.open("slot.txt", "a"):write("half", {})
    end)
    play.step()
    _:expect(readText("slot.txt")).is("the last good")
    failure(spoil, "w"):write("H"):close()
    _:expect(readText("slot.txt")).is("Half")

    os.remove("slot.txt")
    pcall(spoil, "w")
    _:expect(io.open("slot.txt")).is(nil)
  end)

  _:test("an error elsewhere takes nothing from a file that was never closed", function()
    local function save(words)
      local file = io.open("slot.txt", "w")
      file:write(words)
    end
    save("the longer one")
    save("kept")
    pcall(function()
      return hero.name, 1, 2, 3, 4, 5 -- luacheck: ignore hero
    end)
    play.step()
    _:expect(readText("slot.txt")).is("kept")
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
    _:expect({ os.remove("b/c.txt") }).equals({ nil, "b/c.txt: No such file or directory", 2 })
    _:expect(select(2, os.remove(LINES))).matches("only a file that the game saved")
  end)

  _:test("fails as Lua's own does", function()
    _:expect({ io.open("absent.txt") }).equals({ nil, "absent.txt: No such file or directory", 2 })
    _:expect(select(2, io.open("../out.txt", "w"))).matches("outside the game's folder")
    _:expect(failure(io.open, LINES, "x")).matches("invalid mode")
    _:expect(failure(io.lines, "absent.txt")).matches("No such file")
    local file = io.open(LINES)
    _:expect({ file:write("x") }).equals({ nil, "Bad file descriptor", 9 })
    _:expect({ file:seek("set", -1) }).equals({ nil, "Invalid argument", 22 })
    file:close()
    _:expect(failure(file.read, file)).matches("attempt to use a closed file")
  end)

  _:test("counts and positions go past 32 bits", function()
    saveText("short.txt", "abc")
    local file = io.open("short.txt", "r+")
    _:expect(file:read(1 << 32)).is("abc")
    _:expect({ file:seek("set", 1 << 32), file:seek("cur", 1), file:read("a") }).equals({ 1 << 32, (1 << 32) + 1, "" })
    _:expect({ file:seek("cur", -(1 << 32)), file:read(1) }).equals({ 1, "b" })
    file:seek("set", 1 << 32)
    _:expect(failure(file.write, file, "x")).matches("at most 64 MB")
  end)

  _:test("limits the size of a file", function()
    local file = io.open("huge.bin", "w")
    file:seek("set", math.maxinteger)
    _:expect(failure(file.write, file, "x")).matches("at most 64 MB")
  end)
end)

_:describe("io, in its corners", function()
  _:test("a temporary file works, and leaves nothing", function()
    local file = io.tmpfile()
    file:write "12 .e+"
    file:seek "set"
    _:expect({ file:read("n", "n") }).equals { 12 }
    _:expect(file:read "a").is "e+"
    file:close()
    _:expect(io.open "lua_1.tmp").is(nil)
  end)

  _:test("a temporary name is no file's", function()
    local number = tonumber(os.tmpname():match "%d+")
    saveText(("lua_%d.tmp"):format(number + 1), "taken")
    _:expect(os.tmpname()).is(("lua_%d.tmp"):format(number + 2))
  end)

  _:test("a numeral that is too long is no number", function()
    local file = io.tmpfile()
    file:write(("1"):rep(203)):seek "set"
    _:expect({ file:read "n", file:read "a" }).equals { nil, "111" }
  end)

  _:test("a standard file stays open, and a closed one says so", function()
    _:expect(select(2, io.stdout:close())).is "cannot close standard file"
    local file = io.tmpfile()
    local lines = file:lines()
    file:close()
    _:expect(lines).throws "file is already closed"
  end)
end)
