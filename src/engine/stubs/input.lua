---@meta
-- # Input

---The keyboard, mouse and gamepads, as they are on this frame. A name is one of these, or an action from `input.bind`:
---
---| Kind | Names |
---| --- | --- |
---| Keys, by position on a US keyboard | `a` to `z`, `0` to `9`, `left`, `right`, `up`, `down`, `space`, `return` (or `enter`) |
---| | `escape` (or `esc`), `tab`, `backspace`, `insert`, `delete`, `home`, `end`, `pageup`, `pagedown` |
---| | `capslock`, `pause`, `menu` |
---| | `minus`, `equals`, `leftbracket`, `rightbracket`, `backslash`, `semicolon`, `quote`, `backquote` |
---| | `comma`, `period`, `slash`, `f1` to `f12` (the developer keys take some while a game is not shipped) |
---| Modifiers | `shift`, `ctrl`, `alt`, `super`; or one side: `lshift`, `rctrl` and so on |
---| Keypad | `kp0` to `kp9`, `kpplus`, `kpminus`, `kpmultiply`, `kpdivide`, `kpperiod`, `kpenter` |
---| Mouse | `mouse1` (left), `mouse2` (right), `mouse3` (middle), `mouse4`, `mouse5` |
---| Gamepad | `pad_a`, `pad_b`, `pad_x`, `pad_y`, `pad_up`, `pad_down`, `pad_left`, `pad_right`, `pad_start`, `pad_back` |
---| | `pad_lb`, `pad_rb`, `pad_lt`, `pad_rt`, `pad_ls`, `pad_rs`, `pad_guide` |
---| Sticks, as buttons | `stick_left`, `stick_right`, `stick_up`, `stick_down`, and the same after `rstick_` |
---
---Where a function takes `gamepad`, a number from 1 to 8 picks one gamepad, and leaving it out means any.
---
---```lua
---input.bind("west", "left", "a", "stick_left")
---input.bind("east", "right", "d", "stick_right")
---local x = 0
---function draw()
---  x = x + input.axis("west", "east") * 200 * DeltaTime
---end
---```
---@class input
input = {}
-- @added

---Whether it is held.
---@param name string
---@param gamepad? integer
---@return boolean
function input.down(name, gamepad) end

---Whether it went down since the last frame, even if it has come up again.
---@param name string
---@param gamepad? integer
---@return boolean
function input.pressed(name, gamepad) end

---Whether it came up since the last frame.
---@param name string
---@param gamepad? integer
---@return boolean
function input.released(name, gamepad) end

---True when it is pressed, and then again and again while it is held.
---@param name string
---@param gamepad? integer
---@return boolean
function input.repeated(name, gamepad) end

---Sets the pace of `input.repeated`, which starts at 0.25 and 0.1.
---@param delay number seconds before the first repeat
---@param interval number seconds between repeats
function input.keyRepeat(delay, interval) end

---How far it is pushed, from 0 to 1. A key or button gives 0 or 1.
---@param name string
---@param gamepad? integer
---@return number
function input.value(name, gamepad) end

---The value of `positive` minus that of `negative`.
---@param negative string
---@param positive string
---@param gamepad? integer
---@return number
function input.axis(negative, positive, gamepad) end

---The name of something that was pressed on this frame, for "press any key".
---@return string?
function input.anyPressed() end

---Makes `action` stand for any of some buttons, in place of what it stood for before. These are its defaults, which a
---player's choice overrides.
---@param action string
---@param ... string
function input.bind(action, ...) end

---The buttons that an action stands for now, in the order that they were given.
---@param action string
---@return string[]
function input.bindings(action) end

---Gives an action the player's choice of buttons, in place of those from `input.bind`.
---@param action string
---@param buttons? string|string[] An empty list leaves it with none, and nil brings back its defaults.
function input.rebind(action, buttons) end

---Sets or gets all that `input.rebind` has changed, as a table that can be saved. An empty one brings back every default.
---What cannot be read in it is passed over, and a choice for an action that is not bound yet waits until it is.
---
---```lua
---input.overrides(readLocalData("keys"))
---saveLocalData("keys", input.overrides())
---```
---@param overrides? table<string, string[]>
---@return table<string, string[]>
function input.overrides(overrides) end

---Calls `catcher` once, with the next key, mouse button, gamepad button or stick direction that is pressed. That press does
---nothing else: to `input.pressed` and its kin the button stays up. With no function, it stops waiting.
---
---```lua
---input.bind("jump", "space")
---input.catch(function(button)
---  if button ~= "escape" then input.rebind("jump", button) end
---end)
---```
---@param catcher? fun(button: string, gamepad?: integer)
function input.catch(catcher) end

---The mouse's position in the game's coordinates. It is the centre until the mouse first moves.
---@return number x, number y
function input.mouse() end

---The notches that the wheel turned since the last frame, to the right and up.
---@return number x, number y
function input.wheel() end

---The characters typed since the last frame, in the player's own layout.
---@return string
function input.text() end

---A stick's position, from -1 to 1 with y up.
---@param side? "left"|"right"
---@param gamepad? integer
---@return number x, number y
function input.stick(side, gamepad) end

---Sets and gets the radius within which a stick counts as centred. It starts at 0.2.
---@param radius? number
---@return number
function input.deadZone(radius) end

---The numbers of the gamepads that are plugged in.
---@return integer[]
function input.gamepads() end

---Whether the window has the focus. Losing it releases everything.
---@return boolean
function input.focused() end

---The fingers that are down, the oldest first. The left mouse button counts as one.
---@return Touch[]
function input.touches() end

---A finger, or the left mouse button. A finger that comes down alone also works the mouse and `mouse1`.
---@class Touch
---@field id integer the same from the press to the release
---@field state integer `BEGAN`, `MOVING`, `ENDED` or `CANCELLED`
---@field tapCount integer
---@field x number
---@field y number
---@field prevX number
---@field prevY number
---@field deltaX number
---@field deltaY number
---@field pos vec2
---@field prevPos vec2
---@field delta vec2
---@field precisePos vec2
---@field precisePrevPos vec2
---@field timestamp number
---@field type integer always `DIRECT`
---@field radius number always 20, about a fingertip
---@field radiusTolerance number always 5
---@field force number always 0
---@field maxForce number always 0
---@field altitude number always upright
---@field azimuth number always 0
---@field azimuthVec vec2

---Define this to hear of each press, drag and release of a finger or the left mouse button, before the frame's `draw`.
---@type fun(touch: Touch)?
touched = nil

---The latest touch. It is one object, updated in place.
---@type Touch
CurrentTouch = nil

---A touch's states.
BEGAN = 0
MOVING = 1
CHANGED = 1
ENDED = 2
CANCELLED = 3
STATIONARY = 4

---A touch's types.
DIRECT = 0
INDIRECT = 1
STYLUS = 2
POINTER = 3

---Define this to get each character typed, `RETURN` or `BACKSPACE`. A Codea project calls `showKeyboard` first.
---@type fun(key: string)?
keyboard = nil

---What `keyboard` gets for the two editing keys.
RETURN = "\n"
BACKSPACE = ""

---Starts sending keys to `keyboard`, and empties the buffer. In a phone's browser it brings up the keyboard.
function showKeyboard() end

---Stops sending keys to `keyboard`.
function hideKeyboard() end

---Whether keys are being sent to `keyboard`.
---@return boolean
function isKeyboardShowing() end

---What has been typed since `showKeyboard`.
---@return string
function keyboardBuffer() end
