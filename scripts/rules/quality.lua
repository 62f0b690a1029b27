-- Checks the tables that people edit by hand, and names the entry and the field at fault.

local behaviours = require "rules.behaviours"
local combat = require "rules.combat"

local quality = {}

---@alias Complain fun(field: string, expected: string, got: any)

---@param value any
---@return string
local function describe(value)
  if type(value) ~= "table" then
    return type(value) == "string" and ("%q"):format(value) or tostring(value)
  end
  local parts = {}
  for i, item in ipairs(value) do
    parts[i] = type(item) == "table" and "{...}" or describe(item)
  end
  return #parts == 0 and "{}" or "{ " .. table.concat(parts, ", ") .. " }"
end

---@param value any
---@return boolean
local function isCount(value)
  return math.type(value) == "integer" and value >= 1
end

---@param value any
---@return boolean
local function isRange(value)
  return type(value) == "table" and #value == 2 and isCount(value[1]) and isCount(value[2]) and value[1] <= value[2]
end

---@param value any
---@return boolean
local function isWords(value)
  if type(value) ~= "table" then
    return false
  end
  for _, word in ipairs(value) do
    if type(word) ~= "string" then
      return false
    end
  end
  return #value > 0
end

---@param field string
---@param frames any
---@param hasFrame fun(name: string): boolean
---@param complain Complain
local function checkFrames(field, frames, hasFrame, complain)
  if not isWords(frames) then
    return complain(field, "list at least one frame", frames)
  end
  for _, frame in ipairs(frames) do
    if not hasFrame(frame) then
      complain(field, "name frames that exist", frame)
    end
  end
end

---Checks what monsters and traps have in common, and leaves the rest to `checkEntry`.
---@param entries any[]
---@param checkEntry fun(entry: table, complain: Complain)
---@return string[]
local function checkAll(entries, checkEntry)
  local problems, names = {}, {}
  for index, entry in ipairs(entries) do
    local name = type(entry) == "table" and type(entry.name) == "string" and entry.name or nil
    local function complain(field, expected, got)
      table.insert(
        problems,
        ("%s: %s must %s, got %s"):format(name or ("Entry " .. index), field, expected, describe(got))
      )
    end
    if type(entry) ~= "table" then
      complain("it", "be a table", entry)
    else
      if not name or names[name] then
        complain("name", "be a string that no other entry has", entry.name)
      end
      names[name or index] = true
      if not isCount(entry.level) then
        complain("level", "be a whole number from 1", entry.level)
      end
      checkEntry(entry, complain)
    end
  end
  return problems
end

---@param entries any[] As in monsters.lua.
---@param hasFrame fun(name: string): boolean
---@return string[] problems
function quality.ofMonsters(entries, hasFrame)
  return checkAll(entries, function(entry, complain)
    for _, field in ipairs { "health", "speed", "strength", entry.gold and "gold" } do
      if not isRange(entry[field]) then
        complain(field, "be a range", entry[field])
      end
    end
    if not isWords(entry.verbs) then
      complain("verbs", "list at least one attack verb", entry.verbs)
    end
    if entry.frequency ~= nil and not (type(entry.frequency) == "number" and entry.frequency >= 0) then
      complain("frequency", "be a number from 0", entry.frequency)
    end
    if entry.inflicts ~= nil and not combat.afflictions[entry.inflicts] then
      complain("inflicts", "be an affliction in rules/combat.lua", entry.inflicts)
    end
    if entry.behaviour ~= nil and not behaviours[entry.behaviour] then
      complain("behaviour", "be one in rules/behaviours.lua", entry.behaviour)
    end
    if type(entry.frames) ~= "table" then
      return complain("frames", "be a table", entry.frames)
    end
    local needed = { moving = true, hit = true, dead = true, hide = entry.behaviour == "ambush" }
    for _, pose in ipairs { "moving", "hit", "dead", "attack", "idle", "hide" } do
      if needed[pose] or entry.frames[pose] ~= nil then
        checkFrames("frames." .. pose, entry.frames[pose], hasFrame, complain)
      end
    end
  end)
end

---@param entries any[] As in traps.lua.
---@param hasFrame fun(name: string): boolean
---@return string[] problems
function quality.ofTraps(entries, hasFrame)
  return checkAll(entries, function(entry, complain)
    checkFrames("frames", entry.frames, hasFrame, complain)
    if entry.sprung ~= nil and not hasFrame(entry.sprung) then
      complain("sprung", "name a frame that exists", entry.sprung)
    end
    if type(entry.message) ~= "string" then
      complain("message", "be a string", entry.message)
    end
    if entry.damage ~= nil and not isRange(entry.damage) then
      complain("damage", "be a range", entry.damage)
    end
    for _, field in ipairs { "poison", "soaks" } do
      if entry[field] ~= nil and not isCount(entry[field]) then
        complain(field, "be a number of turns", entry[field])
      end
    end
  end)
end

return quality
