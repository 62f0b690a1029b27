---@meta
-- # Tile maps

---Makes a map of `width` by `height` empty cells with one layer, whose tiles are the cells of `sheet`. Cells count from
---(1, 1) at the bottom left, and tile 0 is empty. Only the cells that can be seen cost anything to draw.
---
---```lua
---local map = tilemap(80, 60, spritesheet(image(64, 16), 16, 16))
---map:fill(1)
---map:set(3, 2, 4, tilemap.FLIP_X)
---map:draw()
---```
---@class tilemap
---@field FLIP_X integer Mirrors a tile left to right. Combine flips with `|`.
---@field FLIP_Y integer Mirrors a tile top to bottom.
---@field FLIP_DIAGONAL integer Swaps a tile's top right and bottom left corners, before the other two flips.
---@field TURN_LEFT integer The flips that make a quarter turn anticlockwise.
---@field TURN_RIGHT integer The flips that make a quarter turn clockwise.
---@field TURN_AROUND integer The flips that make a half turn.
---@overload fun(width: integer, height: integer, sheet: spritesheet): Tilemap
tilemap = {}
-- @added

---Reads a map saved by Tiled as `.tmx`, `.tmj` or `.json`, or a level of a Tiled `.world` or of LDtk's `.ldtk`, with its
---tilesets, templates and images. Each call gives a new map, which follows later saves of its files.
---@param file asset|string
---@param level? string A level's name, or its iid in LDtk. Without it, the first level.
---@return Tilemap
function tilemap.load(file, level) end
-- @file needed

---The levels of an LDtk project or a Tiled world, in the file's order. None of them is loaded.
---@param file asset|string
---@return MapLevel[]
function tilemap.levels(file) end
-- @file needed

---@alias TileProperties table<string, any> A copy of Tiled's custom properties, or of LDtk's fields.

---A map's own cells, for `get`, `set`, `fill` and the like, are those of its lowest integer layer, or else of its first
---tile layer.
---@class Tilemap
---@field width integer In cells.
---@field height integer In cells.
---@field tileWidth integer A cell's width in points.
---@field tileHeight integer A cell's height in points.
---@field pixelWidth integer The width of the whole picture, in points.
---@field pixelHeight integer The height of the whole picture, in points.
---@field orientation "orthogonal"|"isometric"|"staggered"|"hexagonal"
---@field backgroundColor color? The colour set in the editor. `draw` does not paint it.
---@field class string The class set in Tiled, or "".
---@field properties TileProperties
---@field level MapLevel? A copy of its place in its world, if it was loaded from one.
local Tilemap = {}

---The tile or the integer value in a cell, or 0 if it is empty or outside the map.
---@param x integer
---@param y integer
---@return integer tile
function Tilemap:get(x, y) end

---Puts a tile in a cell. Outside the map it does nothing.
---@param x integer
---@param y integer
---@param tile integer 0 empties the cell.
---@param flips? integer Such as `tilemap.FLIP_X | tilemap.FLIP_Y`, or `tilemap.TURN_LEFT`.
function Tilemap:set(x, y, tile, flips) end

---The flips of the tile in a cell.
---@param x integer
---@param y integer
---@return integer flips
function Tilemap:getFlips(x, y) end

---Puts a tile in every cell, or in `w` by `h` cells from (x, y) up and to the right.
---@param tile integer
---@param x? integer
---@param y? integer
---@param w? integer
---@param h? integer
function Tilemap:fill(tile, x, y, w, h) end

---Multiplies whatever a cell holds by a colour, for light and fog. Without a colour it takes the tint away.
---@param x integer
---@param y integer
---@param r? number|color
---@param g? number
---@param b? number
---@param a? number
function Tilemap:setTint(x, y, r, g, b, a) end

---A cell's tint: white unless one was set.
---@param x integer
---@param y integer
---@return color
function Tilemap:getTint(x, y) end

---Draws every visible layer under the current matrix, tint and blend mode, with the picture's bottom-left corner at the
---origin.
function Tilemap:draw() end

---Adds an empty tile layer above the others.
---@param name string
---@return TileLayer
function Tilemap:addLayer(name) end

---A layer by its name, its path through groups ("town/roofs") or its place in `layers()`. It is an error if there is none.
---
---```lua
---local map = tilemap(20, 15, spritesheet(image(64, 16), 16, 16))
---map:addLayer("roofs"):set(2, 2, 3)
---map:layer(1):draw()
---ellipse(40, 40, 12) -- an actor, under the roofs
---map:layer("roofs"):draw()
---```
---@param nameOrIndex string|integer
---@return TileLayer
function Tilemap:layer(nameOrIndex) end

---Every layer from the bottom up; a group comes just before the layers in it.
---@return TileLayer[]
function Tilemap:layers() end

---Copies of the objects in every layer, or of those of one class.
---@param class? string
---@return MapObject[]
function Tilemap:objects(class) end

