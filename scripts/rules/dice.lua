-- Ways to draw from a random stream. The rules never use `math.random`, so that a seed or a save repeats exactly.

local dice = {}

---@param rng RandomStream
---@param range Range
---@return integer
function dice.roll(rng, range)
  return rng:random(range[1], range[2])
end

---@param rng RandomStream
---@param probability number
---@return boolean
function dice.chance(rng, probability)
  return rng:random() < probability
end

---@generic T
---@param rng RandomStream
---@param list T[] Not empty.
---@return T
function dice.pick(rng, list)
  return list[rng:random(#list)]
end

---@generic T
---@param rng RandomStream
---@param list T[]
---@param weightOf fun(item: T): number
---@return T? item Nil if nothing has any weight.
function dice.weighted(rng, list, weightOf)
  local total = 0
  for _, item in ipairs(list) do
    total = total + weightOf(item)
  end
  local remaining = rng:random() * total
  for _, item in ipairs(list) do
    remaining = remaining - weightOf(item)
    if remaining < 0 then
      return item
    end
  end
end

---@generic T
---@param rng RandomStream
---@param list T[]
---@return T[] copy
function dice.shuffled(rng, list)
  local copy = table.move(list, 1, #list, 1, {})
  for i = #copy, 2, -1 do
    local j = rng:random(i)
    copy[i], copy[j] = copy[j], copy[i]
  end
  return copy
end

return dice
