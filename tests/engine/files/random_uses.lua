-- Uses a few files through a few handles at random, and prints every result. Sconce and lua5.4 must print the same.
--
-- It keeps to what C defines: a handle is repositioned between reading and writing, and flushed before it reads, since
-- the C library may hold bytes that another handle has changed since.

local NAMES = { "a", "b", "c" }
local MODES = { "r", "w", "a", "r+", "w+", "a+", "rb", "ab" }
local TEXTS = { "x", "line\n", "12 ", "\200\0", "a longer line of text\n", 7, 2.5, 3.0 }
local FORMATS = { "a", "l", "L", 0, 3 }

local state = 1
local function below(limit)
  state = (state * 1103515245 + 12345) % 2147483648
  return state // 65536 % limit
end

local function pick(list)
  return list[below(#list) + 1]
end

local function show(label, ...)
  local results = table.pack(...)
  for i = 1, results.n do
    results[i] = io.type(results[i]) or string.format("%q", results[i]):gsub("\n", "n"):gsub("\200", "?")
  end
  print(label, table.concat(results, " "))
  return ...
end

local handles = {}

local function use(slot)
  local file, choice = handles[slot], below(10)
  if choice < 4 then
    local words = pick(TEXTS)
    show("write " .. slot, file:write(words))
  elseif choice < 6 then
    local format = pick(FORMATS)
    file:flush()
    show("read " .. slot .. " " .. format, file:read(format))
    file:flush()
  elseif choice < 8 then
    local whence, offset = pick { "set", "end" }, below(4)
    show("seek " .. slot .. " " .. whence .. " " .. offset, file:seek(whence, offset))
    file:flush()
  elseif choice < 9 then
    show("flush " .. slot, file:flush())
  else
    show("close " .. slot, file:close())
    handles[slot] = nil
  end
end

for _ = 1, 30000 do
  local slot, name, choice = below(4) + 1, pick(NAMES), below(24)
  if choice == 0 then
    show("remove " .. name, os.remove(name))
  elseif choice == 1 then
    local to = pick(NAMES)
    show("rename " .. name .. " " .. to, os.rename(name, to))
  elseif choice < 5 then
    local file = io.open(name, "rb")
    show("holds " .. name, file and file:read("a"), file and file:close())
  elseif handles[slot] then
    use(slot)
  else
    local mode = pick(MODES)
    handles[slot] = show("open " .. slot .. " " .. name .. " " .. mode, io.open(name, mode))
  end
end
for slot = 1, 4 do
  show("close", handles[slot] and handles[slot]:close())
end
