---@meta
-- # Drawing

---The modes of `rectMode`, `ellipseMode`, `spriteMode` and `textMode`. With `CORNER`, x and y are the bottom-left
---corner and the other two numbers are the size.
CORNER = 0
---The four numbers are two opposite corners.
CORNERS = 1
---x and y are the centre. It is also an alignment for `textAlign`.
CENTER = 2
---x and y are the centre, and the other two numbers are half the size.
RADIUS = 3

---A line cap: a half circle.
ROUND = 0
---A line cap: flat, at the end point.
SQUARE = 1
---A line cap: flat, half the line's width past the end point.
PROJECT = 2

---A blend mode: over what is there, by its alpha.
NORMAL = 0
---A blend mode: adds light.
ADDITIVE = 1
---A blend mode: darkens.
MULTIPLY = 2

---The blend factors have OpenGL's names and values.
ZERO = 0
ONE = 1
SRC_COLOR = 768
ONE_MINUS_SRC_COLOR = 769
SRC_ALPHA = 770
ONE_MINUS_SRC_ALPHA = 771
DST_ALPHA = 772
ONE_MINUS_DST_ALPHA = 773
DST_COLOR = 774
ONE_MINUS_DST_COLOR = 775
SRC_ALPHA_SATURATE = 776

---The equations of `blendEquation`.
EQUATION_ADD = 32774
EQUATION_MIN = 32775
EQUATION_MAX = 32776
EQUATION_SUBTRACT = 32778
EQUATION_REVERSE_SUBTRACT = 32779

---Replaces everything inside the clip with a colour, whatever the matrix and blend mode. Nothing else clears the
---screen, so a game that does not call it draws over its last frame. Its alpha counts only in an image.
---
---Wherever a function takes a colour, it takes a `color`, a grey, a grey and an alpha, or red, green, blue and an
---optional alpha, each from 0 to 255. It also takes a string such as `"#ff8800"`, as `color` does.
---
---```lua
---background(20, 24, 40)
---fill(240, 180, 60)
---stroke(255)
---strokeWidth(3)
---ellipse(WIDTH / 2, HEIGHT / 2, 200)
---```
---@param r? number|color|string
---@param g? number
---@param b? number
---@param a? number
function background(r, g, b, a) end

---Draws a rectangle, placed by `rectMode`. Its stroke lies inside its edge.
---@param x number
---@param y number
---@param width number
---@param height number
---@param radius? number Rounds the corners, and the stroke with them. More than half the shorter side counts as half.
function rect(x, y, width, height, radius) end

---Draws an ellipse, placed by `ellipseMode`. Its stroke lies inside its edge.
---@param x number
---@param y number
---@param width number A diameter.
---@param height? number The width unless given.
function ellipse(x, y, width, height) end

---Draws a part of a circle. Angles are in degrees, anticlockwise from the right, and it runs clockwise if `to` is less
---than `from`. A whole turn or more is the circle. Its stroke lies inside its edge. An `"open"` arc is a slice whose
---curve alone is stroked, a `"pie"` is stroked all round, and a `"chord"` joins its ends with a straight line.
---
---```lua
---arc(100, 100, 40, 90, 90 - 360 * 0.3) -- a slice, clockwise from the top
---noFill()
---strokeWidth(6)
---arc(200, 100, 40, 0, 270) -- a ring with a gap
---```
---@param x number The centre, whatever the `ellipseMode`.
---@param y number
---@param radius number
---@param from number
---@param to number
---@param kind? "open"|"pie"|"chord" `"open"` unless given.
function arc(x, y, radius, from, to, kind) end
-- @yields

---Draws a line in the stroke's colour and width. The width starts at 0, so set `strokeWidth` first.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
function line(x1, y1, x2, y2) end

---Draws a dot of `pointSize` in the fill colour.
---@param x number
---@param y number
function point(x, y) end

---Draws a closed outline, which may be concave or cross itself, of up to 100,000 corners. Its stroke lies inside its
---edge.
---
---```lua
---polygon(10, 10, 90, 10, 50, 80)
---polygon { vec2(100, 10), vec2(180, 10), vec2(140, 80) }
---```
---@param points vec2[]|number[]|number A list of `vec2`, a list of x and y in turn, or the first x.
---@param ... number The remaining coordinates.
function polygon(points, ...) end
-- @added

---Sets the colour of shapes and text, which starts as mid grey. Like every style function, with no arguments it
---gives the current value. Style lasts from frame to frame.
---@param r number|color|string
---@param g? number
---@param b? number
---@param a? number
---@overload fun(): integer, integer, integer, integer
function fill(r, g, b, a) end

---Makes the fill transparent, for text too.
function noFill() end

