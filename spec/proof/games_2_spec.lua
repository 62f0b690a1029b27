-- Part 2 of 4 of the bot's fifty games.

_:describe("The bot", function()
  require("spec.support.proof").games(14, 25)
end)
