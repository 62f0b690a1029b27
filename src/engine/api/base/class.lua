-- Codea's classes. A class starts as a copy of its base, and is its instances' metatable.

---@param object table
---@param wanted table
---@return boolean
local function isA(object, wanted)
  local current = getmetatable(object)
  while type(current) == "table" do
    if current == wanted then
      return true
    end
    current = rawget(current, "_base")
  end
  return false
end

---@param self table the class
---@return table
local function construct(self, ...)
  local object = setmetatable({}, self)
  local base = rawget(self, "_base")
  local init = self.init or base and base.init
  if init then
    init(object, ...)
  end
  return object
end

---@param base? table
---@return table
function class(base)
  local new = {}
  if type(base) == "table" then
    for key, value in next, base do
      new[key] = value
    end
    new._base = base
  end
  new.__index = new
  new.is_a = isA
  return setmetatable(new, { __call = construct })
end
