-- Part 1 of 2 of the thousand seeds.

_:describe("Levels", function()
  require("spec.support.proof").levels(1, 500)
end)
