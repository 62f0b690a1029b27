---@meta
-- # Meshes

---A list of triangles, three vertices to each, with up to 3,000,000 vertices. Its lists are copied when they are
---read and when they are set. A mesh with no colours is drawn in the fill colour.
---@class mesh
---@field vertices (vec2|vec3)[] They are read back as `vec3`.
---@field colors color[] One for each vertex, or none.
---@field texCoords vec2[] One for each vertex, or none. (0, 0) is the texture's bottom left, and (1, 1) its top right.
---@field normals vec3[] Only a shader uses them.
---@field texture? image|asset|string
---@field textureWidth integer? In points, if there is a texture.
---@field textureHeight integer?
---@field shader? shader It draws the mesh, in place of any that `useShader` has set.
---@field size integer The number of vertices.
---@field valid boolean Whether the lists' lengths agree. A mesh that is not valid draws nothing.
local Mesh = {}

---Makes an empty mesh.
---
---```lua
---local m = mesh()
---m.vertices = { vec2(0, 0), vec2(100, 0), vec2(50, 80) }
---m.colors = { color(255, 0, 0), color(0, 255, 0), color(0, 0, 255) }
---m:draw()
---```
---@return mesh
function mesh() end

---Draws the triangles under the current matrix. Their edges are not antialiased, so that neighbours meet exactly.
---@param copies? integer With a shader, how many times. Each copy takes one element of an `instanced` buffer.
function Mesh:draw(copies) end

---Removes every vertex.
function Mesh:clear() end

---Sets the number of vertices.
---@param size integer
function Mesh:resize(size) end

---Gives every vertex so far one colour.
---@param r number|color
---@param g? number
---@param b? number
---@param a? number
function Mesh:setColors(r, g, b, a) end

---Adds a white rectangle of six vertices. If the mesh has a texture, the rectangle shows all of it.
---@param x number The centre.
---@param y number
---@param width number
---@param height number
---@param radians? number
---@return integer index
function Mesh:addRect(x, y, width, height, radians) end

---Moves a rectangle. Like the next two, it does nothing if there is no such rectangle.
---@param index integer
---@param x number
---@param y number
---@param width number
---@param height number
---@param radians? number
function Mesh:setRect(index, x, y, width, height, radians) end

---Chooses the part of the texture that a rectangle shows, in fractions of its size from the bottom left.
---@param index integer
---@param s number
---@param t number
---@param width number
---@param height number
function Mesh:setRectTex(index, s, t, width, height) end

---@param index integer
---@param r number|color
---@param g? number
---@param b? number
---@param a? number
function Mesh:setRectColor(index, r, g, b, a) end

---Sets a vertex's position or, given only the index, gives it.
---@param index integer
---@param x number|vec2|vec3
---@param y? number
---@param z? number
---@overload fun(self: mesh, index: integer): vec3
function Mesh:vertex(index, x, y, z) end

---Sets or gives a vertex's colour.
---@param index integer
---@param r number|color
---@param g? number
---@param b? number
---@param a? number
---@overload fun(self: mesh, index: integer): color
function Mesh:color(index, r, g, b, a) end

---Sets or gives a vertex's place in the texture.
---@param index integer
---@param s number|vec2
---@param t? number
---@overload fun(self: mesh, index: integer): vec2
function Mesh:texCoord(index, s, t) end

---Sets or gives a vertex's normal.
---@param index integer
---@param x number|vec3
---@param y? number
---@param z? number
---@overload fun(self: mesh, index: integer): vec3
function Mesh:normal(index, x, y, z) end

---One of the mesh's lists, to read and change in place. An attribute of the mesh's shader gets one of its own.
---@param name "position"|"color"|"texCoord"|"normal"|string
---@return buffer
function Mesh:buffer(name) end

---A list of a mesh's, indexed from 1. Setting an element past the end makes it longer.
---@class buffer
---@field length integer
---@field instanced boolean Whether it has an element for each copy that is drawn, and not for each vertex.
---@field [integer] number|vec2|vec3|vec4|color
local Buffer = {}

---@param length integer
function Buffer:resize(length) end

---Removes every element.
function Buffer:clear() end

---A copy of the elements.
---@return (number|vec2|vec3|vec4|color)[]
function Buffer:get() end

---Replaces the elements.
---@param elements (number|vec2|vec3|vec4|color)[]
function Buffer:set(elements) end

---Cuts a polygon of up to 10,000 corners into triangles, for a mesh's `vertices`.
---@param points vec2[]
---@return vec2[]
function triangulate(points) end
