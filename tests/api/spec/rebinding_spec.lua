local function failure(...)
  return select(2, pcall(...))
end

local function start()
  play.start()
  input.bind("jump", "space", "pad_a")
  input.bind("fire", "ctrl")
end

_:describe("A player's bindings", function()
  _:before(start)

  _:test("are read back by their proper names", function()
    input.bind("go", "enter", "fire", "return")
    _:expect(input.bindings("go")).equals { "return", "lctrl", "rctrl" }
    _:expect(failure(input.bindings, "jmup")).has("did you mean 'jump'?")
  end)

  _:test("take the place of the defaults, even when those are bound again, until they are taken back", function()
    input.rebind("jump", { "z", "mouse2" })
    input.bind("jump", "up")
    play.press("up")
    _:expect(input.pressed("jump")).is(false)
    play.press("z")
    _:expect(input.pressed("jump")).is(true)
    input.rebind("jump")
    _:expect(input.bindings("jump")).equals { "up" }
  end)

  _:test("are only what differs from the defaults", function()
    input.rebind("jump", { "space", "pad_a" })
    input.rebind("fire", "x")
    _:expect(input.overrides()).equals { fire = { "x" } }
    _:expect(input.overrides({})).equals {}
    _:expect(input.bindings("fire")).equals { "lctrl", "rctrl" }
  end)

  _:test("are saved, and suit a version that adds, changes and drops actions", function()
    input.bind("left", "a")
    input.rebind("left", "q")
    input.rebind("jump", {})
    saveLocalData("keys", input.overrides())
    play.restart()
    input.overrides(readLocalData("keys"))
    input.bind("jump", "space")
    input.bind("fire", "f")
    input.bind("dash", "d")
    local now = { input.bindings("jump"), input.bindings("fire"), input.bindings("dash"), input.bindings("left") }
    _:expect(now).equals { {}, { "f" }, { "d" }, { "left" } }
  end)

  _:test("from a damaged save keep what can be read", function()
    for index, saved in ipairs { "text", 7, { 1, 2 }, { jump = 3 }, { jump = { "pad_z", {} } } } do
      input.overrides(saved)
      _:expect(input.bindings("jump"), "save " .. index).equals { "space", "pad_a" }
    end
    _:expect(input.overrides { jump = { "pad_z", "j" } }).equals { jump = { "j" } }
  end)

  _:test("with a mistake in them are refused whole", function()
    _:expect(failure(input.rebind, "jmup", "z")).has("no action called 'jmup' (did you mean 'jump'?)")
    _:expect(failure(input.rebind, "jump", { "z", "spcae" })).has("did you mean 'space'?")
    _:expect(failure(input.rebind, "jump", "z", "x")).has("go in a list")
    _:expect(input.overrides()).equals {}
  end)
end)

_:describe("input.catch", function()
  local caught

  _:before(function()
    start()
    caught = {}
    input.catch(function(button, gamepad)
      caught[#caught + 1] = button .. (gamepad or "")
      input.rebind("jump", button)
    end)
  end)

  _:test("takes one press, which its old and new actions never see, however long it is held", function()
    local seen = 0
    function draw()
      local any = input.down("jump") or input.repeated("jump") or input.released("jump") or input.anyPressed()
      seen = seen + (any and 1 or 0)
    end
    play.hold("space")
    play.step(40)
    play.release("space")
    play.step(2)
    _:expect({ caught, seen }).equals { { "space" }, 0 }
    play.press("space")
    _:expect({ caught, input.pressed("jump") }).equals { { "space" }, true }
  end)

  _:test("takes a mouse button", function()
    play.click(5, 5, "mouse2")
    _:expect({ caught, input.pressed("mouse2") }).equals { { "mouse2" }, false }
  end)

  _:test("takes a gamepad's button, with its number", function()
    play.press("pad_x", 2)
    _:expect(caught).equals { "pad_x2" }
  end)

  _:test("takes the way that a stick is pushed most, and not its drift", function()
    play.stick("right", 0.3, 0)
    play.step()
    play.stick("right", -0.66, 0.74)
    play.step()
    _:expect({ caught, input.value("jump"), input.down("rstick_left") }).equals { { "rstick_up1" }, 0, false }
  end)

  _:test("passes over a button that was held already, and can be called off", function()
    input.catch()
    play.hold("return")
    play.step()
    input.catch(function(button)
      caught[1] = button
    end)
    play.hold("return")
    play.step(30)
    _:expect({ caught, input.down("return") }).equals { {}, true }
  end)

  _:test("can be started again by its catcher, for a press in the same frame", function()
    local function twice(button)
      caught[#caught + 1] = button
      input.catch(#caught < 2 and twice or nil)
    end
    input.catch(twice)
    play.hold("a")
    play.hold("b")
    play.hold("c")
    play.step()
    _:expect({ caught, input.anyPressed() }).equals { { "a", "b" }, "c" }
  end)
end)
