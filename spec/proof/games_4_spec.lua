-- Part 4 of 4 of the bot's fifty games.

_:describe("The bot", function()
  require("spec.support.proof").games(39, 50)
end)
