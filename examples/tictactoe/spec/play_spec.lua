local mouse = require "spec.support.mouse"

local controls, rules, session

local function clickCell(cell)
  play.click(controls.cellCenter(cell))
end

local function waitFor(condition)
  for _ = 1, 120 do
    if condition() then
      return
    end
    play.step(1)
  end
  error("waited two seconds in vain", 2)
end

local function playToTheEnd(choose)
  while not session.result() do
    clickCell(choose())
    waitFor(function()
      return session.isHumansTurn() or session.result()
    end)
  end
end

local function firstHint()
  waitFor(function()
    return session.hints[1]
  end)
  return session.hints[1]
end

_:describe("Playing with the mouse", function()
  _:before(function()
    play.start { seed = 1 }
    controls, rules, session = require "controls", require "rules", require "session"
  end)

  _:test("careless play loses a whole game, and a new one begins", function()
    mouse.clickButton("Perfect")
    playToTheEnd(function()
      return rules.moves(session.board)[1]
    end)
    _:expect(play.texts()).has("The computer wins")

    mouse.clickButton("New game")
    _:expect(session.board.cells).is("_________")
    _:expect(session.tally).equals { won = 0, drawn = 0, lost = 1 }
    _:expect(play.texts()).has("Your move, X")
  end)

  _:test("following the hints draws with the perfect player", function()
    mouse.clickButton("Perfect")
    mouse.clickButton("Hints")
    playToTheEnd(firstHint)
    _:expect(play.texts()).has("A draw")
  end)

  _:test("following the hints beats the easy player", function()
    mouse.clickButton("Easy")
    mouse.clickButton("Hints")
    playToTheEnd(firstHint)
    _:expect(play.texts()).has("You win!")
  end)

  _:test("clicks do nothing while the computer thinks, or on a taken cell", function()
    clickCell(5)
    clickCell(1)
    _:expect(session.board.cells).is("____X____")
    _:expect(play.texts()).has("Thinking…")

    waitFor(session.isHumansTurn)
    local before = session.board
    clickCell(before.lastMove)
    _:expect(session.board).is(before)
  end)

  _:test("the computer can move first", function()
    mouse.clickButton("Computer")
    waitFor(session.isHumansTurn)
    _:expect(#rules.moves(session.board)).is(8)
    _:expect(play.texts()).has("Your move, O")
  end)

  _:test("choosing the present difficulty keeps the game", function()
    clickCell(5)
    mouse.clickButton("Fair")
    _:expect(session.board.cells).is("____X____")
  end)
end)
