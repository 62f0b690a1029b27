local busted = require "busted"

busted.it("a file that a spec requires runs once", function()
  busted.assert.equal(require "luassert", busted.assert)
end)
