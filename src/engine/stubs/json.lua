---@meta
-- # JSON

---Reads and writes JSON, with the interface of dkjson.
---@class json
json = {}

---Encodes as `null`. Pass it to `json.decode` to keep nulls, which otherwise become nil.
---@type table
json.null = {}

---@class JsonOptions
---@field indent? boolean Spread objects over indented lines.
---@field level? integer The indentation to start from.
---@field keyorder? any[] Keys that come first, in this order. The rest are sorted.
---@field exception? fun(reason: string, value: any, options: table, message: string): any Gives JSON where there is none.

---The JSON for a value. A table is an array if its keys are mostly 1, 2, 3, ...; NaN and infinities are `null`.
---A metatable may give `__tojson`, `__jsonorder` or, for an empty table, `__jsontype = "object"`.
---
---```lua
---print(json.encode({ name = "Wren", bag = { "torch", "rope" } }, { keyorder = { "name" } }))
---```
---@param value any
---@param options? JsonOptions
---@return string
function json.encode(value, options) end

---Reads one value, and returns it with the position after it. For bad JSON, returns nil, the position and a message.
---
---```lua
---local hero, _, problem = json.decode('{ "level": 3 }')
---print(hero and hero.level or problem)
---```
---@param text string
---@param position? integer Where to start. 1 unless given.
---@param null? any What `null` becomes.
---@param objectMetatable? table
---@param arrayMetatable? table
---@return any value
---@return integer position
---@return string? message
function json.decode(text, position, null, objectMetatable, arrayMetatable) end

---A string as a JSON literal.
---@param text string
---@return string
function json.quotestring(text) end

---An `exception` for `json.encode` that writes the error's message in place of the value.
---@param reason string
---@param value any
---@param options table
---@param message string
---@return string
function json.encodeexception(reason, value, options, message) end
