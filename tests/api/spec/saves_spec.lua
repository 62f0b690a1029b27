local function failure(...)
  return select(2, pcall(...))
end

_:describe("Saved data", function()
  _:before(function()
    play.start()
  end)

  _:test("counts 48 bytes for each item on every machine", function()
    local value = { ("x"):rep(1 << 20) }
    for index = 2, 63 do
      value[index] = value[1]
    end
    for index = 64, (1 << 20) // 48 do
      value[index] = true
    end
    _:expect(failure(saveLocalData, "k", value)).matches("over the limit of 64 MB")
    value[#value] = nil
    _:expect(pcall(saveLocalData, "k", value)).is(true)
  end)

  _:test("comes back after a restart exactly as it was stored", function()
    local value = {
      "a",
      false,
      [4] = "after a hole",
      [-1] = 0.1,
      [1.5] = math.mininteger,
      [true] = { at = vec2(1, 2), up = vec3(0, 1, 0), q = vec4(1, 2, 3, 4), tint = color(1, 2, 3, 4) },
      ["1"] = "12",
      ["\0\255"] = "\r\n\0\200",
    }
    saveLocalData("all", value)
    saveLocalData("numbers", { 3, 3.0, 0 / 0 })
    play.restart()
    _:expect(readLocalData("all")).equals(value)
    local numbers = readLocalData("numbers")
    _:expect({ math.type(numbers[1]), math.type(numbers[2]) }).equals({ "integer", "float" })
    _:expect(numbers[3]).isnt(numbers[3])
  end)

  _:test("is copied on the way in and out", function()
    local bag = { "torch" }
    saveLocalData("bag", { bag, bag })
    bag[1] = "rope"
    readLocalData("bag")[1] = nil
    _:expect(readLocalData("bag")).equals({ { "torch" }, { "torch" } })
  end)

  _:test("gives the default only for a key that is not there", function()
    saveLocalData("sound", false)
    saveLocalData("gone", 1)
    saveLocalData("gone", nil)
    _:expect({ readLocalData("sound", true), readLocalData("gone", 5) }).equals({ false, 5 })
  end)

  _:test("keeps four sets of keys apart, and lists and clears them", function()
    saveLocalData("b", 1)
    saveLocalData("a", 1)
    saveProjectData("a", 2)
    saveGlobalData("a", 3)
    saveProjectInfo("a", 4)
    _:expect({ listLocalData(), listProjectData(), listGlobalData() }).equals({ { "a", "b" }, { "a" }, { "a" } })
    clearLocalData()
    _:expect({ readLocalData("a", 0), readProjectData("a"), readGlobalData("a"), readProjectInfo("a") })
      .equals({ 0, 2, 3, 4 })
    clearProjectData()
    _:expect(listProjectData()).equals({})
  end)

  _:test("names the path of a value that cannot be saved, and keeps the old one", function()
    saveLocalData("hero", "old")
    local cycle = { ["a b"] = {} }
    cycle["a b"].back = cycle
    local deep, vast = {}, {}
    for _ = 1, 100 do
      deep = { deep }
    end
    for _ = 1, 8 do
      vast = { vast, vast, ("x"):rep(1000000) }
    end
    _:expect(failure(saveLocalData, "hero", { bag = { 1, { use = print } } }))
      .matches("cannot save hero.bag%[2%].use: it is of type function")
    _:expect(failure(saveLocalData, "hero", cycle)).matches('hero%["a b"%].back: it is a table that contains itself')
    _:expect(failure(saveLocalData, "hero", { seen = { [{}] = 1 } })).matches("hero.seen: it has a key of type table")
    _:expect(failure(saveLocalData, "hero", deep)).matches("nested at most 100 deep")
    _:expect(failure(saveLocalData, "hero", vast)).matches("over the limit of 64 MB")
    _:expect(failure(saveLocalData, "", 1)).matches("must not be empty")
    _:expect(readLocalData("hero")).is("old")
  end)
end)

_:describe("Saved files", function()
  _:before(function()
    play.start()
  end)

  _:test("are read back byte for byte until they are deleted", function()
    saveText(asset .. "notes/a.txt", "\u{feff}a\r\n\255")
    saveText(asset.documents .. "notes/a.txt", "other")
    play.restart()
    _:expect(readText("notes/a.txt")).is("\u{feff}a\r\n\255")
    saveText("notes/a.txt", nil)
    _:expect({ readText("notes/a.txt"), readText(asset.documents .. "notes/a.txt") }).equals({ nil, "other" })
  end)

  _:test("hide the game's own file without changing it", function()
    local path = "assets/saves/lines.txt"
    local original = readText(path)
    saveText(path, "mine")
    _:expect(readText(path)).is("mine")
    saveText(path, nil)
    _:expect(readText(path)).is(original)
    _:expect(original).matches("second line")
  end)

  _:test("may be named in Codea's old form", function()
    saveText("Documents:Scores", "12")
    _:expect({ readText("Documents:Scores"), readText(asset.documents .. "Scores.txt") }).equals({ "12", "12" })
  end)

  _:test("hold images, with what has been drawn into them", function()
    local picture = image(2, 2)
    setContext(picture)
    background(0, 0, 255)
    setContext()
    picture:set(1, 2, 255, 0, 0)
    saveImage(asset .. "picture.png", picture)
    _:expect({ readImage(asset .. "picture.png"):get(1, 2) }).equals({ 255, 0, 0, 255 })
    _:expect({ readImage(asset .. "picture.png"):get(2, 1) }).equals({ 0, 0, 255, 255 })
    saveImage(asset .. "picture.png", image(3, 1))
    _:expect(readImage(asset .. "picture.png").width).is(3)
    saveImage(asset .. "picture.png", nil)
    _:expect(readImage(asset .. "picture.png")).is(nil)
  end)

  _:test("cannot leave the game's folders or differ only in case", function()
    saveText("Map.txt", "")
    _:expect(failure(saveText, "../out.txt", "")).matches("outside the game's folder")
    _:expect(failure(saveText, "map.txt", "")).matches("differ only in case")
  end)

  _:test("hold the tabs of projects that the game creates", function()
    createProject("Levels")
    saveProjectTab("Levels:One", "return 1")
    _:expect({ hasProject("Levels"), listProjects()[2] }).equals({ true, "Levels" })
    _:expect(listProjectTabs("Levels")).equals({ "One", "Main" })
    _:expect(readProjectTab("Levels:One")).is("return 1")
    deleteProject("Levels")
    _:expect(hasProject("Levels")).is(false)
    _:expect(failure(readProjectTab, "Levels:One")).matches("there is no tab 'Levels:One'")
  end)
end)

_:describe("pasteboard", function()
  _:test("holds a string or an image", function()
    pasteboard.copy("seed 7")
    _:expect(pasteboard.text).is("seed 7")
    pasteboard.copy(image(2, 1))
    _:expect({ pasteboard.text, pasteboard.image.width }).equals({ nil, 2 })
  end)
end)
