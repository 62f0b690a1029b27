-- Lets a reload reach the options that a camera, an animation or an emitter has copied.
--
-- Each keeps the table that it was given, so the reloader finds that and patches it. Whatever differs after a reload from
-- just before it was edited, and is passed on. What the game does to the table at other times has no effect.

---An animation's `tags` are this deep.
local DEPTH = 3

---@alias ApplyOption fun(object: table, name: string, value: any)

-- Lists, since to use an object as a key would give it a number, and so change the order of the game's own `pairs`.
---@type table[]
local objects = setmetatable({}, { __mode = "v" })
---@type ApplyOption[]
local appliers = {}
local count, pruneAt = 0, 64

---What each table of options held as the reload began.
---@type table<table, table>
local before = {}

local live = {}

local function prune()
  local kept = 0
  for index = 1, count do
    local object, apply = objects[index], appliers[index]
    objects[index], appliers[index] = nil, nil
    if object then
      kept = kept + 1
      objects[kept], appliers[kept] = object, apply
    end
  end
  count, pruneAt = kept, 2 * kept + 64
end

---@param value any
---@param depth integer
---@return any
local function copy(value, depth)
  if type(value) ~= "table" or depth == 0 then
    return value
  end
  local result = {}
  for key, field in next, value do
    result[key] = copy(field, depth - 1)
  end
  return result
end

---@param old any
---@param new any
---@param depth integer
---@return boolean
local function differs(old, new, depth)
  if type(old) ~= "table" or type(new) ~= "table" or depth == 0 then
    return old ~= new
  end
  for _, side in ipairs { old, new } do
    for key in next, side do
      if differs(rawget(old, key), rawget(new, key), depth - 1) then
        return true
      end
    end
  end
  return false
end

---@param object table
---@param given? table
---@param apply ApplyOption
function live.follow(object, given, apply)
  if given then
    if count >= pruneAt then
      prune()
    end
    count = count + 1
    object._options, objects[count], appliers[count] = given, object, apply
  end
end

function live.beforeReload()
  before = {}
  for index = 1, count do
    local given = objects[index] and objects[index]._options
    if given then
      before[given] = before[given] or copy(given, DEPTH)
    end
  end
end

function live.afterReload()
  local was = before
  before = {}
  for index = 1, count do
    local object = objects[index]
    local new = object and object._options
    local old = was[new]
    for _, side in ipairs(old and { old, new } or {}) do
      for name in next, side do
        if (side == new or rawget(new, name) == nil) and differs(old[name], rawget(new, name), DEPTH - 1) then
          appliers[index](object, name, rawget(new, name))
        end
      end
    end
  end
end

return live
