local boards = require "spec.support.boards"
local computer = require "computer"
local rules = require "rules"

_:describe("The rules", function()
  _:test("X starts and the players take turns", function()
    _:expect(boards.after(5, 1, 9).cells).is("O___X___X")
  end)

  _:test("three in a row wins and ends the game", function()
    local board = boards.after(1, 3, 2, 5, 9, 7)
    _:expect(board.winner).is("O")
    _:expect(board.line).equals { 3, 5, 7 }
    _:expect(rules.moves(board)).equals {}
  end)

  _:test("a full board with no line is a draw", function()
    local board = boards.after(1, 2, 3, 5, 4, 6, 8, 7, 9)
    _:expect(rules.isOver(board)).is(true)
    _:expect(board.winner).is(nil)
  end)

  _:test("a taken cell, or one off the board, cannot be played", function()
    for i, cell in ipairs { 5, 0, -1, 10 } do
      _:expect(function()
        boards.after(5, cell)
      end, "case " .. i).throws("cannot be played")
    end
  end)

  _:test("there are 255,168 complete games", function()
    local counted = {}
    local function games(node)
      if not counted[node.name] then
        local total = rules.isOver(node.state) and 1 or 0
        for _, child in ipairs(node:children()) do
          total = total + games(child)
        end
        counted[node.name] = total
      end
      return counted[node.name]
    end
    _:expect(games(computer.tree(rules.newBoard()))).is(255168)
  end)
end)
