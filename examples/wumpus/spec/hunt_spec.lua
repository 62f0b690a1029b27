local hunt = require "hunt"
local village = require "spec.support.village"

-- Walks through the village, where the gang drops the player on corner `drop`.
local function after(route, drop)
  local h = hunt.new(village(), function()
    return drop
  end)
  for _, corner in ipairs(route) do
    hunt.walk(h, corner)
  end
  return h
end

local function checkpointsShown(h)
  local count = 0
  for _, street in ipairs(hunt.chart(h).streets) do
    count = count + (street.checkpoint and 1 or 0)
  end
  return count
end

_:describe("A hunt", function()
  _:test("is won by charging the Wumpus", function()
    local h = after { 2, 3, 4 }
    _:expect(h.ending).is(nil)
    hunt.charge(h, 5)
    _:expect(h.ending).is("won")
  end)

  _:test("is lost by walking into the Wumpus", function()
    _:expect(after({ 2, 3, 4, 5 }).ending).is("eaten")
  end)

  _:test("is lost by charging anywhere else", function()
    local h = after { 2 }
    hunt.charge(h, 7)
    _:expect(h.ending).is("missed")
  end)

  _:test("is lost by crossing a checkpoint, even in a charge at the Wumpus", function()
    _:expect(after({ 2, 3, 4, 8 }).ending).is("arrested")
    local h = after { 2, 3, 4 }
    h.city.wumpus = 8
    hunt.charge(h, 8)
    _:expect(h.ending).is("arrested")
  end)

  _:test("allows moves only next door, and none after the end", function()
    for i, route in ipairs { { 3 }, { 1 }, { 2, 3, 4, 5, 4 } } do
      _:expect(function()
        after(route)
      end, "route " .. i).throws("cannot move")
    end
  end)

  _:test("has gangs that drop the player elsewhere, once each", function()
    _:expect(after({ 6, 7 }, 3).trail).equals { 6, 7, 3 }
    _:expect(after({ 6, 7, 2, 7 }, 3).at).is(7)
  end)

  _:test("is lost by being dropped on the Wumpus", function()
    _:expect(after({ 6, 7 }, 5).ending).is("eaten")
  end)
end)

_:describe("The chart", function()
  _:test("shows visited corners with their clues, and their neighbours without", function()
    _:expect(hunt.chart(after { 6 }).corners).equals {
      [1] = { visited = true, clues = {} },
      [6] = { visited = true, clues = { "lights" } },
      [2] = { visited = false },
      [7] = { visited = false },
    }
  end)

  _:test("shows a checkpoint only once both its ends were visited", function()
    local h = after { 2, 3, 4 }
    _:expect(checkpointsShown(h)).is(0)
    h.visited[8] = true
    _:expect(checkpointsShown(h)).is(1)
  end)

  _:test("reveals everything at the end", function()
    local h = after {}
    hunt.charge(h, 2)
    local corners = hunt.chart(h).corners
    _:expect({ #corners, corners[5].occupant, corners[7].occupant }).equals { 8, "wumpus", "gang" }
    _:expect(checkpointsShown(h)).is(1)
  end)
end)
