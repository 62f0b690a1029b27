-- `os.time` and `os.date`, on the game's clock and in a time zone that a recording can hold.

---Gives the zone's offset, whether it is summer time, and its name. It calls `ask` for those that the run does not know.
---@alias ZoneFinder fun(time: integer, ask: fun(time: integer): integer, boolean, string): integer, boolean, string

---@type ZoneFinder, integer, fun(): number
local findZone, startDate, gameTime = ...

local rawTime, rawDate = os.time, os.date

local HOUR, DAY = 3600, 86400
---Late in the year 2999. No system knows of changes to its zone beyond it.
local FAR = 32500000000

---What `os.date` writes for the zone's offset and name after a `!`.
local UTC = { ["%z"] = "+0000", ["%Z"] = "GMT" }

---The time at which UTC has this date, whose fields may be out of range.
---@param date table
---@return integer
local function secondsOf(date)
  local function field(name, default)
    return math.tointeger(date[name]) or default
  end
  -- Years start in March here, so that the leap day comes last.
  local months = field("year") * 12 + field("month") - 3
  local year, month = months // 12, months % 12
  local days = year * 365 + year // 4 - year // 100 + year // 400 + (month * 153 + 2) // 5 + field("day") - 719469
  return days * DAY + field("hour", 12) * HOUR + field("min", 0) * 60 + field("sec", 0)
end

---@param time integer
---@return integer offset, boolean isSummer, string name
local function systemZone(time)
  time = math.max(-FAR, math.min(time, FAR))
  -- Windows knows nothing before 1970.
  time = pcall(rawDate, "*t", time) and time or DAY
  local date = rawDate("*t", time) --[[@as table]]
  return secondsOf(date) - time, date.isdst, rawDate("%Z", time) --[[@as string]]
end

---@param time integer
---@return integer offset, boolean isSummer, string name
local function zoneAt(time)
  return findZone(time, systemZone)
end

---@return integer
local function now()
  return startDate + math.floor(gameTime())
end

---@param format? string
---@param time? integer
---@return any
local function date(format, time)
  time = time or now()
  if format ~= nil and type(format) ~= "string" then
    return rawDate(format, time)
  elseif format and string.sub(format, 1, 1) == "!" then
    return rawDate(string.gsub(format, "%%.", UTC), time)
  end
  -- A time that is not one gets Lua's own error.
  local _ = rawDate("!", time)
  local offset, isSummer, name = zoneAt(math.tointeger(time) --[[@as integer]])
  local minutes = math.abs(offset) // 60
  local own = {
    ["%z"] = string.format("%s%02d%02d", offset < 0 and "-" or "+", minutes // 60, minutes % 60),
    ["%Z"] = string.gsub(name, "%%", "%%%%"),
  }
  local result = rawDate("!" .. string.gsub(format or "%c", "%%.", own), time + offset)
  if type(result) == "table" then
    result.isdst = isSummer
  end
  return result
end

_G.os.date = date

---@param fields? table
---@return integer
function _G.os.time(fields)
  if fields == nil then
    return now()
  end
  -- Lua checks the fields, on a copy, since it would rewrite them for the system's zone.
  local _ = rawTime(type(fields) ~= "table" and fields or setmetatable({}, { __index = fields }))
  local clock = secondsOf(fields)
  local before, after = zoneAt(clock - DAY), zoneAt(clock + DAY)
  local isAfter = zoneAt(clock - before) ~= before and zoneAt(clock - after) == after
  local offset, isSummer = zoneAt(isAfter and clock + DAY or clock - DAY)
  local time = clock - offset
  if fields.isdst ~= nil and not fields.isdst == isSummer then
    time = time + (isSummer and HOUR or -HOUR)
  end
  for name, value in next, date("*t", time) do
    fields[name] = value
  end
  return time
end
