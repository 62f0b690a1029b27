local function upvalues(body)
  local all = {}
  while debug.getupvalue(body, #all + 1) do
    all[#all + 1] = debug.getupvalue(body, #all + 1)
  end
  return all
end

_:describe("debug", function()
  _:test("reads, sets and joins the upvalues of a game's function", function()
    local first, second, third = 1, 2, 10
    local function sum()
      return second + first
    end
    local function other()
      return third
    end
    _:expect(upvalues(sum)).equals { "second", "first" }
    _:expect(debug.setupvalue(sum, 2, 5)).is "first"
    _:expect({ first, sum() }).equals { 5, 7 }
    _:expect(debug.upvalueid(sum, 1)).isnt(debug.upvalueid(other, 1))
    debug.upvaluejoin(sum, 1, other, 1)
    _:expect(sum()).is(15)
    _:expect(debug.upvalueid(sum, 1)).is(debug.upvalueid(other, 1))
    _:expect(tostring(debug.upvalueid(sum, 1))).matches "^userdata: 0x%x%x?%x?%x?%x?%x?%x?%x?$"
  end)

  _:test("finds no upvalue in the engine's functions, native or not", function()
    for i, body in ipairs { sprite, print, require, string.gmatch("a", "a"), coroutine.wrap(print) } do
      _:expect({ debug.getupvalue(body, 1), debug.setupvalue(body, 1, 0), (debug.upvalueid(body, 1)) }, i).equals {}
      _:expect(function()
        debug.upvaluejoin(upvalues, 1, body, 1)
      end).throws "invalid upvalue index"
    end
  end)

  _:test("reads and sets locals and varargs, but not a loop's own state or a temporary", function()
    local function try(named, ...)
      local seen = {}
      for _ = 1, 2 do
        seen[#seen + 1] = debug.getlocal(1, 3)
        seen[#seen + 1] = debug.setlocal(1, 3, "text") or "kept"
        seen[#seen + 1] = debug.getlocal(1, 7) or "hidden"
      end
      debug.setlocal(1, 1, "set")
      debug.setlocal(1, -1, "too")
      return seen, named, ...
    end
    local once = { "(for state)", "kept", "hidden" }
    _:expect({ try(1, 2) }).equals { table.move(once, 1, 3, 4, once), "set", "too" }
  end)

  _:test("sees no local of the engine's Lua, and gets a stand-in for its C functions", function()
    local seen
    tostring(setmetatable({}, {
      __tostring = function()
        seen = debug.getinfo(2, "f").func
        return ""
      end,
    }))
    _:expect(seen).is(tostring)
    print(setmetatable({}, {
      __tostring = function()
        seen = { debug.getinfo(2, "f").func, debug.getlocal(2, 1), (debug.getlocal(3, 1)) }
        return ""
      end,
    }))
    _:expect(#seen).is(1)
    _:expect(seen[1]).throws "only stands for"
  end)

  _:test("gets past __metatable, and sets one for a whole type until the game starts again", function()
    local meta = { __metatable = "locked" }
    _:expect(debug.getmetatable(debug.setmetatable({}, meta))).is(meta)
    debug.setmetatable(0, { __index = math })
    _:expect((2.5):floor()).is(2)
    play.start()
    _:expect(getmetatable(0)).is(nil)
    _:expect(("a"):upper()).is "A"
  end)

  _:test("leaves the engine's objects whole", function()
    local canvas = image(2, 2)
    _:expect(function()
      debug.setmetatable(canvas, nil)
    end).throws "keep their metatables"
    _:expect({ debug.setuservalue(canvas, 1), (debug.getuservalue(canvas)) }).equals {}
  end)

  _:test("a hook hears the game's lines and calls, and not the engine's", function()
    local heard = {}
    debug.sethook(function(event)
      heard[#heard + 1] = event .. " " .. debug.getinfo(2, "S").short_src
    end, "cl")
    json.encode { 1 }
    debug.sethook()
    _:expect(heard).equals { "line spec/debug_spec.lua", "line spec/debug_spec.lua", "call [C]" }
  end)

  _:test("a count hook can stop a mod's endless loop", function()
    local mod = coroutine.create(load "while true do end")
    debug.sethook(mod, function()
      error("too long", 0)
    end, "", 1000)
    _:expect({ coroutine.resume(mod) }).equals { false, "too long" }
  end)
end)
