-- Builds levels and runs from pictures, so that a spec shows the situation that it is about.
--
--     #  rock     .  floor    @  start    >  stairs   E  Ember    +  door     X  locked door    k  key
--     $  gold     C  chest    u  pot      M  merchant n  note     *  cold sconce
--     r b  raised red or blue spikes      R B  a lever for them   P  a lever for both

local THINGS = {
  [">"] = { kind = "stairs" },
  ["E"] = { kind = "ember", solid = true },
  ["+"] = { kind = "door", solid = true },
  ["X"] = { kind = "door", solid = true, locked = true },
  ["k"] = { kind = "key" },
  ["$"] = { kind = "gold", amount = 7 },
  ["C"] = { kind = "chest", solid = true, amount = 20, item = "antidote" },
  ["u"] = { kind = "pot", solid = true, amount = 2 },
  ["M"] = { kind = "merchant", solid = true },
  ["n"] = { kind = "note" },
  ["*"] = { kind = "sconce", solid = true },
  ["r"] = { kind = "spikes", circuit = "red" },
  ["b"] = { kind = "spikes", circuit = "blue" },
  ["R"] = { kind = "lever", solid = true, circuits = { "red" } },
  ["B"] = { kind = "lever", solid = true, circuits = { "blue" } },
  ["P"] = { kind = "lever", solid = true, circuits = { "red", "blue" } },
}
local MOVES = { n = { 0, 1 }, e = { 1, 0 }, s = { 0, -1 }, w = { -1, 0 } }

local sketch = {}

function sketch.level(picture)
  local rows = {}
  for row in picture:gmatch("%S+") do
    table.insert(rows, 1, row)
  end
  local level = require("levels.level")(#rows[1], #rows)
  for y, row in ipairs(rows) do
    for x = 1, #row do
      local symbol = row:sub(x, x)
      level:set(x, y, (symbol == "#" or symbol == "*") and "rock" or "floor")
      if symbol == "@" then
        level.start = { x = x, y = y }
      elseif THINGS[symbol] then
        local thing = level:add({ x = x, y = y }, {})
        for field, value in pairs(THINGS[symbol]) do
          thing[field] = value
        end
        thing.stock = symbol == "M" and require("rules.store").freshStock() or nil
        if thing.circuit then
          level.raised[thing.circuit] = true
        end
      end
    end
  end
  return level
end

-- Moves a run, or a new one, into the level of a picture.
function sketch.run(picture, run)
  run = run or require("rules.runs").start(1)
  run.level, run.log, run.events = sketch.level(picture), {}, {}
  run.hero.x, run.hero.y = run.level.start.x, run.level.start.y
  require("rules.sight").update(run)
  return run
end

-- Starts the real game in the level of a picture, and returns its run.
function sketch.play(picture)
  play.start { seed = 1 }
  play.press("return")
  local run = sketch.run(picture, require("session").run)
  play.step(1)
  return run
end

function sketch.entry(name)
  return require("rules.lists").find(require "monsters", "name", name)
end

-- Adds a monster, with any of its fields changed.
function sketch.monster(run, name, x, y, changes)
  local monster = require("rules.bestiary").make(sketch.entry(name), run.rng, { x = x, y = y })
  for field, value in pairs(changes or {}) do
    monster[field] = value
  end
  table.insert(run.level.monsters, monster)
  require("rules.sight").update(run)
  return monster
end

-- Takes steps by the compass, as in "een"; a full stop waits.
function sketch.walk(run, steps)
  local turn = require "rules.turn"
  for step in steps:gmatch(".") do
    if step == "." then
      turn.wait(run)
    else
      turn.move(run, table.unpack(MOVES[step]))
    end
  end
end

function sketch.log(run)
  local lines = {}
  for i, line in ipairs(run.log) do
    lines[i] = line.text
  end
  return lines
end

return sketch
