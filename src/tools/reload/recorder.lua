-- What emitted code calls: the record of a chunk's run, and the guard that notes a reload's assignments.
-- The game's objects are never used as keys here, because that would change the order in which `pairs` visits them.

---Adds what a place holds to a journal, before it is written.
---@type fun(journal: table, holder: any, key: any)
local note = ...

local assert, error, rawlen, setmetatable, type = assert, error, rawlen, setmetatable, type
local move, pack = table.move, table.pack

-- A constructor in a loop is followed for this many of its tables.
local MAX_BUILDS = 10000
local WEAK = { __mode = "v" }

---@class ReloadKit
---@field journal table? That of the reload in progress.
---@field builtins table? The globals before the game ran, which come back when it stops overriding them.
local kit = { chunkCount = 0, recorders = {} }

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
  if key == nil or key ~= key then
    error(key == nil and "table index is nil" or "table index is NaN", 2)
  end
  note(assert(kit.journal), holder, key)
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
