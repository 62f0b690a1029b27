local city = require "city"
local graph = require "graph"

local SEEDS = 1000

local cities = {}
for seed = 1, SEEDS do
  local stream = randomStream(seed)
  cities[seed] = city.generate(function(n)
    return stream:random(n)
  end)
end

-- Works from the list of streets alone, so that it shares no code with what it checks.
local function spread(streets, sources, steps, avoidPolice)
  local reached = {}
  for _, corner in ipairs(sources) do
    reached[corner] = 0
  end
  for step = 1, steps do
    local grew = false
    for _, street in ipairs(streets) do
      local a, b = reached[street.a], reached[street.b]
      if (a or b) == step - 1 and not (a and b) and not (avoidPolice and street.checkpoint) then
        reached[street.a], reached[street.b], grew = a or step, b or step, true
      end
    end
    if not grew then
      break
    end
  end
  return reached
end

local function everyCity(name, check)
  _:test(name, function()
    for seed, generated in ipairs(cities) do
      check(generated, "seed " .. seed)
    end
  end)
end

_:describe("Every city", function()
  everyCity("has 30 corners that can all be reached", function(c, seed)
    local count = 0
    for _ in pairs(spread(c.graph.streets, { c.start }, 30)) do
      count = count + 1
    end
    _:expect(count, seed).is(30)
  end)

  everyCity("has 45 streets and its bridges, with no loops or duplicates", function(c, seed)
    local seen, distinct = {}, 0
    for _, street in ipairs(c.graph.streets) do
      local key = math.min(street.a, street.b) * 100 + math.max(street.a, street.b)
      if street.a ~= street.b and not seen[key] then
        seen[key], distinct = true, distinct + 1
      end
    end
    _:expect(distinct, seed).is(#c.graph.streets)
    _:expect(distinct, seed).atLeast(45)
  end)

  everyCity("shows the right clues on each corner", function(c, seed)
    local blood, lights, sirens = spread(c.graph.streets, { c.wumpus }, 2), spread(c.graph.streets, c.gangs, 1), {}
    for _, street in ipairs(c.graph.streets) do
      if street.checkpoint then
        sirens[street.a], sirens[street.b] = true, true
      end
    end
    local shown, expected = {}, {}
    for corner = 1, 30 do
      local clues = (blood[corner] and " blood" or "") .. (lights[corner] and " lights" or "")
      expected[corner] = (clues .. (sirens[corner] and " sirens" or "")):sub(2)
      shown[corner] = table.concat(c.clues[corner], " ")
    end
    _:expect(shown, seed).equals(expected)
  end)

  everyCity("hides the Wumpus and three gangs on different corners", function(c, seed)
    local hideouts = { c.wumpus, table.unpack(c.gangs) }
    table.sort(hideouts)
    _:expect(hideouts[1] < hideouts[2] and hideouts[2] < hideouts[3] and hideouts[3] < hideouts[4], seed).is(true)
  end)

  everyCity("starts with no clue, and with a way past the police", function(c, seed)
    _:expect(c.clues[c.start], seed).equals {}
    _:expect(spread(c.graph.streets, { c.start }, 30, true)[c.wumpus], seed).isnt(nil)
  end)
end)

_:describe("Cities", function()
  _:test("have a checkpoint on about one street in 15", function()
    local streets, checkpoints = 0, 0
    for _, generated in ipairs(cities) do
      for _, street in ipairs(generated.graph.streets) do
        streets, checkpoints = streets + 1, checkpoints + (street.checkpoint and 1 or 0)
      end
    end
    _:expect(streets / checkpoints).is(15, 1)
  end)

  _:test("get one bridge for each island", function()
    local g = graph.new(5)
    graph.connect(g, 1, 2)
    graph.connect(g, 3, 4)
    _:expect(graph.islands(g)).equals { { 1, 2 }, { 3, 4 }, { 5 } }
    graph.bridge(g, { { a = 4, b = 5 }, { a = 2, b = 3 }, { a = 1, b = 4 } })
    _:expect(graph.islands(g)).equals { { 1, 2, 3, 4, 5 } }
    _:expect(#g.streets).is(4)
  end)
end)
