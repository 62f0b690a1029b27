---@meta
-- # Coroutines and older Lua

---Runs a function as a coroutine: at once until it first waits or yields, and then on each frame before `draw`. An error
---in it is the game's. `coroutine.close` stops it.
---
---```lua
---local door = { open = false }
---startCoroutine(function()
---  door.open = true
---  wait(1.5)
---  door.open = false
---end)
---assert(door.open)
---```
---@param body function
---@param ... any its arguments
---@return thread
function startCoroutine(body, ...) end
-- @yields

---In a coroutine, yields until so many seconds of game time have passed, or with no argument until the next frame. Given a
---function, it yields until that gives something other than nil or false, and gives that. It works in a coroutine that the
---game resumes itself too.
---@param length? number|fun(): any
---@return any
function wait(length) end
-- @yields

---Lua 5.1's name for `table.unpack`. [Lua and its libraries](lua.md) lists the older names in `math`, `string` and `table`.
---@param list table
---@param first? integer
---@param last? integer
---@return any ...
function unpack(list, first, last) end
-- @yields

---Lua 5.1's name for `load`.
---@param source string
---@param name? string
---@return function? chunk
---@return string? problem
function loadstring(source, name) end
-- @yields

---As in Lua 5.1, gives a function a table of its own for its globals.
---@param target function|integer a function, or a level of the stack: 1 is the caller
---@param environment table
---@return function
function setfenv(target, environment) end
-- @yields

---As in Lua 5.1, the table that a function has for its globals.
---@param target? function|integer
---@return table
function getfenv(target) end
-- @yields

---LuaJIT's library, which is also `require "bit"`. Its numbers are signed and have 32 bits.
---@class bit
---@field band fun(...: number): integer
---@field bor fun(...: number): integer
---@field bxor fun(...: number): integer
---@field bnot fun(value: number): integer
---@field lshift fun(value: number, count: number): integer
---@field rshift fun(value: number, count: number): integer fills with zeros
---@field arshift fun(value: number, count: number): integer keeps the sign
---@field rol fun(value: number, count: number): integer rotates left
---@field ror fun(value: number, count: number): integer rotates right
---@field bswap fun(value: number): integer reverses the bytes
---@field tobit fun(value: number): integer
---@field tohex fun(value: number, digits?: integer): string in capitals if `digits` is negative
bit = {}
-- @yields

-- What is nil on purpose.
-- os.exit @absent call viewer.close(), which ends the game after this frame and writes its saves
-- os.execute @absent a game cannot start processes
-- io.popen @absent a game cannot start processes
-- package.loadlib @absent a game cannot load native code
-- debug.getregistry @absent the registry is the engine's
-- debug.debug @absent use the console, with F2 or sconce repl
-- love @absent for a library that calls LÖVE, first write love = require "love"
