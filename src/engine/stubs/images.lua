---@meta
-- # Images and sprites

---An image or part of one, or a PNG, JPEG, GIF, BMP, WebP or Aseprite file. An animated file gives its first frame. A file
---with only an `@2x` or `@3x` version has that many pixels to the point.
---@alias Drawable image|region|asset|string

---Draws an image, placed by `spriteMode`. A negative size mirrors it. Sprites that touch leave no seam, and a region
---never shows the pixels around it. A missing sprite from one of Codea's packs is drawn as a labelled placeholder.
---
---```lua
---local dot = image(8, 8)
---dot:set(4, 4, color(255, 200, 0))
---sprite(dot, 100, 100, 64)
---```
---@param source Drawable
---@param x? number
---@param y? number
---@param width? number The image's own unless given.
---@param height? number In proportion to the width unless given.
function sprite(source, x, y, width, height) end
-- @file needed

---Borders are in the image's points. A side that is not given is `border`, or else a third of the image.
---@class NineSliceOptions
---@field border? number
---@field left? number
---@field right? number
---@field top? number
---@field bottom? number
---@field scale? number Enlarges the borders, and the tiles. 1 unless given.
---@field tile? boolean Repeats the edges and the middle from the top left, where they are otherwise stretched.

---Draws a panel, placed by `rectMode` and coloured as a sprite is. The image's corners keep their size, and its edges
---and middle fill the rest. Borders that do not fit in the panel shrink.
---
---```lua
---local frame = image(12, 12)
---nineSlice(frame, 20, 20, 300, 80, 4)
---nineSlice(frame, 20, 120, 300, 80, { border = 4, top = 6, scale = 3, tile = true })
---```
---@param source Drawable
---@param x number
---@param y number
---@param width number
---@param height number
---@param border? number|NineSliceOptions The width of all four borders. A third of the image unless given.
function nineSlice(source, x, y, width, height, border) end
-- @yields
-- @file needed

---The size of a sprite, in points.
---@param source Drawable
---@return integer width
---@return integer height
function spriteSize(source) end
-- @file needed

---With `CORNERS` they may come in either order, so no sprite is mirrored.
---@param mode integer `CORNER`, `CORNERS`, `CENTER` (at the start) or `RADIUS`.
---@overload fun(): integer
function spriteMode(mode) end

---Sets a colour that multiplies sprites. Its alpha fades them.
---@param r number|color|string
---@param g? number
---@param b? number
---@param a? number
---@overload fun(): integer, integer, integer, integer
function tint(r, g, b, a) end

---Makes the tint white, which changes nothing.
function noTint() end

---Sets a colour that sprites are mixed towards by its alpha, keeping their shape. Unlike a tint, it can whiten.
---
---```lua
---spriteFlash(255, 255, 255, 200)
---sprite(image(16, 16), 50, 50)
---noSpriteFlash()
---```
---@param r number|color|string
---@param g? number
---@param b? number
---@param a? number
---@overload fun(): integer, integer, integer, integer
function spriteFlash(r, g, b, a) end

---Ends the flash.
function noSpriteFlash() end

---Reads an image file into a new image, or gives nil if there is no such file. The image follows later saves of the
---file, until the game changes it.
---@param file asset|string
---@param width? integer Resizes it.
---@param height? integer In proportion to the width unless given.
---@return image
function readImage(file, width, height) end
-- @file needed

---Sends drawing to an image, until it is called with no argument or the frame ends. The matrices and the style stay as
---they are, so the image gets what the screen's bottom-left corner would.
---
---```lua
---local badge = image(32, 32)
---setContext(badge)
---ellipse(16, 16, 30)
---setContext()
---sprite(badge, 100, 100)
---```
---@param target? image
---@param useDepth? boolean Ignored: `zLevel` works on every target.
function setContext(target, useDepth) end

---Pixels that can be drawn, drawn on, read and changed. They count from (1, 1) at the bottom left. What has already
---been drawn never changes with the image.
---@class image
---@field width integer In points.
---@field height integer In points.
---@field rawWidth integer In pixels.
---@field rawHeight integer In pixels.
---@field premultiplied boolean Has no effect: `get` and `set` always use straight alpha.
local Image = {}

---Makes a transparent image, of up to 16,384 pixels a side and 67,108,864 in all, or decodes an image file held in a
---string.
---@param width integer
---@param height integer
---@return image
---@overload fun(data: string): image
function image(width, height) end

---The colour at a point. Outside the image it is an error.
---@param x integer
---@param y integer
---@return integer r
---@return integer g
---@return integer b
---@return integer a
function Image:get(x, y) end

---Sets the colour at a point. Outside the image it does nothing.
---@param x integer
---@param y integer
---@param r number|color|string
---@param g? number
---@param b? number
---@param a? number
function Image:set(x, y, r, g, b, a) end

---A copy of the image, or of the part of a rectangle that is inside it.
---@param x? integer The left column.
---@param y? integer The bottom row.
---@param width? integer
---@param height? integer
---@return image
function Image:copy(x, y, width, height) end

---As `get`, counted in pixels.
---@param x integer
---@param y integer
---@return integer r
---@return integer g
---@return integer b
---@return integer a
function Image:rawGet(x, y) end

---As `set`, counted in pixels.
---@param x integer
---@param y integer
---@param r number|color|string
---@param g? number
---@param b? number
---@param a? number
function Image:rawSet(x, y, r, g, b, a) end

---As `copy`, counted in pixels, and with one pixel to the point.
---@param x? integer
---@param y? integer
---@param width? integer
---@param height? integer
---@return image
function Image:rawCopy(x, y, width, height) end

---Part of the image to draw as a sprite, counted as in `copy`. Nothing is copied, so it shows later changes.
---@param x integer The left column.
---@param y integer The bottom row.
---@param width integer
---@param height integer
---@return region
function Image:region(x, y, width, height) end

---Part of an image, which goes wherever a sprite does.
---@class region
---@field width integer In points.
---@field height integer In points.

---An image cut into equal cells. `sheet[i]` is a cell, counted from 1 in reading order, or nil past the last, and
---`#sheet` is how many there are.
---@class spritesheet
---@field columns integer
---@field rows integer
---@field cellWidth integer
---@field cellHeight integer
---@field [integer] region
---@operator len: integer

---Cuts an image into cells. Any part left over at the right or the bottom is ignored.
---
---```lua
---local sheet = spritesheet(image(64, 32), 16, 16)
---for i = 1, #sheet do
---  sprite(sheet[i], i * 20, 50)
---end
---```
---@param source image|asset|string
---@param cellWidth integer
---@param cellHeight integer
---@param options? { margin: integer?, spacing: integer? } The border around all the cells, and the gap between them.
---@return spritesheet
function spritesheet(source, cellWidth, cellHeight, options) end
-- @file needed
-- @added
