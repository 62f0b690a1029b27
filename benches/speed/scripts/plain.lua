-- Ordinary Lua, with none of the engine's API: calls, loops, tables, sorting, strings and garbage.

local function fibonacci(n)
  return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2)
end

local function countPrimes(limit)
  local composite, count = {}, 0
  for n = 1, limit do
    composite[n] = false
  end
  for n = 2, limit do
    if not composite[n] then
      count = count + 1
      for multiple = n * n, limit, n do
        composite[multiple] = true
      end
    end
  end
  return count
end

local function sortRecords(count)
  local records = {}
  for i = 1, count do
    records[i] = { id = i, score = i * 7919 % 10007 }
  end
  table.sort(records, function(a, b)
    return a.score < b.score
  end)
  return records[1].id
end

local function countWords(count)
  local words, seen, distinct = {}, {}, 0
  for i = 1, count do
    words[i] = ("word%d"):format(i % 997)
  end
  for word in table.concat(words, " "):gmatch("%w+") do
    seen[word] = (seen[word] or 0) + 1
  end
  for _ in pairs(seen) do
    distinct = distinct + 1
  end
  return distinct
end

local function orbit(steps)
  local body = { x = 1.0, y = 0.0, dx = 0.0, dy = 1.0 }
  for _ = 1, steps do
    local pull = 0.001 / math.sqrt(body.x * body.x + body.y * body.y)
    body.dx, body.dy = body.dx - body.x * pull, body.dy - body.y * pull
    body.x, body.y = body.x + body.dx * 0.001, body.y + body.dy * 0.001
  end
  return body.x
end

return function()
  return fibonacci(24) + countPrimes(100000) + sortRecords(5000) + countWords(10000) + orbit(40000)
end
