---@meta
-- # The game

---Define this to run once, after the top-level code of the game's files and before the first frame.
---@type fun()?
setup = nil

---Define this to run on every frame. Like every callback, it is looked up by name each time.
---@type fun()?
draw = nil

---Define this to run after a reload has been applied.
---@type fun()?
reloaded = nil

---Define this to hear that the window has gained or lost the focus.
---@type fun(focused: boolean)?
focusChanged = nil

---Define this to hear that `WIDTH` and `HEIGHT` have changed, in a game that has `fill_window` in `game.toml`.
---@type fun(width: integer, height: integer)?
sizeChanged = nil

---Define this to run when the game is about to end, as when its window is closed.
---@type fun()?
willClose = nil

---The width of the picture in points, from `size` in `game.toml`. It follows the window only with `fill_window`.
---@type integer
WIDTH = 1024

---The height of the picture in points.
---@type integer
HEIGHT = 768

---Always 1. The picture is drawn at the screen's own resolution, but a game cannot tell.
---@type integer
ContentScaleFactor = 1

---The seconds that one frame stands for. It is always `1 / fps`.
---@type number
DeltaTime = 1 / 60

---The seconds of game time so far: 0 in `setup`, and `DeltaTime` more on each frame.
---@type number
ElapsedTime = 0

---Makes a class. Calling it makes an instance and runs its `init`. A subclass starts as a copy of `base`, which it
---keeps as `_base`; it calls the base's `init` itself if it wants to. `object:is_a(Class)` tests an instance.
---
---```lua
---local Monster = class()
---function Monster:init(name)
---  self.name = name
---end
---local Mimic = class(Monster)
---assert(Mimic("Chest"):is_a(Monster))
---```
---@param base? table
---@return any
function class(base) end

---A sequence of random numbers that nothing else draws from.
---@class RandomStream
local RandomStream = {}

---Makes a stream from a seed, or resumes one from its `state()`. With neither, the seed comes from `math.random`.
---
---```lua
---local dice = randomStream(7)
---local saved = dice:state()
---assert(dice:random(6) == randomStream(saved):random(6))
---```
---@param seed? number|string
---@return RandomStream
function randomStream(seed) end

---As `math.random`: a fraction from 0 up to 1, an integer from 1 to `m`, or an integer from `m` to `n`.
---@param m integer
---@param n? integer
---@return integer
---@overload fun(self: RandomStream): number
function RandomStream:random(m, n) end

---Text that can be saved, and from which `randomStream` resumes this stream.
---@return string
function RandomStream:state() end

---Names a file or folder of the game. After a dot comes a name without its extension, with `_` for a space:
---`asset.art.hero`. In brackets, or after `..`, comes a name or path as it is: `asset .. "maps/cave.tmx"`. Letter case
---counts on every system. A key may name something that does not exist; opening it then reports the nearest name.
---@class asset
---@field path string a path that `io.open` accepts
---@field name string the file's name
---@field ext string its extension, in lower case
---@field type "folder"|"sprites"|"sounds"|"music"|"text"
---@field all asset[] a folder's entries in order of name, which `all["hero.png"]` also finds; `#folder` counts them
---@field [string] asset
---@operator concat(string): asset
---@operator len: integer

---The source folder. `asset.documents` is a folder among the game's saves, and `asset.builtin` holds Codea's packs.
---
---```lua
---local map = asset .. "maps/cave.tmx"
---assert(map.name == "cave.tmx" and map.ext == "tmx")
---```
---@type asset
asset = nil

---The window that the game is in.
---@class viewer
---@field fullscreen boolean set it to enter or leave fullscreen
---@field cursorVisible boolean set it to show or hide the mouse's cursor
---@field mode integer Codea's; `FULLSCREEN` and `FULLSCREEN_NO_BUTTONS` hide the parameter panel
---@field safeArea table Codea's; every inset is 0
---@field preferredFPS integer Codea's; the rate is `fps` in `game.toml`, whatever is stored here
---@field framerate integer the same as `preferredFPS`
---@field retainedBacking boolean Codea's; the picture is always kept from one frame to the next
---@field isPresenting boolean Codea's; always false
viewer = {}

---Ends the game after this frame.
function viewer.close() end

---Starts the game again after this frame. Its saves stay.
function viewer.restart() end

---Asks for a window of this size, in the desktop's points. A browser ignores it.
---@param width integer
---@param height integer
function viewer.resize(width, height) end

---Codea shows this in a dialog. Here it is a warning on the terminal and in the console.
---@param message any
---@param title? any
function viewer.alert(message, title) end
