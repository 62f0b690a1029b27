-- Corridors, the marking of doorways, and real doors.

local Level = require "levels.level"
local Marker = require "levels.marker"
local Room = require "levels.room"
local carve = require "levels.carve"
local doors = require "levels.doors"

local function cell(x, y)
  return { x = x, y = y }
end

local function openCells(level)
  local open = {}
  for x = 1, level.width do
    for y = 1, level.height do
      open[#open + 1] = not level:isRock(x, y) and x .. "," .. y or nil
    end
  end
  return table.concat(open, " ")
end

local function doorCells(level)
  local found = {}
  for i, thing in ipairs(level.things) do
    found[i] = thing.x .. "," .. thing.y
  end
  return table.concat(found, " ")
end

_:describe("A corridor", function()
  local function carved(from, to, horizontalFirst)
    local level = Level(12, 12)
    carve.corridor(level, from, to, horizontalFirst)
    return openCells(level)
  end

  for name, case in pairs {
    east = { cell(5, 7), cell(10, 7), "5,7 6,7 7,7 8,7 9,7 10,7" },
    west = { cell(10, 7), cell(5, 7), "5,7 6,7 7,7 8,7 9,7 10,7" },
    north = { cell(7, 5), cell(7, 8), "7,5 7,6 7,7 7,8" },
    south = { cell(7, 8), cell(7, 5), "7,5 7,6 7,7 7,8" },
  } do
    _:test("runs " .. name .. ", ends included, and no further", function()
      _:expect(carved(case[1], case[2], true)).is(case[3])
      _:expect(carved(case[1], case[2], false)).is(case[3])
    end)
  end

  _:test("turns its corner after whichever leg comes first", function()
    _:expect(carved(cell(2, 2), cell(4, 4), true)).is("2,2 3,2 4,2 4,3 4,4")
    _:expect(carved(cell(2, 2), cell(4, 4), false)).is("2,2 2,3 2,4 3,4 4,4")
  end)

  _:test("visits its corner once, and so marks no doorway there", function()
    local level = Level(8, 8)
    carve.corridor(level, cell(2, 2), cell(5, 5), true)
    _:expect({ level:get(4, 2), level:get(5, 2), level:get(5, 3) }).equals { "floor", "floor", "floor" }
  end)
end)

_:describe("The marker", function()
  local function marked(walked)
    local level = Level(12, 1)
    for x = 1, #walked do
      level:set(x, 1, walked:sub(x, x) == "R" and "floor" or "rock")
    end
    local marker = Marker(level)
    for x = 1, #walked do
      marker:visit(x, 1)
    end
    return (
      walked
        :gsub("()N", function(x)
          return ({ floor = "r", doorway = "d" })[level:get(x, 1)]
        end)
        :gsub("()R", function(x)
          return level:get(x, 1) == "floor" and "R" or "?"
        end)
    )
  end

  for walked, expected in pairs {
    RRRNNN = "RRRdrr",
    RRNNNNRRR = "RRdrrdRRR",
    RNR = "RdR",
    RNNR = "RddR",
    RNNNRRNNNR = "RdrdRRdrdR",
    NNN = "rrr",
    NNR = "rdR",
    RRR = "RRR",
    [""] = "",
  } do
    _:test(("marks %q as %q"):format(walked, expected), function()
      _:expect(marked(walked)).is(expected)
    end)
  end
end)

_:describe("Doors", function()
  -- Two rooms side by side with `gap` columns of rock between them, joined along each of `rows`.
  local function twoRooms(gap, rows)
    local level, west, east = Level(16, 7), Room(2, 2, 3, 4), Room(5 + gap, 2, 3, 4)
    carve.room(level, west)
    carve.room(level, east)
    for _, y in ipairs(rows) do
      carve.corridor(level, cell(3, y), cell(6 + gap, y), true)
    end
    doors.hang(level)
    return level, west
  end

  _:test("stand just outside each room", function()
    _:expect(doorCells(twoRooms(4, { 3 }))).is("5,3 8,3")
  end)

  _:test("never adjoin each other", function()
    _:expect(doorCells(twoRooms(2, { 3 }))).is("5,3")
  end)

  _:test("are left out of an opening two cells wide, which is still an entrance", function()
    local level, west = twoRooms(4, { 3, 4 })
    _:expect(doorCells(level)).is("")
    _:expect(west.entrances).equals { cell(5, 3), cell(5, 4) }
  end)

  _:test("are left out where corridors cross, away from any room", function()
    local level = Level(9, 9)
    carve.corridor(level, cell(2, 5), cell(8, 5), true)
    carve.corridor(level, cell(5, 2), cell(5, 8), true)
    doors.hang(level)
    _:expect(level:get(5, 4)).is("doorway")
    _:expect(doorCells(level)).is("")
  end)

  _:test("can lock a room only if they are its one entrance", function()
    _:expect(doors.onlyWayInto(twoRooms(4, { 3 })).x).is(5)
    _:expect(doors.onlyWayInto(twoRooms(4, { 2, 4 }))).is(nil)
  end)

  _:test("are not needed for a room to know that another touches it", function()
    local west = select(2, twoRooms(0, {}))
    _:expect(#west.entrances).is(4)
  end)
end)
