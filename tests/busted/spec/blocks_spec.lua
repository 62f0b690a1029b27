require("busted.runner")()

local log = {}
local function note(word)
  return function()
    log[#log + 1] = word
  end
end
local function logged()
  local text = table.concat(log, " ")
  log = {}
  return text
end

describe("hooks", function()
  describe("outer", function()
    it("first", note "1")
    context("inner", function()
      note "declared"()
      before_each(note "[")
      after_each(note "]")
      spec("second", function()
        finally(note "finally")
        note "2"()
      end)
    end)
    setup(note "setup")
    lazy_setup(note "lazy")
    before_each(note "(")
    after_each(note ")")
    lazy_teardown(note "unlazy")
    teardown(note "teardown")
  end)

  test("apply to the whole block, from the outside in", function()
    assert.equal("setup lazy ( 1 ) declared ( [ 2 finally ] ) unlazy teardown", logged())
  end)

  describe("with no test to run", function()
    strict_setup(note "strict")
    lazy_setup(note "lazy")
    lazy_teardown(note "unlazy")
    strict_teardown(note "unstrict")
    pending("is not written", note "pending")
  end)

  it("run only if they are strict", function()
    assert.equal("strict unstrict", logged())
  end)
end)

describe "pending"(function()
  it("ends a test", function()
    pending("for now")
    error("never")
  end)
end)

describe("a global", function()
  describe("that a hook sets", function()
    before_each(function()
      hero = "Ada"
    end)
    it("is seen by the tests, and not by modules", function()
      assert.equal("Ada", hero)
      assert.is_nil(_G.hero)
      monster = "rat"
    end)
    it("outlasts one that a test sets", function()
      assert.is_nil(monster)
    end)
  end)

  it("ends with its block", function()
    assert.is_nil(hero)
  end)

  it("hides one of Lua's from the spec alone", function()
    type, string = "sword", "bow"
    assert.same({ "sword", "function" }, { type, _G.type(_G.string.rep) })
  end)
end)

describe("insulation", function()
  insulate("holds", function()
    it("a module and a global", function()
      require("counter").count, _G.leak = 5, true
    end)
  end)

  it("has put them back", function()
    assert.is_nil(_G.leak)
    assert.is_nil(package.loaded.counter)
  end)

  insulate("is pierced", function()
    expose("by expose", function()
      _G.kept, shared = 1, 2
    end)
  end)

  it("has let those out", function()
    assert.same({ 1, 2 }, { _G.kept, shared })
  end)
end)

require "spec.shared"
