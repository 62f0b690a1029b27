-- The monster and trap tables, and their quality check.

local art = require "views.art"
local bestiary = require "rules.bestiary"
local each = require "spec.support.each"
local monsters = require "monsters"
local quality = require "rules.quality"
local sketch = require "spec.support.sketch"
local traps = require "traps"

art.load()

local function changed(entry, changes)
  local copy = {}
  for field, value in pairs(entry) do
    copy[field] = value
  end
  for field, value in pairs(changes) do
    copy[field] = value or nil
  end
  return copy
end

_:describe("The monster table", function()
  local function problemsWith(changes)
    return quality.ofMonsters({ changed(sketch.entry("Pink Slime"), changes) }, art.has)
  end

  _:test("passes its quality check", function()
    _:expect(#monsters).atLeast(12)
    _:expect(quality.ofMonsters(monsters, art.has)).equals {}
  end)

  local frames = sketch.entry("Pink Slime").frames
  for problem, changes in pairs {
    ["Pink Slime: strength must be a range, got 1"] = { strength = 1 },
    ["Pink Slime: health must be a range, got { 5, 2 }"] = { health = { 5, 2 } },
    ["Pink Slime: speed must be a range, got { 1.5, 2 }"] = { speed = { 1.5, 2 } },
    ["Pink Slime: speed must be a range, got nil"] = { speed = false },
    ['Pink Slime: gold must be a range, got "lots"'] = { gold = "lots" },
    ["Pink Slime: level must be a whole number from 1, got 0"] = { level = 0 },
    ["Pink Slime: verbs must list at least one attack verb, got {}"] = { verbs = {} },
    ["Pink Slime: verbs must list at least one attack verb, got { 3 }"] = { verbs = { 3 } },
    ["Pink Slime: frequency must be a number from 0, got -1"] = { frequency = -1 },
    ['Pink Slime: inflicts must be an affliction in rules/combat.lua, got "gout"'] = { inflicts = "gout" },
    ['Pink Slime: behaviour must be one in rules/behaviours.lua, got "sulk"'] = { behaviour = "sulk" },
    ["Pink Slime: frames must be a table, got 7"] = { frames = 7 },
    ["Pink Slime: frames.hide must list at least one frame, got nil"] = { behaviour = "ambush" },
    ["Pink Slime: frames.dead must list at least one frame, got nil"] = { frames = changed(frames, { dead = false }) },
    ['Pink Slime: frames.hit must name frames that exist, got "oops"'] = {
      frames = changed(frames, { hit = { "oops" } }),
    },
    ["Entry 1: name must be a string that no other entry has, got nil"] = { name = false },
  } do
    _:test("says " .. problem, function()
      _:expect(problemsWith(changes)).equals { problem }
    end)
  end

  _:test("refuses two entries of one name, and one that is no table", function()
    _:expect(quality.ofMonsters({ monsters[1], monsters[1], 5 }, art.has)).equals {
      'Pink Slime: name must be a string that no other entry has, got "Pink Slime"',
      "Entry 3: it must be a table, got 5",
    }
  end)

  _:test("gives each depth every monster up to its level, and never the Cloud", function()
    local rng = randomStream(1)
    for depth = 1, 5 do
      local drawn = {}
      for _ = 1, 600 do
        drawn[bestiary.draw(rng, depth)] = true
      end
      for entry in each(monsters) do
        _:expect(drawn[entry] == true, entry.name .. " at depth " .. depth).is(entry.level <= depth)
      end
    end
  end)

  _:test("has its ranges rolled when a monster is made", function()
    local rng, healths = randomStream(1), {}
    for _ = 1, 100 do
      local health = bestiary.make(sketch.entry("Ghost"), rng, { x = 1, y = 1 }).health
      healths[health] = health
    end
    _:expect(healths).equals { 1, 2, 3, 4, 5 }
  end)
end)

_:describe("The trap table", function()
  _:test("passes its quality check", function()
    _:expect(quality.ofTraps(traps, art.has)).equals {}
  end)

  _:test("has each fault named", function()
    local pit = { name = "Pit", level = 1, frames = { "pit" }, sprung = "hole", damage = 3, poison = true }
    _:expect(quality.ofTraps({ pit }, art.has)).equals {
      'Pit: frames must name frames that exist, got "pit"',
      'Pit: sprung must name a frame that exists, got "hole"',
      "Pit: message must be a string, got nil",
      "Pit: damage must be a range, got 3",
      "Pit: poison must be a number of turns, got true",
    }
  end)
end)
