local function raising(value)
  return function()
    error(value)
  end
end
local function nothing() end

local Near = {
  __eq = function()
    return true
  end,
}
local function near(value)
  return setmetatable({ value }, Near)
end
local function ring()
  local first = {}
  first.next = { next = first }
  return first
end

-- An assertion, arguments for which it holds, and arguments for which it does not.
local CASES = {
  { "equal", { 1, 1.0 }, { {}, {} } },
  { "equals", { near(1), near(2) }, { "1", 1 } },
  { "same", { { 1, { a = 2 } }, { 1, { a = 2 } } }, { { 1 }, { 1, 2 } } },
  { "same", { { near(1) }, { near(2) } }, { near(1), near(2) } },
  { "same", { ring(), ring() }, { { a = false }, {} } },
  { "near", { 1, 1.5, 0.5 }, { 1, 1.6, 0.5 } },
  { "matches", { "^a.c$", "abc" }, { "a.c", "abc", 1, true } },
  { "match", { "2", 123 }, { "a", "abc", 2 } },
  { "unique", { { {}, {} } }, { { {}, {} }, true } },
  { "truthy", { 0 }, { false } },
  { "falsy", { false }, { "" } },
  { "true", { true }, { 1 } },
  { "false", { false }, {} },
  { "nil", {}, { false } },
  { "boolean", { false }, { 0 } },
  { "number", { 0 }, { "0" } },
  { "string", { "" }, { 0 } },
  { "table", { {} }, { nothing } },
  { "function", { nothing }, { {} } },
  { "thread", { coroutine.create(nothing) }, { nothing } },
  { "error", { raising "boom" }, { nothing } },
  { "errors", { raising "boom", "boom" }, { raising "boom!", "boom" } },
  { "error", { raising { code = 1 }, { code = 1 } }, { raising { code = 2 }, { code = 1 } } },
  { "error_matches", { raising "boom", "^bo+m$" }, { raising "boom", "spec" } },
  { "returned_arguments", { 2, "a", "b" }, { 1 } },
}

describe("the assertion", function()
  for index, case in ipairs(CASES) do
    local name, good, bad = table.unpack(case)
    it(name .. " " .. index, function()
      local plain, negated = "is_" .. name, "is_not_" .. name
      local function passes(words, arguments)
        return (pcall(assert[words], table.unpack(arguments)))
      end
      assert(passes(plain, good) and not passes(plain, bad))
      assert(passes(negated, bad) and not passes(negated, good))
    end)
  end
end)

describe("a chain", function()
  it("may have dots, underscores and capitals", function()
    assert.Not.True(false)
    assert.are_not.same(1, 2)
    assert.has_no.errors(nothing)
    assert.is.Not.Not.Nil(nil)
    assert.array({ 1, 2 }).has.no.holes()
    assert.equal(2, assert.array({ 1, nil, 3 }).has.holes())
  end)

  it("refuses a word that it does not know, and too few values", function()
    assert.error_matches(function()
      assert.is_sam(1, 1)
    end, "sam")
    assert.has_error(function()
      assert.is_not.equal(1)
    end)
  end)

  it("gives back its arguments, captures or the error", function()
    assert.same({ 1, 2, 3 }, { assert(1, 2, 3) })
    assert.same({ "1", "2" }, { assert.matches("(%d)(%d)", "a12") })
    assert.equal("boom", assert.has_error(raising "boom"))
  end)

  it("fails with the spec's message", function()
    assert.error_matches(function()
      assert.equal(1, 2, "the score")
    end, "the score")
    assert.error_matches(function()
      assert.message("the lives").is_true(false)
    end, "the lives")
  end)

  it("takes the spec's own assertions", function()
    require("say"):set("has_key", "%s should have %s")
    assert:register("assertion", "has_key", function(_, arguments)
      return arguments[1][arguments[2]] ~= nil
    end, "has_key", "has_key")
    assert.has_key({ a = 1 }, "a")
    assert.does_not.has_key({}, "a")
    assert.error_matches(function()
      assert.has_key({}, "door")
    end, "should have .*door")
  end)
end)
