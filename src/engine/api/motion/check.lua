-- Argument checks for the camera, animations and emitters. An error names the value, what it must be and what came.

local check = {}

---@param what string
---@param expected string
---@param value any
function check.fail(what, expected, value)
  local plain = type(value) == "number" or type(value) == "boolean" or value == nil
  local shown = type(value) == "string" and ('"%.40s"'):format(value) or plain and tostring(value) or type(value)
  error(("%s must be %s, got %s"):format(what, expected, value ~= value and "NaN" or shown), 0)
end

---The names in some tables, sorted.
---@param ... table<string, any>
---@return string[]
function check.keys(...)
  local names = {}
  for _, named in ipairs { ... } do
    for name in pairs(named) do
      names[#names + 1] = name
    end
  end
  table.sort(names)
  return names
end

---Fails for a value that is not among `names`.
---@param what string
---@param names string[]
---@param value any
---@param otherwise string What it must be if there are no names.
function check.oneOf(what, names, value, otherwise)
  check.fail(what, #names > 0 and "one of " .. table.concat(names, ", ") or otherwise, value)
end

---@param value any
---@return boolean
function check.isFinite(value)
  return type(value) == "number" and value - value == 0
end

---@param what string
---@param value any
---@param least? number
---@return number
function check.number(what, value, least)
  if not check.isFinite(value) or least and value < least then
    check.fail(what, least and ("a number, at least %g"):format(least) or "a finite number", value)
  end
  return value
end

---@param what string
---@param value any
---@return number
function check.positive(what, value)
  if not check.isFinite(value) or value <= 0 then
    check.fail(what, "a number above 0", value)
  end
  return value
end

---@param what string
---@param value any
---@param least integer
---@param most integer
---@return integer
function check.integer(what, value, least, most)
  local whole = type(value) == "number" and math.tointeger(value)
  if not whole or whole < least or whole > most then
    check.fail(what, ("a whole number from %d to %d"):format(least, most), value)
  end
  return whole --[[@as integer]]
end

---Unpacks a list of `count` finite numbers.
---@param what string
---@param value any
---@param count integer
---@param form string How the list is written, for the error.
---@return number ...
function check.numbers(what, value, count, form)
  if type(value) ~= "table" then
    check.fail(what, form, value)
  end
  for index = 1, count do
    if not check.isFinite(value[index]) then
      check.fail(("%s is %s, so item %d"):format(what, form, index), "a finite number", value[index])
    end
  end
  return table.unpack(value, 1, count)
end

---Copies a table of options, refusing any that is not in `known`.
---@param what string
---@param options any
---@param known string[]
---@return table
function check.options(what, options, known)
  if options ~= nil and type(options) ~= "table" then
    check.fail(what .. ": the options", "a table", options)
  end
  local copy = {}
  for _, name in ipairs(known) do
    copy[name] = (options or copy)[name]
  end
  for name in pairs(options or copy) do
    if copy[name] == nil then
      error(("%s: there is no option '%s' (there are %s)"):format(what, tostring(name), table.concat(known, ", ")), 0)
    end
  end
  return copy
end

---Makes the methods of `class` say so when they are called with a dot.
---@param name string
---@param class table
function check.methods(name, class)
  for key, method in pairs(class) do
    class[key] = function(self, ...)
      if getmetatable(self) ~= class then
        error(("%s:%s needs a colon, not a dot, before its name"):format(name, key), 0)
      end
      return method(self, ...)
    end
  end
  class.__index, class.__name = class, name
end

return check
