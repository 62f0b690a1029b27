-- The long proofs. Each is spread over several files in spec/proof, because files run in parallel.

local bot = require "spec.support.bot"

local proof = {}

local function count(level, field, value)
  local found = 0
  for _, thing in ipairs(level.things) do
    found = found + (thing[field] == value and 1 or 0)
  end
  return found
end

-- Each seed is tried at one depth, in turn.
function proof.levels(firstSeed, lastSeed)
  local checker, depths, generate = require "levels.checker", require "depths", require "levels.generate"
  _:test(("from seeds %d to %d are legitimate"):format(firstSeed, lastSeed), function()
    local withLocks, withPuzzles = 0, 0
    for seed = firstSeed, lastSeed do
      local depth = seed % #depths + 1
      local level, label = generate(seed, depth), ("seed %d at depth %d"):format(seed, depth)
      local locks, levers, merchants =
        count(level, "locked", true), count(level, "kind", "lever"), count(level, "kind", "merchant")
      _:expect(checker.check(level), label).equals {}
      _:expect(merchants, label .. ", merchants").is(depths[depth].store and 1 or 0)
      withLocks, withPuzzles = withLocks + math.min(1, locks), withPuzzles + math.min(1, levers)
    end
    -- Levels with nothing in the way would pass too, and prove nothing.
    _:expect(withLocks, "levels with locks").above(0.85 * (lastSeed - firstSeed))
    _:expect(withPuzzles, "levels with puzzles").above(0.95 * (lastSeed - firstSeed))
  end)
end

function proof.games(firstSeed, lastSeed)
  local outcomes = {}
  local function playSeed(seed)
    local run = bot.play { seed = seed, hasty = seed % 3 ~= 2 }
    table.insert(outcomes, run.outcome)
    return run
  end
  for seed = firstSeed, lastSeed do
    _:test(("plays seed %d to its end"):format(seed), function()
      local run = playSeed(seed)
      play.step(100)
      _:expect(play.texts()).has(run.outcome == "won" and "The beacon burns again" or "Your light goes out")
    end)
  end
  _:test(("wins some of seeds %d to %d, and dies in others"):format(firstSeed, lastSeed), function()
    -- The games above have played already, unless a filter has left them out.
    for seed = firstSeed + #outcomes, lastSeed do
      playSeed(seed)
    end
    _:expect(outcomes).has("won")
    _:expect(outcomes).has("died")
  end)
end

return proof
