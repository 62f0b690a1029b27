-- Turns a run into plain data and back. Players keep these, so a change of shape needs a new VERSION, a way to read the
-- old one, and a new fixture beside spec/support/save_v1.lua.

local Level = require "levels.level"
local Room = require "levels.room"
local bestiary = require "rules.bestiary"
local depths = require "depths"
local hero = require "rules.hero"
local lists = require "rules.lists"
local monsters = require "monsters"
local pack = require "rules.pack"
local puzzle = require "levels.puzzle"
local sight = require "rules.sight"
local things = require "rules.things"

local VERSION = 1

-- The map is a string for each row, from the bottom. Doorways matter only while a level is made.
local ROCK, FLOOR, SEEN_ROCK, SEEN_FLOOR = "x", "o", "#", "."

local save = {}

---@param original table
---@return table
local function copy(original)
  local result = {}
  for key, value in pairs(original) do
    result[key] = type(value) == "table" and copy(value) or value
  end
  return result
end

---@param level Level
---@return string[]
local function encodeMap(level)
  local rows, row = {}, {}
  for y = 1, level.height do
    for x = 1, level.width do
      local index = (y - 1) * level.width + x
      local seen = level.seen[index]
      row[x] = level.cells[index] == "rock" and (seen and SEEN_ROCK or ROCK) or (seen and SEEN_FLOOR or FLOOR)
    end
    rows[y] = table.concat(row)
  end
  return rows
end

---The result shares tables with the run, so store it at once.
---@param run Run
---@return table
function save.encode(run)
  local level, rooms, living = run.level, {}, {}
  for i, room in ipairs(level.rooms) do
    rooms[i] = { room.left, room.bottom, room.right - room.left + 1, room.top - room.bottom + 1 }
  end
  for i, monster in ipairs(level.monsters) do
    living[i] = {}
    for key, value in pairs(monster) do
      living[i][key] = key == "entry" and monster.entry.name or value
    end
  end
  return {
    version = VERSION,
    seed = run.seed,
    rng = run.rng:state(),
    depth = run.depth,
    turns = run.turns,
    kills = run.kills,
    sconces = run.sconces,
    hero = run.hero,
    map = encodeMap(level),
    rooms = rooms,
    start = level.start,
    raised = level.raised,
    things = level.things,
    monsters = living,
  }
end

---Raises an error unless `value` has every field that `model` has, with the same type.
---@param value any
---@param model table
local function expectLike(value, model)
  for key, example in pairs(model) do
    assert((math.type(value[key]) or type(value[key])) == (math.type(example) or type(example)), key)
  end
end

---@param counts table
local function expectCounts(counts)
  for id, count in pairs(counts) do
    assert(math.type(count) == "integer", id)
  end
end

---@param level Level
---@param thing table
local function restoreThing(level, thing)
  local needs = {
    lever = { circuits = {} },
    spikes = { circuit = "" },
    merchant = { stock = {} },
    item = { item = "" },
    trap = { trap = "" },
  }
  expectLike(thing, { x = 1, y = 1, amount = thing.amount and 1 })
  expectLike(thing, needs[thing.kind] or {})
  expectCounts(thing.stock or {})
  for _, circuit in ipairs(thing.circuits or { thing.circuit }) do
    assert(lists.has(puzzle.CIRCUITS, circuit), circuit)
  end
  assert(things[thing.kind].bump or not thing.solid)
  assert(not thing.item or pack.entry(thing.item))
  level:add(thing, thing)
end

---@param data table
---@param rng RandomStream
---@return Level
local function decodeLevel(data, rng)
  local level = Level(#data.map[1], #data.map)
  for y, row in ipairs(data.map) do
    assert(#row == level.width)
    for x = 1, #row do
      local cell = row:sub(x, x)
      level:set(x, y, (cell == FLOOR or cell == SEEN_FLOOR) and "floor" or "rock")
      if cell == SEEN_ROCK or cell == SEEN_FLOOR then
        level:discover(x, y)
      end
    end
  end
  for i, box in ipairs(data.rooms) do
    assert(box[3] < level.width and box[4] < level.height)
    level.rooms[i] = Room(table.unpack(box))
    level.rooms[i]:findEntrances(level)
  end
  expectLike(data, { start = {}, raised = {} })
  level.start, level.raised = data.start, data.raised
  assert(not level:isRock(level.start.x, level.start.y))
  for _, thing in ipairs(data.things) do
    restoreThing(level, thing)
  end
  for _, monster in ipairs(data.monsters) do
    -- A kind that has since been taken out of the table is simply gone.
    monster.entry = lists.find(monsters, "name", monster.entry)
    if monster.entry then
      expectLike(monster, bestiary.make(monster.entry, rng, level.start))
      expectLike(monster.home, level.start)
      table.insert(level.monsters, monster)
    end
  end
  return level
end

---@param data table
---@return Run
local function decodeRun(data)
  expectLike(data, { seed = 1, depth = 1, turns = 1, kills = 1, sconces = 1, rng = "" })
  expectLike(data.hero, hero.make())
  expectCounts(data.hero.pack)
  local run = {
    seed = data.seed,
    rng = randomStream(data.rng),
    depth = depths[data.depth] and data.depth or error("no such depth"),
    turns = data.turns,
    kills = data.kills,
    sconces = data.sconces,
    hero = data.hero,
    level = decodeLevel(data, randomStream(0)),
    log = {},
    events = {},
  }
  assert(not run.level:isRock(run.hero.x, run.hero.y))
  sight.update(run)
  return run
end

---@param data any
---@return Run? run
---@return string? problem
function save.decode(data)
  if type(data) == "table" and type(data.version) == "number" and data.version > VERSION then
    return nil, "The saved game is from a newer version."
  end
  local ok, run = pcall(function()
    assert(data.version == VERSION)
    return decodeRun(copy(data))
  end)
  if not ok then
    return nil, "The saved game is damaged."
  end
  return run
end

return save
