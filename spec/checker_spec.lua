-- The checker passes sound levels and fails broken ones.

local checker = require "levels.checker"
local each = require "spec.support.each"
local generate = require "levels.generate"
local lists = require "rules.lists"
local sketch = require "spec.support.sketch"

local STUCK = { "the way down cannot always be reached" }

-- Checks a level that is one corridor.
local function corridor(row)
  local wall = ("#"):rep(#row + 2)
  return checker.check(sketch.level(("%s #%s# %s"):format(wall, row, wall)))
end

-- On such a level, the key is the puzzle's prize.
local function levelWithStairsLocked()
  for seed = 1, 50 do
    local level = generate(seed, 1)
    local room, goal = lists.find(level.rooms, "locked", true), level:goal()
    if room and room:contains(goal.x, goal.y) then
      return level
    end
  end
end

_:describe("The checker", function()
  _:test("passes a key before its lock, and a lever before its spikes", function()
    _:expect(corridor("R.@k.X.r.>")).equals {}
    _:expect(corridor("@u.+.E")).equals {}
  end)

  _:test("fails floor that is cut off by rock, or by furniture", function()
    _:expect(corridor("@.>#..")).equals { "the floor is in 2 separate parts" }
    _:expect(corridor(">@.C..")).equals { "the floor is in 2 separate parts" }
  end)

  _:test("fails a door in the open", function()
    local level = sketch.level [[
      #####
      #@..#
      #.+.#
      #..>#
      #####
    ]]
    _:expect(checker.check(level)).equals { "the door at (3, 3) stands in the open" }
  end)

  _:test("fails doors that adjoin", function()
    _:expect(corridor("@++>")).has("the door at (3, 2) adjoins another")
  end)

  _:test("fails a level with no way down", function()
    _:expect(corridor("@...")).equals(STUCK)
  end)

  _:test("fails a key behind its own lock", function()
    _:expect(corridor("@.X.k>")).equals(STUCK)
  end)

  _:test("fails a key that could be wasted on the wrong door", function()
    _:expect(corridor("$X.@k.X>")).equals(STUCK)
    _:expect(corridor("$Xk@k.X>"), "with a key for each").equals {}
    _:expect(corridor("kX.@k.X>"), "with a key behind the wrong door").equals {}
  end)

  _:test("fails spikes with no lever, or with the lever beyond them", function()
    _:expect(corridor("@.r.>")).equals(STUCK)
    _:expect(corridor(">.r.@.r.R")).equals(STUCK)
  end)

  _:test("tries every setting of the levers", function()
    local function wired(first, second)
      local level = sketch.level(("######## #%s#%s#### #.@.rb># ########"):format(first, second))
      level.raised.red = false
      return checker.check(level)
    end
    _:expect(wired("P", "R"), "both, and then red alone").equals {}
    _:expect(wired("P", "P"), "one is always up").equals(STUCK)
  end)

  for kind in each { "key", "lever", "stairs" } do
    _:test(("fails a real level once every %s is taken out"):format(kind), function()
      local level = levelWithStairsLocked()
      _:expect(checker.check(level), "before").equals {}
      while lists.find(level.things, "kind", kind) do
        level:remove(lists.find(level.things, "kind", kind))
      end
      _:expect(checker.check(level), "after").equals(STUCK)
    end)
  end
end)