---A copy of the first object with this name, or of the one with this id or iid.
---@param nameOrId string|integer
---@return MapObject?
function Tilemap:object(nameOrId) end

---Shows `frames` in turn, by the game's clock, wherever `tile` is. `get` still gives `tile`. No frames ends it.
---@param tile integer
---@param frames integer[]
---@param secondsEach number
function Tilemap:animate(tile, frames, secondsEach) end

---What the editor knows of a tile.
---@param tile integer
---@return TileInfo? info Nil for 0, and for a number that is no tile.
function Tilemap:tileInfo(tile) end

---A tile's picture as it is now, animation included, for `sprite`.
---@param tile integer
---@return region
function Tilemap:tileSprite(tile) end

---Says whether a tile or an integer value stops `move` and blocks the `grid` functions. "top" makes a platform, which
---stops only a box that comes down on it. In Tiled, give the tile a property `solid`.
---@param tile integer|string What `get` gives; or from LDtk the name of a value, of a group of values or of a tile tag.
---@param solid? boolean|"top" True unless given.
function Tilemap:setSolid(tile, solid) end

---Whether any layer, visible or not, has a solid tile in a cell. Platforms do not count.
---@param x integer
---@param y integer
---@return boolean
function Tilemap:isSolid(x, y) end

---Sets what it costs `grid.path` and `grid.distances` to step onto a tile, which is otherwise 1. The top layer that has a
---cost in a cell decides. In Tiled, give the tile a property `cost`.
---@param tile integer|string As for `setSolid`.
---@param cost number Above 0.
function Tilemap:setCost(tile, cost) end

---The box that the cells cover. It is the whole picture, unless a layer has an offset or a level ends partway through
---a cell.
---@return integer x
---@return integer y
---@return integer w
---@return integer h
function Tilemap:bounds() end

---The cell under a point. It may be outside the map.
---@param px number
---@param py number
---@return integer x
---@return integer y
function Tilemap:cellAt(px, py) end

---The point at the middle of a cell.
---@param x integer
---@param y integer
---@return number px
---@return number py
function Tilemap:cellCenter(x, y) end

---The true shapes of what is solid where a box is: solid tiles, the collision shapes of tiles, and objects that have the
---property `solid` or are in a solid layer. `collision` and `physics.body` use them.
---@param x number The box's left.
---@param y number The box's bottom.
---@param w number
---@param h number
---@return MapSolid[]
function Tilemap:solids(x, y, w, h) end

---Moves a box by (dx, dy), sliding along the solid tiles of every layer and never passing through one, however fast it
---goes. Outside the map nothing is solid. The map must be orthogonal.
---
---```lua
---local map = tilemap(10, 10, spritesheet(image(16, 16), 16, 16))
---map:fill(1, 1, 1, 10, 1)
---map:setSolid(1)
---local x, y, _, landed = map:move(20, 100, 12, 14, 5, -500)
---assert(x == 25 and y == 16 and landed)
---```
---@param x number The box's left.
---@param y number The box's bottom.
---@param w number
---@param h number
---@param dx number
---@param dy number
---@return number x
---@return number y
---@return boolean hitX Whether a tile stopped it going sideways.
---@return boolean hitY Whether a tile stopped it going up or down.
function Tilemap:move(x, y, w, h, dx, dy) end

---Turns on the layers' parallax, as the editor shows it with this point in the middle of the view. No point turns it off.
---@param px? number
---@param py? number
function Tilemap:setParallax(px, py) end

---One layer of a map. The methods that take cells need a layer of the kind "tiles" or "integers".
---@class TileLayer
---@field name string
---@field kind "tiles"|"integers"|"objects"|"image"|"group"
---@field class string
---@field properties TileProperties
---@field values table<string, integer>? An integer layer's values, by their names in LDtk.
---@field width integer In its own cells, which in LDtk may differ from the map's.
---@field height integer In its own cells.
---@field tileWidth integer A cell's width in points.
---@field tileHeight integer A cell's height in points.
---@field visible boolean May be set.
---@field opacity number From 0 to 1. May be set.
---@field tint color Multiplies the whole layer. May be set.
---@field offsetX number Shifts the layer's picture to the right. May be set.
---@field offsetY number Shifts the layer's picture up. May be set.
---@field solid boolean Makes every tile or value in the layer solid. May be set, here or as a property in Tiled.
local TileLayer = {}

---The top tile or the integer value in a cell, or 0 if it is empty or outside the map.
---@param x integer
---@param y integer
---@return integer tile
function TileLayer:get(x, y) end

---Puts a tile in a cell. Outside the map it does nothing.
---@param x integer
---@param y integer
---@param tile integer
---@param flips? integer
function TileLayer:set(x, y, tile, flips) end

---The flips of the tile in a cell.
---@param x integer
---@param y integer
---@return integer flips
function TileLayer:getFlips(x, y) end

