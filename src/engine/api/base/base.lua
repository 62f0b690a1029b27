-- The standard functions that would otherwise reach the terminal, the environment or compiled code.

---@type fun(text: string)
local write = ...

local rawLoad = load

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

---A game sees no environment, so that it runs the same everywhere.
function _G.os.getenv()
  return nil
end
