-- Each level as "name x y width height: its neighbours".
local function summary(levels)
  local lines = {}
  for index, level in ipairs(levels) do
    lines[index] = ("%s %d %d %d %d:"):format(level.name, level.x, level.y, level.width, level.height)
    for place = 1, #level.neighbors do
      lines[index] = ("%s %s %s"):format(lines[index], level.neighbors[place].side, level.neighbors[place].name)
    end
  end
  return lines
end

_:describe("A world", function()
  _:before(function()
    play.start()
  end)

  _:test("from LDtk lists its levels with y up, and their neighbours", function()
    local file = asset .. "assets/ldtk/world.ldtk"
    _:expect(summary(tilemap.levels(file))).equals {
      "Cave 0 -24 32 24: east Hall north Sky below Cellar",
      "Hall 32 -24 36 20: west Cave",
      "Sky 0 0 32 16: south Cave",
      "Cellar 8 -16 16 16: above Cave",
    }
    _:expect(tilemap.load(file, "Hall").level).equals(tilemap.levels(file)[2])
  end)

  _:test("may be one of several, in a row or a column", function()
    local file = asset .. "assets/ldtk/worlds.json"
    _:expect(summary(tilemap.levels(file))).equals {
      "Row/Start 0 -16 32 16: east Beach",
      "Beach 32 -32 48 32: west Row/Start",
      "Column/Start 0 -16 16 16: south Well",
      "Well 0 -80 16 64: north Column/Start",
    }
    _:expect({ tilemap.load(file, "Column/Start").level.iid, tilemap.load(file, "Well").level.world })
      .equals { "c", "Column" }
  end)

  _:test("from Tiled has the maps that it lists, and those that its patterns match", function()
    local file = asset .. "assets/tiled/world/land.world"
    _:expect(summary(tilemap.levels(file))).equals {
      "csv -24 -16 24 16: east field_0_0",
      "field_0_0 0 -16 16 8: west csv east field_1_0 southeast field_1_1",
      "field_1_0 16 -16 16 8: west field_0_0 south field_1_1",
      "field_1_1 16 -24 16 8: northwest field_0_0 north field_1_0",
    }
    _:expect(tilemap.load(file).level).equals(tilemap.levels(file)[1])
    _:expect({ tilemap.load(file, "field_1_0").class, tilemap.load(file, "field_1_1.tmx").class })
      .equals { "1_0", "1_1" }
  end)

  _:test("is not what a lone map has", function()
    local file = asset .. "assets/tiled/objects.tmx"
    _:expect(tilemap.load(file).level).is(nil)
    _:expect(function()
      tilemap.levels(file)
    end).throws("is neither an LDtk project nor a Tiled world")
  end)
end)
