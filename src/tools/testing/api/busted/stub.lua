---@meta
---@diagnostic disable: inject-field
-- busted's names, which only a spec sees. The manual's page on testing has the rules.

---Groups tests and their hooks.
---@param name string it may hold tags, such as `#slow`
---@param body fun()
function describe(name, body) end

---Another name for `describe`.
---@param name string it may hold tags, such as `#slow`
---@param body fun()
function context(name, body) end

---As `describe`, and afterwards puts back `_G` and `package.loaded`.
---@param name string it may hold tags, such as `#slow`
---@param body fun()
function insulate(name, body) end

---As `describe`, and what it sets outlasts the block around it.
---@param name string it may hold tags, such as `#slow`
---@param body fun()
function expose(name, body) end

---Declares a test.
---@param name string it may hold tags, such as `#slow`
---@param body fun()
function it(name, body) end

---Another name for `it`.
---@param name string it may hold tags, such as `#slow`
---@param body fun()
function spec(name, body) end

---Another name for `it`.
---@param name string it may hold tags, such as `#slow`
---@param body fun()
function test(name, body) end

---Counts a test as ignored. Inside a test, it ends that one so.
---@param name? string
---@param body? fun()
function pending(name, body) end

---Runs before each test of this block and of those inside it.
---@param body fun()
function before_each(body) end

---Runs after each, even one that fails.
---@param body fun()
function after_each(body) end

---In a spec, runs once before the tests of this block. With no function, it calls the game's own `setup`.
---@param body? fun()
function setup(body) end

---Runs once, before the tests of this block.
---@param body fun()
function strict_setup(body) end

---Runs once, after the tests of this block.
---@param body fun()
function teardown(body) end

---Another name for `teardown`.
---@param body fun()
function strict_teardown(body) end

---Runs once, just before the first test of this block that is selected.
---@param body fun()
function lazy_setup(body) end

---Runs once after them, if any was.
---@param body fun()
function lazy_teardown(body) end

---Runs when this test ends, however it does.
---@param body fun()
function finally(body) end

---Does nothing, since tests run in one order.
function randomize() end

---Modifiers and then an assertion, joined by dots or underscores, as in `assert.is_not.same(expected, actual)`.
---@class Assertion
---@field is Assertion
---@field are Assertion
---@field has Assertion
---@field was Assertion
---@field does Assertion
---@field is_not Assertion
---@field are_not Assertion
---@field has_no Assertion
---@field was_not Assertion
---@field does_not Assertion
---@field same fun(expected: any, actual: any, message?: string) equal in contents, at any depth
---@field equal fun(expected: any, actual: any, message?: string) equal by `==`
---@field near fun(expected: number, actual: number, tolerance: number, message?: string)
---@field matches fun(pattern: string, actual: any, start?: integer, plain?: boolean): ...
---@field truthy fun(value: any, message?: string)
---@field falsy fun(value: any, message?: string)
---@field is_true fun(value: any, message?: string)
---@field is_false fun(value: any, message?: string)
---@field is_nil fun(value: any, message?: string)
---@field unique fun(list: table, deep?: boolean)
---@field has_error fun(body: function, expected?: any, message?: string): any the whole error, less its place
---@field error_matches fun(body: function, pattern: string, start?: integer, plain?: boolean): ...
---@field message fun(message: string): Assertion
---@field array fun(list: table): Assertion for `holes`
---@field spy fun(spy: any): Assertion for `called`, `called_with` and their kin
---@field stub fun(stub: any): Assertion
---@field called fun(times?: integer)
---@field called_with fun(...: any)
---@field returned_with fun(...: any)
---@field [string] any
---@overload fun(...: any): ...
local Assertion = {}

-- These are added to Lua's own `assert`, whose result an editor would otherwise lose the type of in the game's code.
assert.is = Assertion
assert.are = Assertion
assert.has = Assertion
assert.was = Assertion
assert.does = Assertion
assert.no = Assertion
assert.is_not = Assertion
assert.are_not = Assertion
assert.has_no = Assertion
assert.was_not = Assertion
assert.does_not = Assertion
assert.same = Assertion
assert.are_same = Assertion
assert.is_same = Assertion
assert.not_same = Assertion
assert.are_not_same = Assertion
assert.equal = Assertion
assert.equals = Assertion
assert.are_equal = Assertion
assert.are_equals = Assertion
assert.is_equal = Assertion
assert.not_equal = Assertion
assert.not_equals = Assertion
assert.are_not_equal = Assertion
assert.is_not_equal = Assertion
assert.near = Assertion
assert.is_near = Assertion
assert.are_near = Assertion
assert.match = Assertion
assert.matches = Assertion
assert.has_match = Assertion
assert.not_matches = Assertion
assert.unique = Assertion
assert.is_unique = Assertion
assert.truthy = Assertion
assert.is_truthy = Assertion
assert.falsy = Assertion
assert.is_falsy = Assertion
assert.True = Assertion
assert.False = Assertion
assert.Nil = Assertion
assert.is_true = Assertion
assert.is_false = Assertion
assert.is_nil = Assertion
assert.not_nil = Assertion
assert.is_not_nil = Assertion
assert.is_not_true = Assertion
assert.is_not_false = Assertion
assert.is_boolean = Assertion
assert.is_number = Assertion
assert.is_string = Assertion
assert.is_table = Assertion
assert.is_function = Assertion
assert.is_userdata = Assertion
assert.is_thread = Assertion
assert.error = Assertion
assert.errors = Assertion
assert.has_error = Assertion
assert.has_errors = Assertion
assert.no_error = Assertion
assert.not_error = Assertion
assert.has_no_error = Assertion
assert.has_no_errors = Assertion
assert.error_matches = Assertion
assert.matches_error = Assertion
assert.message = Assertion
assert.array = Assertion
assert.spy = Assertion
assert.stub = Assertion

---Adds an assertion, a matcher or a modifier. The messages are keys that `require "say"` has been given.
---@param kind "assertion"|"matcher"|"modifier"
---@param name string
---@param callback fun(state: table, arguments: table): any
---@param positive? string
---@param negative? string
function assert:register(kind, name, callback, positive, negative) end

---Stands for a function, and records its calls.
---@class Spy
---@field calls { vals: table, refs: table }[]
---@field revert fun(self: Spy): function? puts back what it replaced
---@field clear fun(self: Spy): Spy forgets the calls
---@overload fun(...: any): ...

---A spy that does not call what it replaced.
---@class Stub: Spy
---@field returns fun(...: any): Stub
---@field invokes fun(answer: function): Stub
---@field on_call_with fun(...: any): { returns: (fun(...: any): Stub), invokes: (fun(answer: function): Stub) }
---@overload fun(...: any): ...

---@class BustedSpy
---@field new fun(callback?: function): Spy
---@field on fun(owner: table, key: any): Spy
---@overload fun(callback?: function): Spy
spy = {}

---@class BustedStub
---@field new fun(owner?: table, key?: any, ...: any): Stub
---@overload fun(owner?: table, key?: any, ...: any): Stub
stub = {}

---Makes every function in a table a spy, or a stub.
---@class BustedMock
---@field new fun(object: any, asStubs?: boolean): any
---@field revert fun(object: any): any
---@field clear fun(object: any): any
---@overload fun(object: any, asStubs?: boolean): any
mock = {}

---Stand-ins for the arguments of `called_with`, such as `match.is_string()` and `match.is_not.near(3, 0.1)`.
---@class BustedMatch
---@field _ table any value
---@field [string] any
match = {}
