local computer = require "computer"
local positions = require "spec.support.positions"
local rules = require "rules"

local function bestMoves(position, depth)
  local thought, frames = computer.think(position, depth), 1
  while not thought() do
    frames = frames + 1
  end
  return thought(), frames
end

_:describe("The computer", function()
  _:test("takes the quicker of two wins", function()
    -- Bins 12, 11 and 12 would win in three moves, and bins 11 and 12 win in two.
    local position = positions.parse("0 0 0 0 0 1 22 0 0 0 0 2 1 22", 2)
    _:expect((bestMoves(position, 3))).equals { 11 }
  end)

  _:test("hands over a stone to stop a win", function()
    local position = positions.parse("0 0 0 0 0 1 20 1 0 0 0 3 0 23", 2)
    _:expect((bestMoves(position, 2))).equals { 11 }
  end)

  _:test("usually beats random play", function()
    local random, wins = randomStream(1), 0
    for _ = 1, 20 do
      local position = rules.start()
      while not position.winner do
        local moves = position.turn == 2 and bestMoves(position, 2) or rules.moves(position)
        position = rules.play(position, moves[random:random(#moves)])
      end
      wins = wins + (position.winner == 2 and 1 or 0)
    end
    _:expect(wins).atLeast(15)
  end)

  _:test("spreads a long search over many frames", function()
    _:expect(select(2, bestMoves(rules.start(), 5))).above(15)
  end)
end)
