_:describe("wait", function()
  _:before(function()
    play.start()
  end)

  local function frameNow()
    return math.floor(ElapsedTime * 60 + 0.5)
  end

  _:test("takes the same number of frames whenever it starts", function()
    local frames = {}
    startCoroutine(function(times)
      for i = 1, times do
        wait(0.1)
        frames[i] = frameNow()
      end
    end, 50)
    play.step(310)
    for i = 1, 50 do
      _:expect(frames[i]).is(6 * i)
    end
  end)

  _:test("takes a frame with no time or none left, and none for what already holds", function()
    local log, door = {}, nil
    startCoroutine(function()
      log[1] = wait(function()
        return "at once"
      end) .. " " .. frameNow()
      wait()
      wait(-3)
      coroutine.yield()
      log[2] = frameNow()
      log[3] = wait(function()
        return door
      end) .. " " .. frameNow()
    end)
    play.step(5)
    door = "open"
    play.step(3)
    _:expect(log).equals { "at once 0", 3, "open 6" }
  end)

  _:test("works in a coroutine that the game resumes, however often", function()
    local script = coroutine.create(wait)
    coroutine.resume(script, 2 / 60)
    local states = {}
    for i = 1, 2 do
      play.step()
      coroutine.resume(script)
      coroutine.resume(script)
      states[i] = coroutine.status(script)
    end
    _:expect(states).equals { "suspended", "dead" }
  end)

  _:test("says what to do outside a coroutine, and refuses what is no time", function()
    _:expect(select(2, coroutine.wrap(pcall)(wait, "1"))).has "seconds or a function expected, got string"
    _:expect(function()
      table.sort({ 1, 2 }, wait)
    end).throws "start one with startCoroutine"
  end)

  _:test("coroutines run oldest first, one that is started on a frame once, and a closed one no more", function()
    local log = {}
    local function count(name)
      while true do
        log[#log + 1] = name
        coroutine.yield()
      end
    end
    startCoroutine(function()
      wait()
      startCoroutine(count, "late")
    end)
    local early = startCoroutine(count, "early")
    play.step(2)
    coroutine.close(early)
    play.step()
    _:expect(log).equals { "early", "late", "early", "early", "late", "late" }
  end)

  _:test("an error in a coroutine is the frame's", function()
    startCoroutine(function()
      wait()
      error "lost the key"
    end)
    _:expect(play.step).throws "lost the key"
  end)
end)

_:describe("lerp and clamp", function()
  _:test("lerp is exact at its ends, and goes past them", function()
    _:expect({ lerp(0.1, 0.7, 0), lerp(0.7, 0.1, 1), lerp(10, 20, 1.5) }).equals { 0.1, 0.1, 25 }
    _:expect(lerp(vec3(0, 2, 4), vec3(4, 2, 0), 0.25)).is(vec3(1, 2, 3))
  end)

  _:test("lerp takes a colour down as well as up", function()
    _:expect(lerp(color(200, 0, 0), color(0, 100, 0, 55), 0.25)).is(color(150, 25, 0, 205))
  end)

  _:test("clamp keeps an integer whole, and prefers the low end", function()
    _:expect({ clamp(5, 0, 3), clamp(-1, 0, 3), clamp(2, 0, 3), clamp(2, 0, -4) }).equals { 3, 0, 2, 0 }
    _:expect(math.type(clamp(2, 0.5, 3.5))).is "integer"
  end)

  _:test("both name a wrong argument", function()
    _:expect(select(2, pcall(lerp, vec2(), 1, 0.5))).has "#2 to 'lerp' (vec2 expected, got number)"
    _:expect(select(2, pcall(lerp, nil, 1, 0.5))).has "#1 to 'lerp' (number, vector or color expected, got nil)"
    _:expect(select(2, pcall(clamp, 1, 0))).has "#3 to 'clamp' (number expected, got nil)"
  end)
end)
