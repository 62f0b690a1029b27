-- The few list operations that Lua lacks.

local lists = {}

---@generic T
---@param list T[]
---@param keep fun(item: T): any
---@return T[]
function lists.filter(list, keep)
  local kept = {}
  for _, item in ipairs(list) do
    if keep(item) then
      kept[#kept + 1] = item
    end
  end
  return kept
end

---@generic T
---@param list T[]
---@param wanted T
---@return boolean
function lists.has(list, wanted)
  for _, item in ipairs(list) do
    if item == wanted then
      return true
    end
  end
  return false
end

---The first item with a given value in a given field.
---@generic T
---@param list T[]
---@param field string
---@param value any
---@return T?
function lists.find(list, field, value)
  for _, item in ipairs(list) do
    if item[field] == value then
      return item
    end
  end
end

---The item with the highest score; of equals, the first.
---@generic T
---@param list T[]
---@param scoreOf fun(item: T): number
---@return T?
function lists.best(list, scoreOf)
  local best, bestScore = nil, -math.huge
  for _, item in ipairs(list) do
    local score = scoreOf(item)
    if score > bestScore then
      best, bestScore = item, score
    end
  end
  return best
end

---@generic T
---@param list T[]
---@param unwanted T
function lists.remove(list, unwanted)
  for index, item in ipairs(list) do
    if item == unwanted then
      table.remove(list, index)
      return
    end
  end
end

return lists
