-- The standard functions that would otherwise reach the terminal or the environment.

---@type fun(text: string)
local write = ...

function print(...)
  local parts = table.pack(...)
  for i = 1, parts.n do
    parts[i] = tostring(parts[i])
  end
  write(table.concat(parts, "\t", 1, parts.n) .. "\n")
end

---A game sees no environment, so that it runs the same everywhere.
function _G.os.getenv()
  return nil
end

---The one locale is C's own, for the same reason.
---@param locale? string
---@return string?
function _G.os.setlocale(locale)
  return (locale == nil or locale == "" or locale == "C") and "C" or nil
end
