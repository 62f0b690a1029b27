-- luacheck: ignore 122 143
local function forget(name)
  package.loaded[name], package.preload[name] = nil, nil
end

_:describe("require", function()
  _:test("gives a module its name as it was written, and gives its file the first time", function()
    saveText("maps/list.lua", "return { ... }")
    local module, file = require "maps/list"
    _:expect({ module, file }).equals { { "maps/list", "maps/list.lua" }, "maps/list.lua" }
    _:expect(select("#", require "maps.list")).is(1)
    _:expect(require "maps.list").is(module)
  end)

  _:test("takes the names that a library works out when it lies in the source folder", function()
    saveText("init.lua", "return 'whole'")
    saveText("parts/one.lua", "return 'part'")
    _:expect({ require "", (require ".parts.one") }).equals { "whole", "part" }
  end)

  _:test("has every standard library", function()
    for name in ("_G coroutine debug io math os package string table utf8"):gmatch "%S+" do
      _:expect(require(name), name).is(_G[name])
    end
  end)

  _:test("asks each searcher in turn, and passes on what it finds", function()
    table.insert(package.searchers, function(name)
      return name == "answer" and function(...)
        return table.concat({ ... }, " ")
      end or "not among the answers",
        "found"
    end)
    local found = { require "answer" }
    local problem = select(2, pcall(require, "question"))
    table.remove(package.searchers)
    forget "answer"
    _:expect(found).equals { "answer found", "found" }
    _:expect(problem).matches "module 'question' not found:[^\n]*\n\tno field"
    _:expect(problem).has(table.concat({
      "no field package.preload['question']",
      "no file 'question.lua'",
      "no file 'question/init.lua'",
      "not among the answers",
    }, "\n\t"))
  end)

  _:test("looks in the first preload table, even when the field has been replaced", function()
    local preload = package.preload
    preload.early, package.preload = function()
      return 7
    end, {}
    local found = { require "early" }
    package.preload = preload
    forget "early"
    _:expect(found).equals { 7, ":preload:" }
  end)

  _:test("takes a game's own file before a built-in module", function()
    saveText("table/new.lua", "return 'own'")
    _:expect((require "table.new")).is "own"
  end)
end)

_:describe("package.searchpath", function()
  _:test("finds a file of any kind, and lists where it looked", function()
    saveText("rules/dice.fnl", "")
    _:expect(package.searchpath("rules.dice", "./?.lua;./?.fnl")).is "./rules/dice.fnl"
    _:expect(package.searchpath("rules-dice", "?.fnl", "-", "/")).is "rules/dice.fnl"
    _:expect({ package.searchpath("a.b", "?.x;/etc/?", "") }).equals { nil, "no file 'a.b.x'\n\tno file '/etc/a.b'" }
    _:expect(package.searchpath("main", "?")).is(nil)
  end)
end)

_:describe("load and loadfile", function()
  _:test("keep to their mode and their environment", function()
    saveText("value.lua", "return value")
    _:expect(loadfile("value.lua", "t", { value = 3 })()).is(3)
    _:expect(loadfile("value.lua", "t", nil)).throws "upvalue '_ENV'"
    _:expect(select(2, loadfile("value.lua", "b"))).has "attempt to load a text chunk"
    _:expect(select(2, load("return 1", "one", "b"))).has "attempt to load a text chunk"
  end)
end)
