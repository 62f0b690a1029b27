-- luacheck: ignore 213/_.+ (a loop that holds expectations must not hide _)

local RED, BLUE, BLACK = color(255, 0, 0), color(0, 0, 255), color(0, 0, 0)

local function refuses(cause, action, ...)
  _:expect(select(2, pcall(action, ...))).matches(cause)
end

local function paint(drawing)
  local canvas = image(64, 64)
  setContext(canvas)
  pushStyle()
  background(BLACK)
  noSmooth()
  drawing()
  popStyle()
  setContext()
  return function(x, y)
    return color(canvas:get(x, y))
  end
end

local function threeFrames(options)
  return animation(spritesheet(image(3, 1), 1, 1), options)
end

-- The frames shown at each of `count` tenths of a second, as digits.
local function watch(player, count)
  local shown = ""
  for _ = 1, count do
    shown = shown .. player.index
    for _frame = 1, 6 do
      player:update()
    end
  end
  return shown
end

_:describe("An animation", function()
  _:test("loops, stops or bounces", function()
    _:expect(watch(threeFrames(), 8)).is("12312312")
    _:expect(watch(threeFrames { loop = "once" }, 8)).is("12333333")
    _:expect(watch(threeFrames { loop = "pingpong" }, 8)).is("12321232")
    _:expect(watch(threeFrames { fps = 5 }, 8)).is("11223311")
    _:expect(watch(animation({ image(1, 1) }, { loop = "pingpong" }), 3)).is("111")
  end)

  _:test("calls done once at the end, after its last frame has had its time", function()
    local calls = 0
    local player = threeFrames {
      loop = "once",
      done = function()
        calls = calls + 1
      end,
    }
    player:update(0.29)
    _:expect({ calls, player.finished }).equals { 0, false }
    watch(player, 5)
    _:expect({ calls, player.finished }).equals { 1, true }
    player:restart()
    _:expect({ player.index, player.finished }).equals { 1, false }
  end)

  _:test("plays tags, carries on with the same one, and may change from done", function()
    local player = threeFrames { tags = { idle = { from = 1, to = 1 }, fall = { from = 3, to = 2, loop = "once" } } }
    function player.done(self)
      self:play("idle")
    end
    player:play("fall")
    player:update(0.1)
    player:play("fall")
    _:expect(watch(player, 3)).is("211")
    refuses('one of fall, idle, got "fly"', player.play, player, "fly")
  end)

  _:test("takes any length of time in one step, at any speed", function()
    local player = threeFrames()
    player:update(3e6 + 0.15)
    player.speed = 0
    _:expect(watch(player, 2)).is("22")
    player.speed = 1
    player:update(1e300)
    _:expect(player.finished).is(false)
  end)

  _:test("names what is wrong", function()
    refuses("number of frames", animation, {})
    refuses("a list or a spritesheet", animation, 5)
    refuses("fps must be a number above 0", threeFrames, { fps = 0 })
    refuses('loop must be .*got "twice"', threeFrames, { loop = "twice" })
    refuses("tag 'run': to must be a whole number from 1 to 3", threeFrames, { tags = { run = { from = 1, to = 4 } } })
    refuses("objects%.tmj: this is not a sprite sheet", animation.load, asset .. "assets/tiled/objects.tmj")
  end)
end)