---Sets the colour of lines and outlines, which starts as white.
---@param r number|color|string
---@param g? number
---@param b? number
---@param a? number
---@overload fun(): integer, integer, integer, integer
function stroke(r, g, b, a) end

---Sets the stroke's width to 0.
function noStroke() end

---Sets the width of lines and outlines, which starts at 0 and scales with the matrix.
---@param width number
---@overload fun(): number
function strokeWidth(width) end

---Sets the diameter of a `point`, which starts at 3.
---@param size number
---@overload fun(): number
function pointSize(size) end

---@param mode integer `ROUND` (at the start), `SQUARE` or `PROJECT`.
---@overload fun(): integer
function lineCapMode(mode) end

---@param mode integer `CORNER` (at the start), `CORNERS`, `CENTER` or `RADIUS`.
---@overload fun(): integer
function rectMode(mode) end

---@param mode integer `CORNER`, `CORNERS`, `CENTER` (at the start) or `RADIUS`.
---@overload fun(): integer
function ellipseMode(mode) end

---Antialiases shapes and filters images. A game starts so, except that with `pixel_art` its images are not filtered.
function smooth() end

---Gives images, rectangles, lines and polygons hard pixels, and ellipses too in a `pixel_art` game.
function noSmooth() end

---Sets how drawing combines with what is under it: one mode, a source and a destination factor, or those two for
---the colour and two more for the alpha. Colours are premultiplied, so `SRC_ALPHA` as a source factor acts as `ONE`.
---Factors that amount to none of the three modes are much slower.
---
---```lua
---blendMode(ADDITIVE)
---ellipse(100, 100, 80)
---blendMode(ZERO, ONE_MINUS_SRC_ALPHA) -- erases
---ellipse(100, 100, 40)
---blendMode(NORMAL)
---```
---@param mode integer `NORMAL`, `ADDITIVE` or `MULTIPLY`, or the source factor.
---@param destination? integer
---@param sourceAlpha? integer
---@param destinationAlpha? integer
---@overload fun(): integer, integer?, integer?, integer?
function blendMode(mode, destination, sourceAlpha, destinationAlpha) end

---Sets how the two sides of a blend are combined, which starts as `EQUATION_ADD`.
---@param equation integer
---@param alphaEquation? integer
---@overload fun(): integer, integer
function blendEquation(equation, alphaEquation) end

---Saves the whole style, up to 100 deep. Each frame starts with nothing saved.
function pushStyle() end

---Goes back to the style last saved.
function popStyle() end

---Goes back to the style that a game starts with.
function resetStyle() end

---Confines drawing to a rectangle of the screen or of the context's image, whatever the matrix, until the end of the
---frame. With no arguments it ends the clip.
---@param x? number
---@param y? number
---@param width? number
---@param height? number
function clip(x, y, width, height) end

---Ends the clip.
function noClip() end

---Moves what is drawn next. The matrix is reset at the start of each frame.
---
---```lua
---pushMatrix()
---translate(200, 150)
---rotate(30)
---rect(-40, -20, 80, 40)
---popMatrix()
---```
---@param x number
---@param y number
---@param z? number
function translate(x, y, z) end

---Turns what is drawn next anticlockwise about the origin, or about an axis.
---@param degrees number
---@param x? number
---@param y? number
---@param z? number
function rotate(degrees, x, y, z) end

---Scales what is drawn next. A negative factor mirrors it.
---@param x number
---@param y? number `x` unless given.
---@param z? number
function scale(x, y, z) end

---Moves what is drawn next towards the viewer. Within a frame, a greater z covers a lesser, whichever was drawn first.
---@param z number
function zLevel(z) end

---Saves the model matrix, up to 100 deep.
function pushMatrix() end

---Goes back to the model matrix last saved.
function popMatrix() end

---Makes the model matrix the identity.
function resetMatrix() end

---Applies a matrix to what is drawn next, before the current one.
---@param transform matrix
function applyMatrix(transform) end

---Sets the model matrix, which `translate`, `rotate` and `scale` change.
---@param transform matrix
---@overload fun(): matrix
function modelMatrix(transform) end

---Sets the matrix that is applied after the model matrix.
---@param transform matrix
---@overload fun(): matrix
function viewMatrix(transform) end

---Sets the matrix that takes the view to the screen, whose edges are at -1 and 1. Perspective is not supported.
---@param transform matrix
---@overload fun(): matrix
function projectionMatrix(transform) end

---Chooses the coordinates of the screen's edges, for this frame, or after `setContext` those of that image's. With no
---arguments they are points again.
---@param left? number
---@param right? number
---@param bottom? number
---@param top? number
---@param near? number
---@param far? number
function ortho(left, right, bottom, top, near, far) end
