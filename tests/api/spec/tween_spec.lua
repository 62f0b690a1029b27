local function failure(...)
  return select(2, pcall(...))
end

_:describe("tween", function()
  local box, log

  local function note(...)
    log[#log + 1] = table.concat({ ... }, " ")
  end

  _:before(function()
    play.start()
    box, log = { x = 0, y = 10 }, {}
  end)

  _:test("moves with the frames, and ends exactly and on time", function()
    local handle = tween(1, box, { x = 60 }, nil, note, "done", 2)
    play.step(30)
    _:expect(box.x).is(30, 1e-9)
    play.step(29)
    _:expect({ log, tween.hasExpired(handle), tween.count() }).equals({ {}, false, 1 })
    play.step(1)
    _:expect({ log, tween.hasExpired(handle), tween.count() }).equals({ { "done 2" }, true, 0 })
    _:expect(tostring(box.x)).is("60")
  end)

  _:test("moves vectors, colours and nested tables, leaving shared values alone", function()
    local home = vec2(0, 0)
    local subject = { at = home, tint = color(0, 0, 0, 255), inner = { list = { 1, 2 } } }
    tween(1, subject, { at = vec2(10, 20), tint = color(200, 100, 0, 55), inner = { list = { 3 } } })
    tween.update(0.5)
    _:expect(subject).equals({ at = vec2(5, 10), tint = color(100, 50, 0, 155), inner = { list = { 2, 2 } } })
    _:expect(home).is(vec2(0, 0))
  end)

  _:test("moves the components of a vector in place", function()
    local a, b = vec2(0, 0), vec2(0, 0)
    tween(1, a, { y = 8 })
    tween(1, b, vec2(4, 4))
    tween.update(0.25)
    _:expect({ a, b }).equals({ vec2(0, 2), vec2(1, 1) })
  end)

  _:test("takes an easing as a function, a name or an option, and nil as linear", function()
    local forms = { tween.easing.quadIn, "quadIn", { easing = "quadIn" }, { easing = tween.easing.outQuad } }
    local subjects = {}
    for i, form in ipairs(forms) do
      subjects[i] = { 0 }
      tween(2, subjects[i], { 100 }, form)
    end
    tween.update(1)
    _:expect(subjects).equals({ { 25 }, { 25 }, { 25 }, { 50 } })
  end)

  _:test("has 41 easings, which join their ends through Penner's values", function()
    local count = 0
    for name, easing in pairs(tween.easing) do
      count = count + 1
      _:expect({ easing(0, 5, 10, 2), easing(2, 5, 10, 2) }, name).equals({ 5, 15 })
    end
    _:expect(count).is(41)
    local atAQuarter = {
      cubicOut = 0.578125,
      quartInOut = 0.03125,
      quintOutIn = 0.484375,
      sineOut = 0.382683,
      expoOut = 0.823223,
      circIn = 0.031754,
      elasticOut = 0.911612,
      elasticInOut = 0.011969,
      backIn = -0.064137,
      backInOut = -0.099682,
      bounceOut = 0.472656,
      bounceIn = 0.027344,
    }
    for name, value in pairs(atAQuarter) do
      _:expect(tween.easing[name](1, 0, 1, 4), name).is(value, 1e-6)
    end
  end)

  _:test("loops for ever or back and forth, without calling back", function()
    tween(1, box, { x = 100 }, { loop = tween.loop.forever }, note)
    tween(1, box, { y = 110 }, { loop = tween.loop.pingpong }, note)
    tween.update(1.25)
    _:expect(box).equals({ x = 25, y = 85 })
    tween.update(1000001)
    _:expect({ box, log }).equals({ { x = 25, y = 35 }, {} })
  end)

  _:test("advances all and then finishes them in the order that they started", function()
    for i = 1, 5 do
      tween.delay(1 - i / 10, function()
        note(i, box.x)
      end)
    end
    tween(1, box, { x = 7 })
    tween.update(1)
    _:expect(log).equals({ "1 7", "2 7", "3 7", "4 7", "5 7" })
  end)

  _:test("lets a callback stop, start or fail without upsetting the others", function()
    local doomed
    tween.delay(1, function()
      tween.stop(doomed)
      tween.delay(1, note, "later")
      error("broken")
    end)
    doomed = tween.delay(1, note, "doomed")
    tween.delay(1, note, "survivor")
    _:expect(failure(tween.update, 1)).matches("broken")
    tween.update(0)
    _:expect(log).equals({ "survivor" })
    tween.update(1)
    _:expect(log).equals({ "survivor", "later" })
  end)

  _:test("plays a sequence, each part from where the others left off", function()
    local head = tween.sequence(tween(1, box, { x = 10 }), tween.delay(1, note, "wait"), tween(1, box, { x = 30 }))
    _:expect(tween.count()).is(1)
    tween.update(1)
    tween.update(1)
    tween.update(0.5)
    _:expect({ box.x, log }).equals({ 20, { "wait" } })
    tween.stop(head)
    tween.update(0.25)
    _:expect(box.x).is(20)
    tween.play(head)
    tween.update(0.25)
    _:expect(box.x).is(25)
    tween.reset(head)
    _:expect({ box.x, tween.count() }).equals({ 0, 0 })
  end)

  _:test("follows a smooth path through its points", function()
    tween.path(2, box, { { x = 0, y = 0 }, { x = 10, y = 16 }, { x = 20, y = 0 } }, nil, note, "end")
    tween.update(0.5)
    _:expect(box).equals({ x = 4.375, y = 9 })
    tween.update(0.5)
    _:expect(box).equals({ x = 10, y = 16 })
    tween.update(1)
    _:expect({ box, log }).equals({ { x = 20, y = 0 }, { "end" } })
  end)

  _:test("pauses those that are playing, and not a menu's own", function()
    tween(1, box, { x = 100 })
    tween.pauseAll()
    tween(1, box, { y = 110 })
    tween.update(0.5)
    _:expect(box).equals({ x = 0, y = 60 })
    tween.resumeAll()
    tween.update(0.25)
    _:expect(box).equals({ x = 25, y = 85 })
  end)

  _:test("stops all where they are, or resets all to where they were", function()
    tween(1, box, { x = 100 }, nil, note)
    tween.update(0.5)
    tween.stopAll()
    tween(1, box, { y = 100 }, nil, note)
    tween.update(0.5)
    tween.resetAll()
    tween.update(1)
    _:expect({ box, log, tween.count() }).equals({ { x = 50, y = 10 }, {}, 0 })
  end)

  _:test("is advanced through tween.update, which a library may wrap", function()
    local update, steps = tween.update, {}
    tween.update = function(seconds)
      steps[#steps + 1] = seconds
      update(seconds)
    end
    play.step(2)
    _:expect(steps).equals({ 1 / 60, 1 / 60 })
  end)

  _:test("says what is wrong with its arguments, and starts nothing", function()
    local cycle = {}
    cycle.self = cycle
    _:expect(failure(tween, 0, box, {})).matches("seconds above 0, not 0")
    _:expect(failure(tween.delay, 0 / 0)).matches("seconds above 0")
    _:expect(failure(tween, 1, box, { z = 1 })).matches("subject.z is nil")
    _:expect(failure(tween, 1, box, { x = vec2() })).matches("subject.x is 0, which cannot move to")
    _:expect(failure(tween, 1, nil, {})).matches("the subject must be a table")
    _:expect(failure(tween, 1, box, {}, "wobble")).matches("'wobble' is not an easing")
    _:expect(failure(tween, 1, cycle, cycle)).matches("contains itself")
    _:expect(failure(tween.stop, nil)).matches("expected a tween, got nil")
    _:expect(tween.count()).is(0)
  end)
end)
