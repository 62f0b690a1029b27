_:describe("input", function()
  _:before(function()
    play.start { size = { 100, 80 } }
  end)

  _:test("down and up between two frames is exactly one press", function()
    local presses, releases = 0, 0
    function draw()
      presses = presses + (input.pressed("space") and 1 or 0)
      releases = releases + (input.released("space") and 1 or 0)
    end
    play.hold("space")
    play.release("space")
    play.step(3)
    _:expect({ presses, releases, input.down("space") }).equals { 1, 1, false }
  end)

  _:test("a held key is pressed once and then repeats", function()
    input.keyRepeat(5 / 60, 2 / 60)
    local log = ""
    function draw()
      log = log .. (input.pressed("a") and "P" or input.repeated("a") and "r" or input.down("a") and "." or " ")
    end
    play.hold("a")
    play.step(10)
    play.release("a")
    play.step()
    _:expect(log).is("P....r.r.r ")
  end)

  _:test("losing the focus releases everything and cancels the touch", function()
    local heard
    function focusChanged(focused)
      heard = focused
    end
    play.hold("left")
    play.hold("mouse1")
    play.stick("left", 1, 0)
    play.step()
    play.focus(false)
    play.step()
    _:expect({ input.down("left"), input.down("mouse1"), input.down("stick_right") }).equals { false, false, false }
    _:expect({ heard, input.focused(), CurrentTouch.state }).equals { false, false, CANCELLED }
  end)

  _:test("an action is any of its keys, buttons and stick directions", function()
    input.bind("west", "left", "stick_left")
    input.bind("east", "right", "pad_right")
    play.stick("left", -1, 0)
    play.step()
    _:expect({ input.pressed("west"), input.axis("west", "east") }).equals { true, -1 }
    play.hold("pad_right")
    play.step()
    _:expect(input.axis("west", "east")).is(0)
  end)

  _:test("shift is either shift key", function()
    play.hold("rshift")
    play.step()
    _:expect({ input.down("shift"), input.down("lshift"), input.anyPressed() }).equals { true, false, "rshift" }
  end)

  _:test("a stick has a round dead zone, and its travel starts from zero", function()
    play.stick("left", 0.1, 0.1)
    play.stick("right", 0, 0.6)
    play.step()
    _:expect({ input.stick("left") }).equals { 0, 0 }
    _:expect({ input.stick("right") }).equals({ 0, 0.5 }, 1e-12)
  end)

  _:test("gamepads come and go, and can be told apart", function()
    play.gamepad(1, true)
    play.hold("pad_a", 2)
    play.step()
    _:expect({ input.gamepads(), input.down("pad_a", 1), input.down("pad_a", 2) }).equals { { 1, 2 }, false, true }
    play.gamepad(2, false)
    play.step()
    _:expect({ input.gamepads(), input.down("pad_a") }).equals { { 1 }, false }
  end)

  _:test("text and the wheel last one frame", function()
    play.wheel(0, 1)
    play.wheel(2, 1)
    play.type("é!")
    _:expect({ input.text(), input.wheel() }).equals { "é!", 2, 2 }
    play.step()
    _:expect({ input.text(), input.wheel() }).equals { "", 0, 0 }
  end)

  _:test("keyboard gets characters and the editing keys", function()
    local keys = {}
    function keyboard(key)
      keys[#keys + 1] = key
    end
    play.type("ab\b\n")
    _:expect(keys).equals { "a", "b", BACKSPACE, RETURN }
    _:expect(keyboardBuffer()).is("a\n")
    hideKeyboard()
    play.type("c")
    _:expect(#keys).is(4)
  end)

  _:test("the mouse starts at the centre, and is also a touch", function()
    _:expect({ input.mouse() }).equals { 50, 40 }
    local touches, current = {}, CurrentTouch
    function touched(touch)
      touches[#touches + 1] = touch
    end
    play.mouse(10, 20)
    play.hold("mouse1")
    play.mouse(13, 24)
    play.release("mouse1")
    play.click(13, 24)
    local seen = {}
    for i, touch in ipairs(touches) do
      seen[i] = { touch.id, touch.state, touch.x, touch.deltaY, touch.tapCount }
    end
    _:expect(seen).equals {
      { 1, BEGAN, 10, 0, 1 },
      { 1, MOVING, 13, 4, 1 },
      { 1, ENDED, 13, 0, 1 },
      { 2, BEGAN, 13, 0, 2 },
      { 2, ENDED, 13, 0, 2 },
    }
    _:expect({ current.pos, current.state, rawequal(current, CurrentTouch) }).equals { vec2(13, 24), ENDED, true }
  end)

  _:test("an unknown name suggests the nearest", function()
    _:expect(function()
      input.down("lfet")
    end).throws("did you mean 'left'?")
  end)
end)
