-- The standard functions that would otherwise reach the terminal, the real clock or compiled code.

---@type fun(text: string), integer
local write, startDate = ...

local rawLoad, rawTime, rawDate = load, os.time, os.date

function print(...)
  local parts = table.pack(...)
  for i = 1, parts.n do
    parts[i] = tostring(parts[i])
  end
  write(table.concat(parts, "\t", 1, parts.n) .. "\n")
end

---Loads text only: a binary chunk could corrupt the engine.
---@param chunk string|function
---@param name? string
function load(chunk, name, _, ...)
  return rawLoad(chunk, name, "t", ...)
end

---@return integer
local function now()
  return startDate + math.floor(os.clock())
end

---@param date? osdateparam
---@return integer
function _G.os.time(date)
  return date and rawTime(date) or now()
end

---@param format? string
---@param time? integer
function _G.os.date(format, time)
  return rawDate(format, time or now())
end

---A game sees no environment, so that it runs the same everywhere.
function _G.os.getenv()
  return nil
end
