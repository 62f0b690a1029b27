_:describe("Random numbers", function()
  _:test("the generator's output is pinned, since seeds and recordings depend on it", function()
    play.start { seed = 0 }
    _:expect(string.format("%x", math.random(0))).is("99ec5f36cb75f2b4")
    _:expect({ math.random(6), math.random(-5, 5), math.random() }).equals { 3, -5, 0.4165890778296456 }
  end)

  _:test("0/0 is the same seed on every machine", function()
    _:expect((math.randomseed(0 / 0))).is(0xfff8000000000000)
  end)

  _:test("a stream is independent of math.random, and resumes from its state", function()
    local stream, twin = randomStream(5), randomStream(5)
    local first = stream:random(1000)
    math.random()
    _:expect(twin:random(1000)).is(first)
    _:expect(randomStream(stream:state()):random()).is(twin:random())
  end)

  _:test("every value of a range comes up, and no other", function()
    local seen = {}
    for _ = 1, 500 do
      seen[math.random(-1, 3) + 2] = true
    end
    _:expect(seen).equals { true, true, true, true, true }
    _:expect(math.type(math.random(math.mininteger, math.maxinteger))).is("integer")
  end)

  _:test("an empty or fractional range is an error", function()
    _:expect(load("math.random(2, 1)")).throws("interval is empty")
    _:expect(load("math.random(1.5)")).throws("no integer representation")
  end)
end)

_:describe("Time", function()
  _:test("follows the frames", function()
    play.start { seed = 3 }
    local start = os.time()
    play.step(120)
    _:expect({ ElapsedTime, DeltaTime, os.time() - start }).equals { 2, 1 / 60, 2 }
    _:expect(os.clock()).is(2, 1e-3)
    _:expect(os.date("!%Y")).is("2025")
  end)

  _:test("a loop that waits on os.clock ends", function()
    local finish = os.clock() + 0.05
    repeat
    until os.clock() > finish
    _:expect(os.clock()).above(finish)
  end)
end)

_:describe("The order of pairs", function()
  local function churn(collect)
    local random, keys, set = randomStream(1), {}, {}
    for i = 1, 40 do
      keys[i] = i % 2 == 0 and "key" .. i or string.rep("long", 20) .. i
    end
    local orders = {}
    for round = 1, 400 do
      set[keys[random:random(#keys)]] = random:random(2) == 1 or nil
      if collect and round % 3 == 0 then
        collectgarbage()
      end
      for key in pairs(set) do
        orders[#orders + 1] = key
      end
    end
    return table.concat(orders, " ")
  end

  _:test("does not depend on when garbage is collected", function()
    collectgarbage("stop")
    local undisturbed = churn(false)
    collectgarbage("restart")
    _:expect(churn(true) == undisturbed).is(true)
  end)

  _:test("objects stay findable as keys through removals and collections", function()
    local random, objects, set, expected = randomStream(2), {}, {}, {}
    for i = 1, 60 do
      objects[i] = ({
        {},
        function()
          return i
        end,
        coroutine.create(print),
        vec2(),
      })[i % 4 + 1]
    end
    for round = 1, 3000 do
      local i, present = random:random(#objects), random:random(2) == 1 or nil
      set[objects[i]], expected[i] = present, present
      if round % 50 == 0 then
        collectgarbage()
        for j, object in ipairs(objects) do
          assert(set[object] == expected[j])
        end
      end
    end
  end)
end)

_:describe("The sandbox", function()
  _:test("has no processes, native libraries or dangerous debugging", function()
    _:expect({ os.execute, os.exit, io.popen, package.loadlib, (os.getenv("PATH")) }).equals {}
    _:expect({ debug.getregistry, debug.debug }).equals {}
    _:expect({ os.setlocale(), os.setlocale "C", (os.setlocale "de_DE") }).equals { "C", "C" }
  end)

  _:test("loads text but never a binary chunk", function()
    _:expect(load("return x", "chunk", "t", { x = 4 })()).is(4)
    _:expect(select(2, load(string.dump(function() end), "chunk", "b"))).has("binary chunk")
  end)

  _:test("an engine error is a string with the game's file and line", function()
    local message = select(
      2,
      pcall(function()
        vec2({})
      end)
    )
    _:expect(message).matches("^spec/language_spec.lua:%d+: bad argument")
  end)

  _:test("an object that a script has finalised is refused, not used", function()
    local stream = randomStream(1)
    getmetatable(stream).__gc(stream)
    getmetatable(stream).__gc(42)
    _:expect(function()
      stream:random()
    end).throws("RandomStream")
  end)
end)
