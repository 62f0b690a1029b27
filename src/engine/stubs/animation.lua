---@meta
-- # Animation and particles

---@alias AnimationLoop "loop"|"once"|"pingpong"

---A named run of an animation's frames. What it leaves out comes from the animation.
---@class AnimationTag
---@field from integer
---@field to integer Less than `from` plays backwards.
---@field fps? number
---@field loop? AnimationLoop

---@class AnimationOptions
---@field fps? number 10 unless given, or for a file each frame's own duration.
---@field loop? AnimationLoop "loop" unless given.
---@field done? fun(animation: Animation) Called when "once" ends, and each time that the others come round.
---@field tags? table<string, AnimationTag> Runs of frames for `play`.
---@field layer? string For `animation.load`: only this one of Aseprite's layers or groups, even if it is hidden.

---Makes an animation of a list of things that `sprite` can draw, or of all the cells of a sheet.
---
---```lua
---local sheet = spritesheet(image(96, 16), 16, 16)
---local hero = animation(sheet, { fps = 12, tags = { idle = { from = 1, to = 2 }, run = { from = 3, to = 6 } } })
---hero:play("run")
---hero:update()
---hero:draw(100, 100)
---```
---@class animation
---@overload fun(frames: any[]|spritesheet, options?: AnimationOptions): Animation
animation = {}
-- @added

---Reads an Aseprite file, the JSON that Aseprite exports with a sprite sheet, or an animated GIF, WebP or PNG, with its
---durations, tags and slices. It plays every frame until `play` picks a tag, and follows later saves of the file.
---@param file asset|string
---@param options? AnimationOptions
---@return Animation
function animation.load(file, options) end
-- @file needed

---@class Animation
---@field finished boolean Whether it has played to its end and stopped on its last frame.
---@field index integer The frame now showing, from 1.
---@field tag string? The tag now playing.
---@field speed number Multiplies time: 0 pauses. May be set.
---@field done? fun(animation: Animation) May be set.
local Animation = {}

---Lets time pass.
---@param dt? number `DeltaTime` unless given.
function Animation:update(dt) end

---The frame now showing, for `sprite`.
---@return any
function Animation:frame() end

---Draws the frame as `sprite` would, with a trimmed frame in its proper place. A negative `w` or `h` flips it.
---@param x number
---@param y number
---@param w? number
---@param h? number
function Animation:draw(x, y, w, h) end

---Starts a tag, unless it is the one playing already, so this may be called on every frame.
---@param tag? string Nil plays every frame.
function Animation:play(tag) end

---Goes back to the first frame.
function Animation:restart() end

---A box that was marked with Aseprite's slice tool, in points from the frame's bottom left.
---@class Slice
---@field x integer
---@field y integer
---@field width integer
---@field height integer
---@field pivot vec2? From the slice's own bottom left.
---@field border NineSliceOptions? What lies around its nine-slice centre, for `nineSlice`.
---@field data string? The text of its user data.
---@field sprite region? That part of the frame, unless all of it is outside.

---A slice as it is in the frame now showing, or nil if it is not in that frame.
---@param name string
---@return Slice?
function Animation:slice(name) end

---The names of the file's slices, sorted.
---@return string[]
function Animation:slices() end

---@alias EmitterRange number|number[] One value, or `{ least, most }` to pick between for each particle.

---@class EmitterOptions
---@field seed? integer The same seed gives the same particles. 1 unless given; `math.random` is never used.
---@field x? number Where new particles start.
---@field y? number
---@field area? number[] `{ w, h }`: particles start anywhere in this box around (x, y).
---@field rate? number New particles a second. 0 unless given.
---@field life? EmitterRange In seconds. 1 unless given.
---@field speed? EmitterRange In points a second. 50 to 100 unless given.
---@field angle? EmitterRange In degrees anticlockwise from the right. All round unless given.
---@field spin? EmitterRange In degrees a second.
---@field gravity? vec2 In points a second, each second.
---@field drag? number How fast speed dies away: at 1, it falls to 37% in a second.
---@field size? number|number[] One width, or several to pass through in a particle's life. 4 unless given.
---@field color? color|color[] One colour, or several to pass through. White unless given.
---@field sprite? any What to draw, tinted by the colour.
---@field shape? "circle"|"square" What to draw without a sprite. "circle" unless given.
---@field max? integer The most particles alive at once. 1,000 unless given, and at most 100,000.

---Makes a particle emitter. Every option but `seed` is also a field that may be changed later.
---
---```lua
---local sparks = emitter {
---  life = { 0.2, 0.5 },
---  gravity = vec2(0, -300),
---  size = { 6, 0 },
---  color = { color(255, 220, 90), color(255, 60, 0, 0) },
---}
---sparks:burst(30, 200, 200)
---sparks:update()
---sparks:draw()
---```
---@param options? EmitterOptions
---@return Emitter
function emitter(options) end
-- @added

---@class Emitter: EmitterOptions
---@field count integer The particles now alive.
local Emitter = {}

---Makes `n` particles at once, at a point or else at the emitter.
---@param n integer
---@param x? number
---@param y? number
function Emitter:burst(n, x, y) end

---Moves and ages the particles, and makes new ones at the emitter's `rate`.
---@param dt? number `DeltaTime` unless given.
function Emitter:update(dt) end

---Draws the particles under the current matrix and blend mode, oldest first.
function Emitter:draw() end

---Removes every particle.
function Emitter:clear() end
