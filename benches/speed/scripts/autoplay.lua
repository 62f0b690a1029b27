-- Runs the dungeon outside a spec, with its bot at the keys, and prints a line on each frame.

local FRAMES_PER_PRESS = 8

local bind, actions, key = input.bind, {}, nil

local function isPressed(name)
  return key ~= nil and (name == key or actions[name] ~= nil and actions[name][key] ~= nil)
end

rawset(input, "bind", function(action, ...)
  actions[action] = {}
  for _, name in ipairs { ... } do
    actions[action][name] = true
  end
  bind(action, ...)
end)
for _, name in ipairs { "down", "pressed", "repeated" } do
  rawset(input, name, isPressed)
end

require "dungeon"

local bot, session, stack = require "spec.support.bot", require "session", require "screens.stack"
local drawDungeon, chooseKey, frame = assert(draw), bot.new(), 0

function draw()
  frame = frame + 1
  print(frame)
  key = frame % FRAMES_PER_PRESS == 0 and chooseKey(session.run, stack.top()) or nil
  drawDungeon()
end
