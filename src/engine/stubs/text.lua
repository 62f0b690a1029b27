---@meta
-- # Text

---An alignment for `textAlign`.
LEFT = 0
---An alignment for `textAlign`.
RIGHT = 1

---Draws up to 100,000 bytes of UTF-8 text in the fill colour, placed by `textMode`. A newline starts a new line.
---Characters that the font lacks come from the embedded sans face.
---
---```lua
---fill(255)
---font("serif-bold")
---fontSize(32)
---textWrapWidth(300)
---textAlign(CENTER)
---text("The door creaks open onto a long, dark stair.", WIDTH / 2, HEIGHT / 2)
---```
---@param content string|number
---@param x? number
---@param y? number
function text(content, x, y) end

---The size of the box that `text` would fill.
---@param content string|number
---@return number width
---@return number height
function textSize(content) end

---Sets the font: a TrueType or OpenType file of the game's, or an embedded face. Those are `"sans"`, `"serif"` and
---`"mono"`, each also with `"-bold"`. Any other name, such as `"Georgia-Bold"`, gives the nearest of them. It starts
---as `"Helvetica"`.
---@param face asset|string
---@overload fun(): string
function font(face) end
-- @file needed

---Sets the font's size in points, which starts at 17.
---@param size number
---@overload fun(): number
function fontSize(size) end

---The current font's measures at the current size, in points.
---@class FontMetrics
---@field size number
---@field ascent number From the baseline up.
---@field descent number From the baseline down, as a positive number.
---@field leading number The extra space between lines.
---@field xHeight number
---@field capHeight number
---@field underlinePosition number
---@field underlineThickness number
---@field slantAngle number In degrees.

---@return FontMetrics
function fontMetrics() end

---@param mode integer `CENTER` (at the start) or `CORNER`, the bottom left of the text's box.
---@overload fun(): integer
function textMode(mode) end

---Sets where shorter lines go within the text's box. It does not move the box.
---@param alignment integer `LEFT` (at the start), `CENTER` or `RIGHT`.
---@overload fun(): integer
function textAlign(alignment) end

---Sets the width at which lines are broken. It starts at 0, which is no limit.
---@param width number
---@overload fun(): number
function textWrapWidth(width) end
