-- Part 1 of 4 of the bot's fifty games.

_:describe("The bot", function()
  require("spec.support.proof").games(1, 13)
end)
