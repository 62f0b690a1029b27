local match = require "luassert.match"

local door
before_each(function()
  door = { lock = {} }
  function door.open(key)
    return key == "gold", "creak"
  end
  function door.lock.pick()
    return "picked"
  end
end)

describe("a spy", function()
  it("calls through, and counts", function()
    local open = spy.on(door, "open")
    assert.spy(open).was_not_called()
    assert.same({ true, "creak" }, { door.open("gold") })
    door.open("tin")
    assert.spy(door.open).was.called()
    assert.spy(open).was.called(2)
    assert.spy(open).was_not.called(1)
    assert.spy(open).was.called_at_least(2)
    assert.spy(open).was.called_at_most(2)
    assert.spy(open).was_not.called_more_than(2)
    assert.spy(open).was_not.called_less_than(2)
    assert.spy(open).was.returned_with(false, "creak")
    assert.spy(open).was_not.returned_with(false)
    assert.equal("tin", open.calls[2].vals[1])
    assert.spy(open:clear()).was_not.called()
    open:revert()
    assert.is_function(door.open)
  end)

  it("keeps arguments as they were at the call", function()
    local called, pack = spy.new(), { "rope" }
    called(pack, nil)
    pack[2] = "lamp"
    assert.spy(called).was.called_with({ "rope" }, nil)
    assert.spy(called).was_not.called_with({ "rope" })
    assert.spy(called).was_not.called_with(pack, nil)
    assert.spy(called).was.called_with(match.is_ref(pack), match._)
  end)

  it("takes matchers", function()
    assert:register("matcher", "even", function()
      return function(value)
        return value % 2 == 0
      end
    end)
    local called = spy.new()
    called(4, "abc")
    assert.spy(called).was.called_with(match.is_even(), match.matches "^a")
    assert.spy(called).was.called_with(match.is_near(4.2, 0.3), match.is_not_nil())
    assert.spy(called).was.called_with(match.any_of(match.is_nil(), match.equals(4)), match.is.truthy())
    assert.spy(called).was_not.called_with(match.all_of(match.is_number(), match.is_not.even()), match._)
    assert.spy(called).was_not.called_with(match._, match.none_of(match.is_string()))
  end)

  it("is taken back with a snapshot", function()
    local snapshot = assert:snapshot()
    spy.on(door, "open")
    snapshot:revert()
    assert.is_function(door.open)
  end)

  it("must be one", function()
    assert.has_error(function()
      assert.spy(door.open).was_not.called()
    end)
  end)
end)

describe("a stub", function()
  it("answers in place of the function", function()
    local open = stub(door, "open")
    assert.is_nil(door.open("gold"))
    open.returns(1, 2)
    open.on_call_with(match.is_number()).invokes(math.abs)
    assert.same({ 3, 1, 2 }, { door.open(-3), door.open("gold") })
    assert.stub(open).was.called(3)
    open:revert()
    assert.is_true((door.open("gold")))
  end)

  it("may stand where there was nothing", function()
    stub(door, "slam", "bang")
    assert.equal("bang", door.slam())
    door.slam:revert()
    assert.is_nil(door.slam)
  end)
end)

describe("a mock", function()
  it("spies at every depth", function()
    door.lock.door = door
    assert.equal("picked", mock(door).lock.pick())
    assert.spy(door.lock.pick).was.called(1)
  end)

  it("may stub, and be reverted", function()
    assert.is_nil(mock(door, true).lock.pick())
    mock.revert(door)
    assert.equal("picked", door.lock.pick())
  end)
end)