for _index, file in ipairs { "hash.json", "array.json" } do
  local function load(tag)
    local player = animation.load(asset .. ("assets/animation/" .. file))
    player:play(tag)
    return player
  end

  _:describe("Aseprite's " .. file, function()
    _:test("gives frames in the file's order, with their durations and tags", function()
      _:expect(watch(load(), 9)).is("122312231")
      _:expect(watch(load("back"), 9)).is("322132213")
      _:expect(watch(load("sway"), 9)).is("122322122")
      _:expect(watch(load("twice"), 9)).is("122122222")
      _:expect(watch(load("there and back"), 9)).is("322122333")
    end)

    _:test("draws a trimmed frame in its place, scaled and flipped", function()
      local pixel = paint(function()
        load():draw(4, 60)
        load("back"):draw(4, 4)
        load("back"):draw(40, 8, -16, 16)
        spriteMode(CORNER)
        load("back"):draw(0, 20)
      end)
      _:expect({ pixel(1, 57), pixel(6, 5), pixel(7, 7), pixel(5, 5), pixel(7, 8) })
        .equals { RED, BLUE, BLUE, BLACK, BLACK }
      _:expect({ pixel(35, 9), pixel(38, 14), pixel(39, 14), pixel(6, 25) }).equals { BLUE, BLUE, BLACK, BLUE }
    end)
  end)
end

_:describe("A tag from Aseprite", function()
  _:test("may not go past the last frame, even by more than 32 bits", function()
    play.start()
    local frames = { { frame = { w = 1, h = 1 }, duration = 1 } }
    local meta = { image = "far.png", frameTags = { { name = "far", from = 0, to = 1 << 32 } } }
    saveText("far.json", json.encode { frames = frames, meta = meta })
    refuses("goes past the last of its 1 frames", animation.load, "far.json")
  end)
end)

_:describe("An emitter", function()
  local function pictureOf(source)
    return paint(function()
      source:draw()
    end)
  end

  _:test("makes particles at its rate, which live for their time, up to its most", function()
    local source = emitter { rate = 10, life = 0.5 }
    for _ = 1, 18 do
      source:update()
    end
    _:expect(source.count).is(3)
    source.rate = 0
    source:update(0.45)
    _:expect(source.count).is(1)
    source:burst(1e300)
    _:expect(source.count).is(1000)
    source:clear()
    _:expect(source.count).is(0)
  end)

  _:test("moves, shrinks and recolours a particle", function()
    local source = emitter { speed = 40, angle = 90, gravity = vec2(40, 0), size = { 12, 4 }, color = { RED, BLUE } }
    source.shape = "square"
    source:burst(1, 10, 10)
    source:update(0.5)
    local pixel = pictureOf(source)
    _:expect({ pixel(17, 27), pixel(24, 34), pixel(25, 34) }).equals { color(128, 0, 128), color(128, 0, 128), BLACK }
  end)

  _:test("gives the same picture for the same seed, and leaves math.random and the style alone", function()
    local function scatter(seed)
      local source, lit = emitter { seed = seed, x = 32, y = 32, area = { 10, 10 }, spin = { -90, 90 } }, {}
      source:burst(20)
      source:update(0.25)
      local pixel = pictureOf(source)
      for index = 0, 64 * 64 - 1 do
        lit[#lit + 1] = pixel(index % 64 + 1, index // 64 + 1) ~= BLACK and index or nil
      end
      return table.concat(lit, " ")
    end
    math.randomseed(3)
    local expected = math.random()
    math.randomseed(3)
    _:expect(scatter(7)).is(scatter(7))
    _:expect(scatter(7)).isnt(scatter(8))
    _:expect(math.random()).is(expected)

    local source = emitter()
    source:burst(1)
    fill(RED)
    source:draw()
    _:expect(color(fill())).is(RED)
  end)

  _:test("tints a sprite", function()
    local dot = image(1, 1)
    dot:set(1, 1, color(255, 255, 255))
    local source = emitter { sprite = dot, size = 10, color = BLUE }
    source:burst(1, 5, 5)
    _:expect(pictureOf(source)(10, 10)).is(BLUE)
  end)

  _:test("names what is wrong when it is made", function()
    refuses("no option 'colour'", emitter, { colour = RED })
    refuses("life is .* item 2", emitter, { life = { 1 } })
    refuses("gravity must be a vec2", emitter, { gravity = 9 })
    refuses("color must be a color", emitter, { color = { 255, 0, 0 } })
    refuses("max must be a whole number from 0 to 100000", emitter, { max = 1e9 })
  end)
end)
