_:describe("Fingers", function()
  local heard

  _:before(function()
    play.start { size = { 100, 80 } }
    heard = {}
    function touched(touch)
      heard[#heard + 1] = { touch.id, touch.state, touch.x, touch.y, touch.deltaX }
    end
  end)

  _:test("each has its own touch, from coming down to being lifted", function()
    play.touch(10, 20)
    play.touch(70, 60, 2)
    play.touch(15, 20)
    play.touch(70, 60, 2)
    play.lift()
    play.touch(68, 60, 2)
    play.step()
    _:expect(heard).equals {
      { 1, BEGAN, 10, 20, 0 },
      { 2, BEGAN, 70, 60, 0 },
      { 1, MOVING, 15, 20, 5 },
      { 1, ENDED, 15, 20, 0 },
      { 2, MOVING, 68, 60, -2 },
    }
    local touches = input.touches()
    _:expect({ #touches, touches[1].id, touches[1].pos }).equals { 1, 2, vec2(68, 60) }
  end)

  _:test("one that comes down alone works the mouse, and no other does", function()
    play.touch(10, 20)
    play.touch(70, 60, 2)
    play.step()
    _:expect({ input.pressed("mouse1"), input.mouse() }).equals { true, 10, 20 }
    play.lift()
    play.touch(30, 30, 2)
    play.touch(40, 40)
    play.step()
    _:expect({ input.down("mouse1"), input.released("mouse1"), input.mouse() }).equals { false, true, 10, 20 }
  end)

  _:test("a second tap in the same place is counted", function()
    play.tap(10, 20)
    play.tap(12, 20, 2)
    _:expect({ #heard, CurrentTouch.tapCount, input.pressed("mouse1"), #input.touches() }).equals { 4, 2, true, 0 }
  end)

  _:test("losing the focus cancels them all, and lifting one then does nothing", function()
    play.touch(10, 20)
    play.touch(70, 60, 2)
    play.focus(false)
    play.lift(2)
    play.step()
    _:expect({ #heard, heard[3][2], heard[4][2], input.down("mouse1") }).equals { 4, CANCELLED, CANCELLED, false }
  end)

  _:test("a finger's number starts at 1", function()
    _:expect(load("play.touch(1, 1, 0)")).throws("a finger's number")
  end)
end)
