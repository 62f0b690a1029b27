-- luacheck: read globals Speed Lives Debug Name Ink Jump_height__2_ Early Kept Max_level Sound Gone Old Older

_:describe("parameter", function()
  _:after(function()
    parameter.clear()
  end)

  _:test("a number starts at its initial value, or else its minimum, or else 0", function()
    parameter.number("Speed", 1, 10, 2.5)
    _:expect(Speed).is(2.5)
    parameter.number("Speed", 3, 10)
    _:expect(Speed).is(3)
    parameter.number("Speed")
    _:expect(Speed).is(0)
  end)

  _:test("an integer is a Lua integer", function()
    parameter.integer("Lives", 1, 9, 3.7)
    _:expect(tostring(Lives)).is("3")
  end)

  _:test("a boolean starts false and a text empty", function()
    parameter.boolean("Debug")
    parameter.text("Name")
    _:expect({ Debug, Name }).equals({ false, "" })
    parameter.boolean("Debug", true)
    parameter.text("Name", "Ada")
    _:expect({ Debug, Name }).equals({ true, "Ada" })
  end)

  _:test("a colour is given whole or as components, and is a copy", function()
    local red = color(255, 0, 0)
    parameter.color("Ink", red)
    red.g = 99
    _:expect(Ink).is(color(255, 0, 0))
    parameter.color("Ink", 1, 2, 3, function() end)
    _:expect(Ink).is(color(1, 2, 3, 255))
    parameter.color("Ink", 7, 8)
    _:expect(Ink).is(color(7, 7, 7, 8))
    parameter.color("Ink")
    _:expect(Ink).is(color(255, 255, 255, 255))
  end)

  _:test("characters that a name cannot hold become underscores", function()
    parameter.number("Jump height (2)", 5, 6)
    _:expect(Jump_height__2_).is(5)
  end)

  _:test("a callback gets the first value once, wherever it comes in the arguments", function()
    local seen = {}
    local function note(value)
      seen[#seen + 1] = value
    end
    parameter.number("A", 0, 1, 0.5, note)
    parameter.integer("B", 2, 5, note)
    parameter.boolean("C", note)
    parameter.text("D", "d", note)
    _:expect(seen).equals({ 0.5, 2, false, "d" })
  end)

  _:test("the global is set before the callback runs", function()
    local seen
    parameter.integer("Early", 4, 5, 4, function()
      seen = Early
    end)
    _:expect(seen).is(4)
  end)

  _:test("an action and a watch make no global and call nothing", function()
    local calls = 0
    local function count()
      calls = calls + 1
    end
    parameter.action("Fire", count)
    parameter.watch("Fire", count)
    _:expect(rawget(_G, "Fire")).is(nil)
    _:expect(calls).is(0)
  end)

  _:test("clearing keeps the globals", function()
    parameter.integer("Kept", 7, 8)
    parameter.clear()
    _:expect(Kept).is(7)
  end)

  _:test("a change from the panel arrives with the next frame, and calls back", function()
    play.start()
    local seen = {}
    local function note(value)
      seen[#seen + 1] = value
    end
    parameter.integer("Max level", 0, 9, note)
    parameter.action("Max level", note)
    play.parameter("Max level", 4)
    play.parameter("Max level")
    _:expect(Max_level).is(0)
    play.step(1)
    _:expect(seen).equals({ 0, 4, "Max level" })
    _:expect(math.type(Max_level)).is("integer")
  end)

  _:test("a change that fits no parameter is refused, or dropped if it has gone since", function()
    play.start()
    parameter.boolean("Sound", true)
    parameter.text("Gone", "here")
    _:expect(select(2, pcall(play.parameter, "Sound", "loud"))).has("no parameter.text called 'Sound'")
    _:expect(select(2, pcall(play.parameter, "Suond", true))).has("did you mean 'Sound'")
    play.mouse(1, 1)
    play.parameter("Later", 1)
    _:expect(play.step).throws("no parameter.number called 'Later'")
    play.parameter("Gone", "there")
    parameter.clear()
    play.step(1)
    _:expect({ Sound, Gone }).equals({ true, "here" })
  end)

  _:test("the old names work", function()
    parameter("Old", 1, 2, 1.5)
    iparameter("Older", 1, 5, 4)
    watch("Old")
    clearParameters()
    clearOutput()
    _:expect({ Old, Older }).equals({ 1.5, 4 })
  end)

  _:test("a wrong argument is named", function()
    local function fails(make, ...)
      local arguments = table.pack(...)
      return _:expect(function()
        make(table.unpack(arguments, 1, arguments.n))
      end)
    end
    fails(parameter.number).throws("#1 to 'parameter.number' (name: string expected")
    fails(parameter.number, "").throws("a name of 1 to 1000 bytes expected")
    fails(parameter.number, "X", {}, 1).throws("min: number expected, got table")
    fails(parameter.integer, "X", 0, math.huge).throws("max: a finite number expected")
    fails(parameter.number, "X", 0, 1, 0 / 0).throws("initial: a finite number expected")
    fails(parameter.action, "X", "go").throws("callback: function expected, got string")
  end)

  _:test("the panel has a limit, which making one parameter again never reaches", function()
    for _ = 1, 600 do
      parameter.action("Same")
    end
    _:expect(function()
      for n = 1, 500 do
        parameter.action("Button " .. n)
      end
    end).throws("it holds 500 parameters")
  end)
end)
