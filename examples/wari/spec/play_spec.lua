local mouse = require "spec.support.mouse"
local positions = require "spec.support.positions"

local rules, session

local function clickBin(bin)
  play.click(require("layout").binCenters[bin]:unpack())
end

local function waitForTurn()
  for _ = 1, 300 do
    if session.isHumansTurn() or session.winner() then
      return
    end
    play.step(5)
  end
  error("the turn never came", 2)
end

local function stonesShown()
  local counts = {}
  for bin = 0, rules.BINS - 1 do
    counts[bin + 1] = #session.stones.heaps[bin]
  end
  return table.concat(counts, " ")
end

_:describe("Playing with the mouse", function()
  _:before(function()
    play.start { seed = 1 }
    rules, session = require "rules", require "session"
  end)

  _:test("stones are sown one at a time, and clicks wait until they have fallen", function()
    clickBin(2)
    play.step(15)
    _:expect(stonesShown()).is("4 4 0 5 4 4 0 4 4 4 4 4 4 0")
    clickBin(0)
    waitForTurn()
    _:expect(stonesShown()).is("4 4 0 5 5 5 1 4 4 4 4 4 4 0")
    _:expect(play.texts()).has("You: another move!")
  end)

  _:test("an empty bin, a home and the other side cannot be clicked", function()
    clickBin(2)
    waitForTurn()
    for _, bin in ipairs { 2, 6, 9, 13 } do
      clickBin(bin)
    end
    _:expect(session.position.moves).is(1)
  end)

  _:test("two players take turns with the mouse", function()
    mouse.clickButton("Two players")
    clickBin(0)
    waitForTurn()
    _:expect(play.texts()).has("Player 2: choose a bin")
    clickBin(12)
    waitForTurn()
    _:expect(stonesShown()).is("1 6 6 5 5 4 0 4 4 4 4 4 0 1")
  end)

  _:test("a whole game is lost to the computer, and a new one begins", function()
    while not session.winner() do
      clickBin(table.remove(rules.moves(session.position)))
      waitForTurn()
      _:expect(stonesShown()).is(positions.show(session.position))
    end
    _:expect(play.texts()).has("Computer wins!")

    mouse.clickButton("Play again")
    _:expect(stonesShown()).is(positions.show(rules.start()))
  end)
end)
