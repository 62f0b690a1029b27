local function failure(...)
  return select(2, pcall(...))
end

_:describe("json.encode", function()
  _:test("writes scalars, with every digit that a number needs", function()
    _:expect(json.encode({ true, false, 1, 1.0, 0.1, -2.5e-9, "a" })).is('[true,false,1,1.0,0.1,-2.5e-09,"a"]')
    _:expect(json.encode({ math.maxinteger, 0.1 + 0.2 })).is("[9223372036854775807,0.30000000000000004]")
    _:expect(json.encode({ 0 / 0, math.huge, json.null })).is("[null,null,null]")
    _:expect(json.encode(nil)).is("null")
  end)

  _:test("escapes strings and passes other bytes through", function()
    _:expect(json.encode('"\\\n\t\0\127/é\255')).is('"\\"\\\\\\n\\t\\u0000\\u007f/é\255"')
    _:expect(json.quotestring("a\r")).is('"a\\r"')
  end)

  _:test("tells arrays from objects as dkjson does", function()
    _:expect(json.encode({})).is("[]")
    _:expect(json.encode({ [1] = 1, [3] = 3 })).is("[1,null,3]")
    _:expect(json.encode({ 1, n = 2 })).is("[1,null]")
    _:expect(json.encode({ [100] = 1 })).is('{"100":1}')
    _:expect(json.encode({ 5, x = 1 })).is('{"1":5,"x":1}')
    _:expect(json.encode(setmetatable({}, { __jsontype = "object" }))).is("{}")
  end)

  _:test("sorts keys, after those in keyorder or __jsonorder", function()
    local value = { c = 1, a = 2, b = false }
    _:expect(json.encode(value)).is('{"a":2,"b":false,"c":1}')
    _:expect(json.encode(value, { keyorder = { "c", "absent", "b" } })).is('{"c":1,"b":false,"a":2}')
    _:expect(json.encode(setmetatable(value, { __jsonorder = { "b" } }))).is('{"b":false,"a":2,"c":1}')
  end)

  _:test("indents objects and keeps arrays on their line", function()
    local text = json.encode({ list = { 1, { x = 2 } }, name = "a" }, { indent = true })
    _:expect(text).is('{\n  "list":[1,{\n      "x":2\n    }],\n  "name":"a"\n}')
  end)

  _:test("names the place of what it cannot write", function()
    local cycle = { list = {} }
    cycle.list[1] = cycle
    _:expect(failure(json.encode, cycle)).matches("reference cycle %(at value.list%[1%]%)")
    _:expect(failure(json.encode, { at = vec2() })).matches("type 'vec2' is not supported by JSON %(at value.at%)")
    _:expect(failure(json.encode, { [true] = 1 })).matches("type 'boolean' is not supported as a key")
  end)

  _:test("asks __tojson and exception for values without JSON", function()
    local custom = setmetatable({}, {
      __tojson = function()
        return "42"
      end,
    })
    local text = json.encode({ custom, print }, { exception = json.encodeexception })
    _:expect(text).is([=[[42,"<type 'function' is not supported by JSON>"]]=])
  end)
end)

_:describe("json.decode", function()
  _:test("reads a value and gives the position after it", function()
    local value, after = json.decode(' {"a": [1, 2.0, -3e2, true], "b": {"c": "d"}} 7')
    _:expect(value).equals({ a = { 1, 2, -300, true }, b = { c = "d" } })
    _:expect({ math.type(value.a[1]), math.type(value.a[2]) }).equals({ "integer", "float" })
    _:expect(after).is(46)
    _:expect({ json.decode("1 7", 2) }).equals({ 7, 4 })
  end)

  _:test("turns null into nil unless it is given a stand-in", function()
    _:expect((json.decode("[1,null,3]"))).equals({ [1] = 1, [3] = 3 })
    _:expect(json.decode('{"a":null}', 1, json.null).a).is(json.null)
  end)

  _:test("reads escapes and surrogate pairs", function()
    _:expect((json.decode([["\"\\\/\b\f\n\r\t\u00e9\ud83d\ude00\ud83d!"]]))).is('"\\/\b\f\n\r\té\u{1f600}\u{fffd}!')
  end)

  _:test("allows a byte-order mark, comments and a trailing comma", function()
    _:expect((json.decode("\u{feff}// note\r\n[1, /* two */ 2,]"))).equals({ 1, 2 })
  end)

  _:test("keeps an empty object an object, unless given other metatables", function()
    _:expect(json.encode(json.decode('{"a":{},"b":[]}'))).is('{"a":{},"b":[]}')
    _:expect(getmetatable((json.decode("{}", 1, nil, nil)))).is(nil)
  end)

  _:test("returns nil, a position and a message for bad JSON", function()
    _:expect({ json.decode("[1,\n oops]") }).equals({ nil, 6, "no valid JSON value at line 2, column 2" })
    _:expect({ json.decode("") }).equals({ nil, 1, "no valid JSON value (reached the end)" })
    _:expect(select(3, json.decode('{"a":1'))).is("unterminated object at line 1, column 1")
    _:expect(select(3, json.decode('["a\\'))).is("unterminated string at line 1, column 2")
    _:expect(select(3, json.decode('{"a" 1}'))).is("expected ':' after the key at line 1, column 6")
  end)

  _:test("refuses every text that is cut short", function()
    local text = json.encode({ a = { 1.5, "\1é", { b = false } } })
    for length = 0, #text - 1 do
      _:expect((json.decode(text:sub(1, length))), length).is(nil)
    end
  end)

  _:test("limits nesting to 200 both ways", function()
    local deepest = json.decode(("["):rep(200) .. ("]"):rep(200))
    _:expect(#json.encode(deepest)).is(400)
    _:expect(failure(json.encode, { deepest })).matches("nested more than 200 deep")
    _:expect(select(3, json.decode(("["):rep(1000000)))).is("nested more than 200 deep at line 1, column 201")
  end)
end)
