---@meta
-- # Vectors, colours and matrices

---A point or direction in the plane. Like all the value types it is a reference: `b = a` shares one vector, and
---arithmetic makes a new one. A game may add methods to `getmetatable(vec2())`.
---@class vec2
---@field x number also `[1]`
---@field y number also `[2]`
---@operator add(vec2): vec2
---@operator sub(vec2): vec2
---@operator mul(number|vec2): vec2
---@operator div(number): vec2
---@operator unm: vec2
local Vec2 = {}

---Makes a 2D vector. Missing components are 0.
---
---```lua
---local velocity = vec2(3, 4)
---assert(velocity:len() == 5)
---assert(vec2(1, 1) + velocity * 2 == vec2(7, 9))
---```
---@param x? number
---@param y? number
---@return vec2
function vec2(x, y) end

---The scalar cross product: positive if `other` is anticlockwise from this vector.
---@param other vec2
---@return number
function Vec2:cross(other) end

---This vector turned anticlockwise.
---@param radians number
---@return vec2
function Vec2:rotate(radians) end

---This vector turned anticlockwise by a right angle.
---@return vec2
function Vec2:rotate90() end

---The heading of `other` minus this vector's, in radians from -π to π.
---@param other vec2
---@return number
function Vec2:angleBetween(other) end

---The length.
---@return number
function Vec2:len() end

---The square of the length.
---@return number
function Vec2:lenSqr() end

---The distance to `other`.
---@param other vec2
---@return number
function Vec2:dist(other) end

---The square of the distance to `other`.
---@param other vec2
---@return number
function Vec2:distSqr(other) end

---The dot product.
---@param other vec2
---@return number
function Vec2:dot(other) end

---A vector of length 1 that points the same way. The zero vector gives NaN.
---@return vec2
function Vec2:normalize() end

---The components.
---@return number x, number y
function Vec2:unpack() end

---A point or direction in space.
---@class vec3
---@field x number
---@field y number
---@field z number
---@operator add(vec3): vec3
---@operator sub(vec3): vec3
---@operator mul(number|vec3): vec3
---@operator div(number): vec3
---@operator unm: vec3
local Vec3 = {}

---Makes a 3D vector. Missing components are 0.
---@param x? number
---@param y? number
---@param z? number
---@return vec3
function vec3(x, y, z) end

---The cross product.
---@param other vec3
---@return vec3
function Vec3:cross(other) end

---The length.
---@return number
function Vec3:len() end

---The square of the length.
---@return number
function Vec3:lenSqr() end

---The distance to `other`.
---@param other vec3
---@return number
function Vec3:dist(other) end

---The square of the distance to `other`.
---@param other vec3
---@return number
function Vec3:distSqr(other) end

---The dot product.
---@param other vec3
---@return number
function Vec3:dot(other) end

---A vector of length 1 that points the same way. The zero vector gives NaN.
---@return vec3
function Vec3:normalize() end

---The components.
---@return number x, number y, number z
function Vec3:unpack() end

---Four numbers, also known as `r`, `g`, `b` and `a`.
---@class vec4
---@field x number
---@field y number
---@field z number
---@field w number
---@operator add(vec4): vec4
---@operator sub(vec4): vec4
---@operator mul(number|vec4): vec4
---@operator div(number): vec4
---@operator unm: vec4
local Vec4 = {}

---Makes a 4D vector. Missing components are 0.
---@param x? number
---@param y? number
---@param z? number
---@param w? number
---@return vec4
function vec4(x, y, z, w) end

---The length.
---@return number
function Vec4:len() end

---The square of the length.
---@return number
function Vec4:lenSqr() end

---The distance to `other`.
---@param other vec4
---@return number
function Vec4:dist(other) end

---The square of the distance to `other`.
---@param other vec4
---@return number
function Vec4:distSqr(other) end

---The dot product.
---@param other vec4
---@return number
function Vec4:dot(other) end

---A vector of length 1 that points the same way. The zero vector gives NaN.
---@return vec4
function Vec4:normalize() end

---The components.
---@return number x, number y, number z, number w
function Vec4:unpack() end

---A colour, with components from 0 to 255. They are stored as given, and the results of arithmetic are clamped.
---@class color
---@field r number
---@field g number
---@field b number
---@field a number
---@operator add(color): color
---@operator sub(color): color
---@operator mul(color|number): color
local Color = {}

---Makes a colour from red, green, blue and alpha; from a grey and alpha; or as a copy of another. Alpha is 255 if left
---out. A string is hex as in CSS: `"#rgb"`, `"#rgba"`, `"#rrggbb"` or `"#rrggbbaa"`. A number after it replaces its alpha.
---
---```lua
---assert(color("#f80") == color(255, 136, 0))
---assert(color(128) == color(128, 128, 128, 255))
---assert(color(255, 0, 0):mix(color(0, 0, 255), 1) == color(255, 0, 0))
---```
---@param r? number|color|string
---@param g? number
---@param b? number
---@param a? number
---@return color
function color(r, g, b, a) end

---A colour between two: this one at `weight` 1, and `other` at 0.
---@param other color
---@param weight number
---@return color
function Color:mix(other, weight) end

---This colour laid over `other`, by its own alpha.
---@param other color
---@return color
function Color:blend(other) end

---The components.
---@return number r, number g, number b, number a
function Color:unpack() end

---A 4×4 matrix, indexed from 1 to 16 in column-major order. `a * b` applies `a` and then `b`, and `m * vec2(x, y)`
---transforms a point. Its methods return new matrices.
---@class matrix
---@field [integer] number
---@operator add(matrix): matrix
---@operator sub(matrix): matrix
---@operator mul(matrix|number): matrix
---@operator mul(vec2): vec2
---@operator mul(vec3): vec3
---@operator mul(vec4): vec4
---@operator div(number): matrix
---@operator unm: matrix
local Matrix = {}

---Makes the identity, or a matrix from 16 numbers.
---
---```lua
---local m = matrix():translate(10, 0):scale(2)
---assert(m * vec2(1, 1) == vec2(12, 2))
---```
---@param ... number
---@return matrix
function matrix(...) end

---This matrix, after a move.
---@param x number
---@param y number
---@param z? number
---@return matrix
function Matrix:translate(x, y, z) end

---This matrix, after an anticlockwise turn about an axis, which is z if left out.
---@param degrees number
---@param x? number
---@param y? number
---@param z? number
---@return matrix
function Matrix:rotate(degrees, x, y, z) end

---This matrix, after a scaling. One number scales every axis.
---@param x number
---@param y? number
---@param z? number
---@return matrix
function Matrix:scale(x, y, z) end

---The matrix that undoes this one. A singular matrix gives infinities or NaN.
---@return matrix
function Matrix:inverse() end

---The matrix with rows and columns exchanged.
---@return matrix
function Matrix:transpose() end

---The determinant.
---@return number
function Matrix:determinant() end

---The value that is `amount` of the way from one number, vector or colour to another. Only a colour stops at the ends.
---
---```lua
---assert(lerp(10, 20, 0.25) == 12.5)
---assert(lerp(vec2(0, 0), vec2(8, 4), 0.5) == vec2(4, 2))
---```
---@generic T
---@param from T
---@param to T
---@param amount number 0 gives `from`, and 1 gives `to`
---@return T
function lerp(from, to, amount) end
-- @yields

---The nearest number to `value` from `low` to `high`. If `low` is the greater, it is `low`.
---@param value number
---@param low number
---@param high number
---@return number
function clamp(value, low, high) end
-- @yields
