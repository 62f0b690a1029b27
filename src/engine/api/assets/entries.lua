-- Makes a folder's `all`: a list of its entries, which also finds each by its file's name.

---@type boolean
local isCodea = ...

---@param list asset[]
---@return table
return function(list)
  local byName = {}
  for _, key in ipairs(list) do
    byName[key.name] = key
  end
  -- Codea's has only the names, so there `pairs` gives those.
  local function names()
    local position = 0
    return function()
      position = position + 1
      local key = list[position]
      return key and key.name, key
    end
  end
  return setmetatable(list, { __index = byName, __pairs = isCodea and names or nil })
end
