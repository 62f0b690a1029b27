-- The volumes and the bindings, by each kind of controller.

local each = require "spec.support.each"
local finger = require "spec.support.finger"
local sketch = require "spec.support.sketch"

local ROOM = "##### #...# #.@.# #...# #####"
local ROWS = { north = 1, west = 2, south = 3, east = 4, wait = 5, torch = 6, inventory = 7, map = 8, help = 9 }
local DEFAULTS_ROW = 10

local function top()
  return require("screens.stack").top()
end

local function press(keys)
  for key in keys:gmatch("%S+") do
    play.press(key)
  end
end

local function volumes()
  return { sound.groupVolume("music"), sound.groupVolume("effects") }
end

local function openControls()
  finger.button("Menu")
  finger.pause(5)
  finger.options(4)
end

local function closeAll()
  press("escape escape escape")
end

local function rebind(action, button)
  finger.bindings(ROWS[action])
  play.press(button)
end

_:describe("The volumes", function()
  for name, change in pairs {
    keyboard = function()
      press("up up return left left left down left")
    end,
    gamepad = function()
      press("pad_up pad_up pad_a pad_left pad_left pad_left pad_down pad_left")
    end,
    ["tapping and dragging"] = function()
      finger.title(4)
      play.tap(252, 172)
      play.touch(200, 146)
      play.step()
      -- A drag keeps to its slider wherever it strays.
      play.touch(308, 20)
      play.step()
      play.lift()
      play.step()
      play.mouse(200, 146)
      play.step()
    end,
  } do
    _:test("are set by " .. name .. ", and kept", function()
      play.start {}
      change()
      _:expect(play.texts()).has("50%")
      play.restart()
      _:expect(volumes()).equals({ 0.25, 0.81 }, 1e-9)
    end)
  end

  _:test("stop at off and at full, and go back to their defaults", function()
    play.start {}
    finger.title(4)
    press(("left "):rep(12) .. "down right")
    _:expect(volumes()).equals { 0, 1 }
    finger.options(3)
    _:expect(volumes()).equals({ 0.64, 1 }, 1e-9)
  end)

  _:test("are off for a player who had turned the sound off", function()
    play.start { saves = { muted = true } }
    _:expect(volumes()).equals { 0, 0 }
    press("up up return right")
    play.restart()
    _:expect(volumes()).equals({ 0.01, 0 }, 1e-9)
  end)
end)

_:describe("A key", function()
  _:test("that is given to an action does it, shows in the help and the hints, and is kept", function()
    local run = sketch.play(ROOM)
    openControls()
    rebind("torch", "lshift")
    rebind("help", "f1")
    closeAll()
    _:expect(play.texts()).has("F1: help")
    press("t")
    _:expect(run.hero.lit).is(true)
    press("lshift")
    _:expect(run.hero.lit).is(false)
    play.mouse(457, 81)
    play.step()
    _:expect(play.texts()).has("Torch (L Shift)")
    press("f1")
    _:expect(play.texts()).has("L Shift")
    play.restart()
    _:expect(input.bindings("torch")).equals { "lshift", "pad_x" }
  end)

  _:test("is taken from another action, which is never left with none", function()
    sketch.play(ROOM)
    openControls()
    rebind("torch", "w")
    _:expect(play.texts()).has("W was taken from 'Move up'.")
    rebind("map", "w")
    _:expect(input.bindings("north")).equals { "up", "kp8", "pad_up", "stick_up" }
    _:expect({ input.bindings("map"), input.bindings("torch") }).equals { { "w", "pad_back" }, { "m", "pad_x" } }
  end)

  _:test("that the menu, the pointer or the belt needs changes nothing, and leaves the screen open", function()
    sketch.play(ROOM)
    openControls()
    for button in each { "escape", "pad_start", "mouse1", "mouse2", "3" } do
      rebind("wait", button)
      _:expect({ top(), input.overrides() }, button).equals { "bindings", {} }
      _:expect(play.texts()).hasnt("Press a key or a button...")
    end
  end)

  _:test("that the player walks with also moves in menus, unless it has a meaning there", function()
    sketch.play(ROOM)
    openControls()
    rebind("south", "j")
    rebind("north", "down")
    rebind("inventory", "s")
    closeAll()
    press("s j down s")
    _:expect(play.texts()).has(require("rules.pack").usable()[4].about)
  end)
end)

_:describe("The controls", function()
  _:test("are changed by gamepad alone, to a button or a stick", function()
    local run = sketch.play(ROOM)
    press("pad_start pad_up pad_up pad_a pad_up pad_up pad_a pad_a")
    play.stick("right", 0, 1)
    play.step()
    play.stick("right", 0, 0)
    press("pad_down pad_a pad_b pad_b pad_b pad_b pad_b")
    _:expect({ top(), run.hero.x }).equals { "playing", 2 }
    _:expect(input.bindings("north")).equals { "rstick_up", "up", "w", "kp8" }
  end)

  _:test("can be put back by the menus' own buttons, whatever has been done to them", function()
    local rng = randomStream(1)
    local buttons = { "up", "down", "return", "space", "w", "s", "t", "pad_a", "pad_b", "pad_up", "pad_down", "mouse3" }
    for way in each { "escape up up return up up return up return", "pad_start w w pad_a w w pad_a pad_up pad_a" } do
      sketch.play(ROOM)
      openControls()
      for _ = 1, 60 do
        finger.bindings(rng:random(DEFAULTS_ROW - 1))
        play.press(buttons[rng:random(#buttons)])
      end
      closeAll()
      for action in pairs(ROWS) do
        local controls = require "controls"
        _:expect(math.min(#controls.buttons(action, "keys"), #controls.buttons(action, "pad")), action).above(0)
      end
      press(way)
      play.restart()
      _:expect(input.overrides()).equals {}
    end
  end)
end)

_:describe("Saved options", function()
  _:test("of version 1 open", function()
    local saved = { version = 1, volumes = { music = 5, effects = 0 }, bindings = { map = { "n", "pad_rb" } } }
    play.start { saves = { options = saved } }
    _:expect({ volumes(), input.bindings("map") }).equals { { 0.25, 0 }, { "n", "pad_rb" } }
  end)

  _:test("that are damaged give the defaults, and cannot change the menus", function()
    local odd = { volumes = { music = "loud", effects = 99 }, bindings = { confirm = {}, map = 1 } }
    for saved in each { "rubbish", odd } do
      play.start { saves = { options = saved } }
      _:expect({ volumes(), input.overrides() }).equals({ { 0.64, 1 }, {} }, 1e-9)
    end
  end)
end)
