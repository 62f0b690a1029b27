-- What emitted code calls: the record of a chunk's run, and the journal that lets a reload be undone.
-- The game's objects are never used as keys here, because that would change the order in which `pairs` visits them.

---@type fun(cell: function, value: any)
local setCell = ...

local error, pcall, rawget, rawlen, rawset, setmetatable, type =
  error, pcall, rawget, rawlen, rawset, setmetatable, type
local move, pack = table.move, table.pack

-- A constructor in a loop is followed for this many of its tables.
local MAX_BUILDS = 10000
local WEAK = { __mode = "v" }

local kit = {}

-- A place is a table or userdata and a key, or a cell, which needs no key.
-- The journal has three slots for each write: the holder, the key and the value before.
local journal = { n = 0 }
kit.journal = journal

---@param holder any
---@param key any
---@return any
local function index(holder, key)
  return holder[key]
end

---@param holder any
---@param key any
---@param value any
local function assign(holder, key, value)
  holder[key] = value
end

---@param holder any
---@param key any
---@return any
function kit.get(holder, key)
  if type(holder) == "table" then
    return rawget(holder, key)
  elseif type(holder) == "function" then
    return holder()
  end
  local found, value = pcall(index, holder, key)
  if found then
    return value
  end
  return nil
end

---@param holder any
---@param key any
---@param value any
local function store(holder, key, value)
  if type(holder) == "table" then
    pcall(rawset, holder, key, value)
  elseif type(holder) == "function" then
    setCell(holder, value)
  else
    pcall(assign, holder, key, value)
  end
end

---Notes what a place holds, before it is written.
---@param holder any
---@param key any
function kit.note(holder, key)
  local n = journal.n
  journal[n + 1], journal[n + 2], journal[n + 3] = holder, key, kit.get(holder, key)
  journal.n = n + 3
end

---@param holder any
---@param key any
---@param value any
function kit.put(holder, key, value)
  kit.note(holder, key)
  if type(holder) == "table" then
    rawset(holder, key, value)
  else
    store(holder, key, value)
  end
end

function kit.undo()
  for n = journal.n - 3, 0, -3 do
    store(journal[n + 1], journal[n + 2], journal[n + 3])
  end
end

function kit.newJournal()
  journal = { n = 0 }
  kit.journal = journal
end

---@param value any
---@return function cell
function kit.cell(value)
  return function()
    return value
  end
end

local GUARD = {}

---@param proxy table
---@param key any
---@param value any
function GUARD.__newindex(proxy, key, value)
  local holder = proxy[GUARD]
  kit.note(holder, key)
  if key == nil or key ~= key then
    error(key == nil and "table index is nil" or "table index is NaN", 2)
  end
  holder[key] = value
end

---Stands for the table in `table.key = value`, and notes the write.
---@param holder any
---@param name string what the source calls it
---@return table
local function guard(holder, name)
  if type(holder) ~= "table" and type(holder) ~= "userdata" then
    error("attempt to index a " .. type(holder) .. " value ('" .. name .. "')", 2)
  end
  return setmetatable({ [GUARD] = holder }, GUARD)
end

kit.chunkCount = 0

---Makes the recorder for one run of a chunk. Its tables are indexed by the ids of the source's parts.
---@return table
function kit.recorder()
  local builds, finished = {}, {}
  local recorder = { cells = {}, values = {}, builds = builds, finished = finished, guard = guard }

  function recorder.start(...)
    recorder.arguments = pack(...)
  end

  ---The count of chunks tells which of them a statement loaded.
  ---@param statement integer
  function recorder.ran(statement)
    finished[statement] = kit.chunkCount
  end

  ---Remembers a table, and the list that it started with, without keeping either alive.
  ---@param built table
  ---@param constructor integer
  ---@param entries integer
  ---@param openEnded boolean
  ---@param scope? function holds the locals of the blocks around the constructor
  ---@return table built
  function recorder.built(built, constructor, entries, openEnded, scope)
    local list = builds[constructor] or {}
    builds[constructor] = list
    local count = #list + 1
    if count > MAX_BUILDS then
      list.overflowed = true
      return built
    end
    if openEnded and rawlen(built) > entries then
      entries = rawlen(built)
    end
    list[count] = setmetatable(move(built, 1, entries, 1, { table = built, n = entries }), WEAK)
    if scope then
      list[-count] = scope
    end
    return built
  end

  return recorder
end

return kit
