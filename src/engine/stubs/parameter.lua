---@meta
-- # Parameters

---Controls for tuning a game while it runs. They appear in a panel over the window (F4 hides it), never in the game's
---own pixels. A shipped game has no panel, and its parameters keep their initial values.
---
---Each value parameter creates a global of its name, in which characters that a Lua name cannot hold become `_`. The
---panel follows the global when the game assigns to it. A callback gets the value once when the parameter is made, and
---again on each change in the panel. Making a parameter a second time replaces the first. Calling `parameter` itself
---is the old spelling of `parameter.number`.
---
---```lua
---parameter.number("Jump Height", 0, 200, 64)
---assert(Jump_Height == 64)
---```
---@class parameter
---@overload fun(name: string, min?: number, max?: number, initial?: number, callback?: fun(value: number))
parameter = {}

---Adds a slider.
---@param name string
---@param min? number 0 by default
---@param max? number 1 by default
---@param initial? number `min` by default
---@param callback? fun(value: number)
function parameter.number(name, min, max, initial, callback) end

---Adds a slider for whole numbers.
---@param name string
---@param min? integer 0 by default
---@param max? integer 10 by default
---@param initial? integer `min` by default
---@param callback? fun(value: integer)
function parameter.integer(name, min, max, initial, callback) end

---Adds a switch.
---@param name string
---@param initial? boolean false by default
---@param callback? fun(value: boolean)
---@overload fun(name: string, callback: fun(value: boolean))
function parameter.boolean(name, initial, callback) end

---Adds a line of text.
---@param name string
---@param initial? string empty by default
---@param callback? fun(value: string)
---@overload fun(name: string, callback: fun(value: string))
function parameter.text(name, initial, callback) end

---Adds a colour, given as a `color` or as its components.
---
---```lua
---parameter.color("Sky", 90, 160, 255)
---background(Sky)
---```
---@param name string
---@param initial? color white by default
---@param callback? fun(value: color)
---@overload fun(name: string, r: number, g: number, b: number, a?: number, callback?: fun(value: color))
function parameter.color(name, initial, callback) end

---Adds a button. It creates no global.
---
---```lua
---parameter.action("Say hello", function(name)
---  print(name .. " was pressed")
---end)
---```
---@param name string
---@param callback? fun(name: string)
function parameter.action(name, callback) end

---Shows the value of a Lua expression. To show something that is not global, give a label and a function.
---It is evaluated only while the panel is open, so it should change nothing.
---
---```lua
---local score = 0
---parameter.watch("ElapsedTime")
---parameter.watch("Score", function()
---  return score
---end)
---```
---@param expression string
---@param read? fun(): any
function parameter.watch(expression, read) end

---Empties the panel. The globals stay.
function parameter.clear() end

---What the game has printed, as the window's console shows it.
output = {}

---Empties the window's console.
function output.clear() end

---The old name of `parameter.integer`.
---@deprecated
---@param name string
---@param min? integer
---@param max? integer
---@param initial? integer
---@param callback? fun(value: integer)
function iparameter(name, min, max, initial, callback) end

---The old name of `parameter.watch`.
---@deprecated
---@param expression string
function watch(expression) end

---The old name of `parameter.clear`.
---@deprecated
function clearParameters() end

---The old name of `output.clear`.
---@deprecated
function clearOutput() end