---Puts a tile in every cell, or in `w` by `h` cells from (x, y) up and to the right.
---@param tile integer
---@param x? integer
---@param y? integer
---@param w? integer
---@param h? integer
function TileLayer:fill(tile, x, y, w, h) end

---Multiplies whatever a cell holds by a colour. Without a colour it takes the tint away.
---@param x integer
---@param y integer
---@param r? number|color
---@param g? number
---@param b? number
---@param a? number
function TileLayer:setTint(x, y, r, g, b, a) end

---A cell's tint: white unless one was set.
---@param x integer
---@param y integer
---@return color
function TileLayer:getTint(x, y) end

---Draws this layer, or this group, just as the map would. Of the objects, those that show a tile are drawn.
function TileLayer:draw() end

---Copies of the objects in this layer or group, or of those of one class.
---@param class? string
---@return MapObject[]
function TileLayer:objects(class) end

---The cell of this layer that is under a point. It may be outside the map.
---@param px number
---@param py number
---@return integer x
---@return integer y
function TileLayer:cellAt(px, py) end

---The point at the middle of one of this layer's cells.
---@param x integer
---@param y integer
---@return number px
---@return number py
function TileLayer:cellCenter(x, y) end

---As the map's `setSolid`. A value is this layer's own, but a tile is the same in every layer.
---@param tile integer|string
---@param solid? boolean|"top" True unless given.
function TileLayer:setSolid(tile, solid) end

---As the map's `setCost`. A value is this layer's own, but a tile is the same in every layer.
---@param tile integer|string
---@param cost number Above 0.
function TileLayer:setCost(tile, cost) end

---Whether this layer has a solid tile in a cell. In an integer layer every value counts, unless some are said to be solid.
---@param x integer
---@param y integer
---@return boolean
function TileLayer:isSolid(x, y) end

---As the map's `solids`, in this layer alone. In a layer of objects every shape counts, unless its `solid` is false.
---@param x number
---@param y number
---@param w number
---@param h number
---@return MapSolid[]
function TileLayer:solids(x, y, w, h) end

---As the map's `move`, against this layer alone.
---@param x number
---@param y number
---@param w number
---@param h number
---@param dx number
---@param dy number
---@return number x
---@return number y
---@return boolean hitX
---@return boolean hitY
function TileLayer:move(x, y, w, h, dx, dy) end

---An object from Tiled or an entity from LDtk, in the coordinates of the map's picture: y is up, and layer offsets are
---included.
---@class MapObject
---@field id integer
---@field name string An entity's name and class are both its identifier.
---@field class string Tiled's class or type; a tile object without one has its tile's.
---@field layer string The name of its layer.
---@field shape "rectangle"|"ellipse"|"capsule"|"point"|"polygon"|"polyline"|"tile"|"text"
---@field x number The box's bottom-left corner.
---@field y number
---@field width number
---@field height number
---@field rotation number Degrees anticlockwise about (x, y), as `rotate` takes them.
---@field visible boolean
---@field points vec2[]? The corners of a polygon, polyline or isometric box, already rotated. The box is their bounds.
---@field tile integer? The tile that a tile object shows.
---@field flips integer? Its flips.
---@field text string? What a text object says.
---@field properties TileProperties Its own, over its template's, over its tile's, over its class's defaults.
---@field iid string? An entity's id in the whole project, which references hold.
---@field tags string[]? An entity's tags.
---@field pivot vec2? The point that an entity was placed by, in fractions of its box from the bottom left.
---@field color color? An entity's colour in the editor.

---A level's box in its world, with y up. A point of its map is at (`x + px`, `y + py`) in the world.
---@class MapPlace
---@field name string
---@field x integer The box's left.
---@field y integer The box's bottom.
---@field width integer
---@field height integer
---@field depth integer LDtk's world depth, or 0. Greater is above.
---@field world string The name of its world in an LDtk project with several, or "".
---@field iid string? LDtk's id for it, which lasts when it is renamed.

---@class MapLevel: MapPlace
---@field neighbors MapNeighbor[] The levels that touch or overlap it.

---@class MapNeighbor: MapPlace
---@field side "north"|"south"|"east"|"west"|"northeast"|"northwest"|"southeast"|"southwest"|"overlap"|"above"|"below"

---@class MapSolid
---@field points vec2[] A convex polygon, anticlockwise, or the two ends of a part of a polyline.
---@field isPlatform boolean Whether it stops only what comes down on it.
---@field tile integer? The tile or integer value that it belongs to.
---@field column integer? That tile's cell.
---@field row integer?
---@field object integer? The id of the object that it belongs to.

---@class TileInfo
---@field tileset string The name of its tileset.
---@field id integer Its id within the tileset, from 0, as the editor shows it.
---@field class string
---@field width integer
---@field height integer
---@field properties TileProperties
---@field objects MapObject[] Its collision shapes, measured from the tile's bottom-left corner.
---@field tags string[] Its enum tags in LDtk.
---@field data string? Its custom data in LDtk.
