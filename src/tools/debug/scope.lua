-- The environment of an expression that is evaluated in a stopped call.

---@type table<string, boolean>, table<string, any>, table, function
local isVariable, values, globals, setmetatable = ...

return setmetatable({}, {
  ---@param name string
  __index = function(_, name)
    if isVariable[name] then
      return values[name]
    end
    return globals[name]
  end,
  ---@param name string
  ---@param value any
  __newindex = function(_, name, value)
    (isVariable[name] and values or globals)[name] = value
  end,
})
