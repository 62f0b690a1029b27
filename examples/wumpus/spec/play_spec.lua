local mouse = require "spec.support.mouse"
local village = require "spec.support.village"

local session

local function clickCorners(...)
  for _, corner in ipairs { ... } do
    play.click(require("controls").cornerCenter(corner):unpack())
    while session.isTravelling() do
      play.step(1)
    end
  end
end

-- The neighbour that is nearest to the Wumpus, for a player who knows where the police are.
local function nextCorner()
  local city, at = session.hunt.city, session.hunt.at
  local distances = require("graph").distances(city.graph, city.wumpus, function(street)
    return street.checkpoint
  end)
  for _, corner in ipairs(city.graph.neighbours[at]) do
    if distances[corner] == distances[at] - 1 and not city.graph.between[at][corner].checkpoint then
      return corner
    end
  end
end

_:describe("Playing with the mouse", function()
  _:before(function()
    play.start { seed = 1 }
    session = require "session"
  end)

  _:test("a whole hunt is won, and a new one begins", function()
    local city = session.hunt.city
    while nextCorner() ~= city.wumpus do
      clickCorners(nextCorner())
    end
    mouse.clickButton("Charge")
    _:expect(play.texts()).has("One bullet")
    clickCorners(city.wumpus)
    _:expect(play.texts()).has("You got the Wumpus!")
    _:expect(play.texts()).hasnt("?")

    mouse.clickButton("New city")
    _:expect(session.hunt.city).isnt(city)
    _:expect(play.texts()).has("All quiet")
    _:expect(play.texts()).has("?")
  end)

  _:test("a corner that is not next door cannot be clicked", function()
    session.newGame(village())
    clickCorners(2, 6)
    _:expect(session.hunt.at).is(2)
  end)

  _:test("the panel tells of clues, and the gun can be put away again", function()
    session.newGame(village())
    clickCorners(2, 3, 4)
    _:expect(play.texts()).has("Blood, sirens")
    mouse.clickButton("Charge")
    mouse.clickButton("Walk")
    clickCorners(5)
    _:expect(play.texts()).has("Eaten")
  end)

  _:test("a gang carries the player off", function()
    session.newGame(village())
    clickCorners(6, 7)
    _:expect(session.hunt.at).isnt(7)
    _:expect(play.texts()).has("Grabbed by a gang")
  end)
end)
