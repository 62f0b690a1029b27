-- Part 2 of 2 of the thousand seeds.

_:describe("Levels", function()
  require("spec.support.proof").levels(501, 1000)
end)
