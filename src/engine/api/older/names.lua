-- The names of Lua 5.1. Lua is built with those that `math` has lost, such as `atan2` and `pow`.

local getinfo, getupvalue, upvaluejoin = debug.getinfo, debug.getupvalue, debug.upvaluejoin

unpack, loadstring = table.unpack, load

_G.math.mod = math.fmod
_G.string.gfind = string.gmatch
_G.package.loaders = package.searchers

---@param list table
---@return integer
function _G.table.getn(list)
  return #list
end

---@param list table
---@return number
function _G.table.maxn(list)
  local greatest = 0
  for key in pairs(list) do
    if type(key) == "number" and key > greatest then
      greatest = key
    end
  end
  return greatest
end

---@param iterate function
---@return fun(list: table, visit: function): any
local function visitor(iterate)
  return function(list, visit)
    for key, value in iterate(list) do
      local result = visit(key, value)
      if result ~= nil then
        return result
      end
    end
  end
end
_G.table.foreach, _G.table.foreachi = visitor(pairs), visitor(ipairs)

---The environments that were given to functions which use no global, and so have nowhere to keep one.
---@type table<function, table>
local unused = setmetatable({}, { __mode = "k" })

---@param name string the function that is asking
---@param target any a function, or a level of the stack as that function's caller counts them
---@return function target
---@return integer? position of its `_ENV` among its upvalues
---@return table? environment
local function environmentOf(name, target)
  if type(target) ~= "function" then
    local level = math.tointeger(target)
    local frame = level and level > 0 and getinfo(level + 2, "f")
    if not frame then
      error(("bad argument #1 to '%s' (invalid level)"):format(name), 3)
    end
    target = frame.func
  end
  for position = 1, 255 do
    local upvalue, value = getupvalue(target, position)
    if upvalue == "_ENV" then
      return target, position, value
    elseif not upvalue then
      break
    end
  end
  return target, nil, unused[target]
end

---@param target? function|integer
---@return table
function getfenv(target)
  return target ~= 0 and select(3, environmentOf("getfenv", target or 1)) or _G
end

---@param target function|integer
---@param environment table
---@return function
function setfenv(target, environment)
  if type(environment) ~= "table" then
    error("bad argument #2 to 'setfenv' (table expected, got " .. type(environment) .. ")", 2)
  end
  local body, position = environmentOf("setfenv", target)
  if position then
    -- A variable of its own, since the other functions of its file share the one that it has.
    upvaluejoin(body, position, load("", "=setfenv", "t", environment) --[[@as function]], 1)
  else
    unused[body] = environment
  end
  return body
end
