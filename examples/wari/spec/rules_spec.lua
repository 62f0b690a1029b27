local positions = require "spec.support.positions"
local rules = require "rules"

local parse, show = positions.parse, positions.show

_:describe("The rules", function()
  _:test("each bin starts with four stones and the homes empty", function()
    _:expect(show(rules.start())).is("4 4 4 4 4 4 0 4 4 4 4 4 4 0")
  end)

  _:test("ending in the home gives another move", function()
    local after = rules.play(rules.start(), 2)
    _:expect(show(after)).is("4 4 0 5 5 5 1 4 4 4 4 4 4 0")
    _:expect(after.turn).is(1)
  end)

  _:test("ending anywhere else passes the turn", function()
    local after = rules.play(rules.start(), 5)
    _:expect(show(after)).is("4 4 4 4 4 0 1 5 5 5 4 4 4 0")
    _:expect(after.turn).is(2)
  end)

  _:test("a long sowing skips the opponent's home and includes its own bin", function()
    _:expect(show(rules.play(parse("14 0 0 0 0 0 0 1 0 0 0 0 0 0", 1), 0))).is("1 2 1 1 1 1 1 2 1 1 1 1 1 0")
    _:expect(show(rules.play(parse("1 0 0 0 0 0 0 0 0 0 0 0 13 0", 2), 12))).is("2 1 1 1 1 1 0 1 1 1 1 1 1 1")
  end)

  _:test("ending in an empty bin captures nothing", function()
    _:expect(show(rules.play(parse("1 0 0 0 0 3 0 2 2 2 2 2 2 0", 1), 0))).is("0 1 0 0 0 3 0 2 2 2 2 2 2 0")
  end)

  _:test("only the mover's own bins with stones in them can be played", function()
    local position = parse("1 0 2 0 0 0 9 0 3 0 0 0 1 9", 1)
    _:expect(rules.moves(position)).equals { 0, 2 }
    for i, bin in ipairs { -1, 1, 6, 8, 13, 14 } do
      _:expect(function()
        rules.play(position, bin)
      end, "case " .. i).throws("cannot be played")
    end
    position.turn = 2
    _:expect(rules.moves(position)).equals { 8, 12 }
  end)

  _:test("the first empty side wins, whatever the homes hold", function()
    local after = rules.play(parse("0 0 0 0 0 1 2 1 0 0 0 0 0 44", 1), 5)
    _:expect(after.winner).is(1)
    _:expect(rules.moves(after)).equals {}
  end)

  _:test("there are 48 stones after any move", function()
    local random, totals = randomStream(1), {}
    for _ = 1, 100 do
      local position = rules.start()
      while not position.winner do
        local children = {}
        for i, bin in ipairs(rules.moves(position)) do
          children[i] = rules.play(position, bin)
          local total = 0
          for _, stones in pairs(children[i].bins) do
            total = total + stones
          end
          totals[total] = true
        end
        position = children[random:random(#children)]
      end
    end
    _:expect(totals).equals { [48] = true }
  end)
end)
