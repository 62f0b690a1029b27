---@meta
-- # Grids

---Sight and paths on square cells, counted from (1, 1).
grid = {}
-- @added

---Cells described by functions, each called at most once for a cell in one search.
---@class GridCells
---@field width integer
---@field height integer
---@field blocked fun(x: integer, y: integer): any Whether a cell stops sight and walking.
---@field cost? fun(x: integer, y: integer): number? What stepping onto a cell costs: above 0, and 1 if nil.

---@alias GridArea GridCells|Tilemap|TileLayer A map or a layer is blocked by its solid tiles. Outside an area all is blocked.

---@class GridCell
---@field x integer
---@field y integer

---@class GridOptions
---@field diagonal? boolean Step eight ways rather than four.
---@field diagonalCost? number What a diagonal step multiplies a cell's cost by, from 1 to 2. The root of 2 unless given.
---@field cutCorners? boolean Allow a diagonal step past a blocked cell.
---@field maxCost? number Look no further than this.

---The cells that can be seen from (x, y), each once, with the walls that bound the view and (x, y) itself. Sight is
---symmetric: of two open cells, either both see each other or neither does.
---
---```lua
---local area = { width = 9, height = 9, blocked = function(x) return x == 5 end }
---for _, cell in ipairs(grid.fov(area, 2, 2, 6)) do
---  assert(cell.x <= 5)
---end
---```
---@param area GridArea
---@param x integer
---@param y integer
---@param radius? number The greatest distance between the cells' centres. Unlimited unless given.
---@return GridCell[]
function grid.fov(area, x, y, radius) end

---Whether (x2, y2) is in the field of view from (x1, y1).
---@param area GridArea
---@param x1 integer
---@param y1 integer
---@param x2 integer
---@param y2 integer
---@return boolean
function grid.lineOfSight(area, x1, y1, x2, y2) end

---A cheapest path, by A*. The start may be a blocked cell, such as the one a monster stands in; the goal may not.
---
---```lua
---local area = { width = 5, height = 5, blocked = function(x, y) return x == 3 and y < 5 end }
---local steps, cost = grid.path(area, 1, 1, 5, 1)
---assert(#steps == 12 and cost == 12)
---```
---@param area GridArea
---@param x1 integer
---@param y1 integer
---@param x2 integer
---@param y2 integer
---@param options? GridOptions
---@return GridCell[]? steps The cells after the start, ending with the goal. Nil if there is no way.
---@return number? cost
function grid.path(area, x1, y1, x2, y2, options) end

---The cost of reaching every cell from (x, y), or from the nearest of a list of cells.
---
---```lua
---local area = { width = 5, height = 5, blocked = function() return false end }
---local fromPlayer = grid.distances(area, 1, 1)
---assert(fromPlayer:get(4, 1) == 3)
---local x, y = fromPlayer:next(4, 1) -- a monster's step towards the player
---assert(x == 3 and y == 1)
---```
---@param area GridArea
---@param x integer
---@param y integer
---@param options? GridOptions
---@return GridDistances
---@overload fun(area: GridArea, starts: GridCell[], options?: GridOptions): GridDistances
function grid.distances(area, x, y, options) end

---@class GridDistances
local GridDistances = {}

---The cost of the cheapest path to a cell, or nil if there is none.
---@param x integer
---@param y integer
---@return number?
function GridDistances:get(x, y) end

---The cell one step nearer to the start. Nil at the start, and where there is no path.
---@param x integer
---@param y integer
---@return integer? x
---@return integer? y
function GridDistances:next(x, y) end

---Numbers the groups of open cells that can be walked between.
---
---```lua
---local rooms = grid.regions { width = 5, height = 5, blocked = function(x) return x == 3 end }
---assert(rooms.count == 2 and rooms:get(1, 1) ~= rooms:get(5, 1))
---```
---@param area GridArea
---@param options? GridOptions
---@return GridRegions
function grid.regions(area, options) end

---@class GridRegions
---@field count integer
local GridRegions = {}

---The region that a cell is in, from 1 to `count`, or nil if it is blocked.
---@param x integer
---@param y integer
---@return integer?
function GridRegions:get(x, y) end

---The number of cells in a region.
---@param region integer
---@return integer
function GridRegions:size(region) end
