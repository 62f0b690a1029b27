-- Each screen says what it should, and looks as it did.

local scenes = require "spec.support.scenes"

_:describe("The screen", function()
  for name, words in pairs {
    title = "New game",
    arrival = "The Cellars",
    fight = "Depth 2 of 5",
    puzzle = "Depth 4 of 5",
    roost = "In the dark",
    note = "The old lamplighter",
    store = "sold out",
    inventory = "Healing Potion",
    map = "Locked door",
    help = "How to play",
    pause = "Save and quit",
    options = "Default volumes",
    bindings = "Press a key or a button...",
    death = "Your light goes out",
    victory = "The beacon burns again",
    scores = "Slain by a Mimic",
  } do
    _:test(name, function()
      scenes[name]()
      _:expect(play.texts()).has(words)
      play.snapshot(name)
    end)
  end
end)
