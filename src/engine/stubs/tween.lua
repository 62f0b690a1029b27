---@meta
-- # Tweens

---The handle of a tween.
---@class Tween

---@alias Easing fun(time: number, start: number, change: number, duration: number): number

---@class TweenOptions
---@field easing? Easing|string
---@field loop? any One of `tween.loop`, or its name.

---@alias TweenStyle Easing|string|TweenOptions

---`tween(seconds, subject, target [, options, callback, ...])` moves the fields of `subject` to their values in
---`target`, then calls `callback(...)`. The values are numbers, vectors, colours or tables of those. `options` is an
---easing, its name, or `TweenOptions`. Tweens advance, and finish, in the order in which they were started.
---
---```lua
---local door = { y = 0, tint = color(255) }
---tween(0.5, door, { y = 64, tint = color(255, 0, 0) }, "quadOut", function()
---  print("open")
---end)
---```
---@class tween
---@overload fun(seconds: number, subject: any, target: any, options?: TweenStyle, callback?: function, ...: any): Tween
tween = {}

---`linear`, and `quad`, `cubic`, `quart`, `quint`, `sine`, `expo`, `circ`, `elastic`, `back` and `bounce`, each
---followed by `In`, `Out`, `InOut` or `OutIn`.
---@type table<string, Easing>
tween.easing = {}

---`once`, `forever` and `pingpong`. The last two never finish.
---@type table<string, any>
tween.loop = {}

---Calls `callback(...)` after a time.
---@param seconds number
---@param callback? function
---@param ... any
---@return Tween
function tween.delay(seconds, callback, ...) end

---Moves `subject` along a smooth curve through `points`, each of which is like a `target`.
---
---```lua
---local bat = { x = 0, y = 0 }
---tween.path(2, bat, { { x = 0, y = 0 }, { x = 50, y = 80 }, { x = 100, y = 0 } }, { loop = "pingpong" })
---```
---@param seconds number
---@param subject any
---@param points table[]
---@param options? TweenStyle
---@param callback? function
---@param ... any
---@return Tween
function tween.path(seconds, subject, points, options, callback, ...) end

---Plays tweens one after another, each from where those before it left off. Stopping the first stops them all.
---
---```lua
---local coin = { y = 0 }
---tween.sequence(tween(0.2, coin, { y = 20 }), tween.delay(0.1), tween(0.2, coin, { y = 0 }))
---```
---@param ... Tween
---@return Tween first
function tween.sequence(...) end

---The same as calling `tween`.
---@param seconds number
---@param subject any
---@param target table
---@param options? TweenStyle
---@param callback? function
---@param ... any
---@return Tween
function tween.start(seconds, subject, target, options, callback, ...) end

---Stops a tween where it is, without its callback.
---@param handle Tween
function tween.stop(handle) end

---Stops every tween.
function tween.stopAll() end

---Stops a tween and puts its subject back as it was.
---@param handle Tween
function tween.reset(handle) end

---Resets every tween that is playing.
function tween.resetAll() end

---Carries on with a stopped tween, or plays a finished or reset one again.
---@param handle Tween
function tween.play(handle) end

---Pauses the tweens that are playing now. Later ones, such as a pause menu's, play as usual.
function tween.pauseAll() end

---Resumes what `tween.pauseAll` paused.
function tween.resumeAll() end

---Whether a tween has run for its whole time.
---@param handle Tween
---@return boolean
function tween.hasExpired(handle) end

---How many tweens are playing or paused.
---@return integer
function tween.count() end

---Advances every tween. The engine calls this before each `draw`; a game may wrap or replace it.
---@param seconds number
function tween.update(seconds) end
