-- `match`: stand-ins for the arguments that a spy is expected to have had.

---@type BustedValues, BustedChains, BustedChecks
local values, chains, checks = ...

local Matcher = { __name = "matcher" }

function Matcher.__call(matcher, value)
  return (not matcher.callback(value)) ~= matcher.mod
end

function Matcher.__tostring(matcher)
  if not matcher.arguments then
    return "match._"
  end
  local shown = table.concat(checks.assert:format(values.fields(matcher.arguments)), ", ")
  return string.format("match.%s%s(%s)", matcher.mod and "is_" or "is_not_", matcher.name, shown)
end

local match = {}

match._ = setmetatable({
  mod = true,
  callback = function()
    return true
  end,
}, Matcher)

---@param value any
---@return boolean
function match.is_matcher(value)
  return rawequal(debug.getmetatable(value), Matcher)
end

---@param names string separated by spaces
---@param needs string the type of each argument that it cannot do without
---@param holds fun(value: any, ...): any
local function define(names, needs, holds)
  for name in string.gmatch(names, "%S+") do
    chains.define("matcher", name, function(_, arguments)
      local index = 0
      for kind in string.gmatch(needs, "%S+") do
        index = index + 1
        local given = arguments[index]
        local fits = kind == "value" or kind == type(given) or kind == "number" and tonumber(given)
        if index > arguments.n or not (fits or kind == "matcher" and match.is_matcher(given)) then
          error(string.format("argument #%d of the matcher '%s' must be a %s", index, name, kind), 0)
        end
      end
      return function(value)
        return holds(value, values.unpack(arguments))
      end
    end)
  end
end

---@param value any
---@param ... table matchers
---@return integer
local function countMatching(value, ...)
  local count = 0
  for _, matcher in ipairs { ... } do
    count = count + (matcher(value) and 1 or 0)
  end
  return count
end

-- stylua: ignore start
define("true", "", function(value) return value == true end)
define("false", "", function(value) return value == false end)
define("truthy", "", function(value) return value end)
define("falsy", "", function(value) return not value end)
define("equal equals ref", "value", function(value, expected) return value == expected end)
define("same", "value", function(value, expected) return values.same(value, expected, true) end)
define("unique", "", function(value, deep) return type(value) == "table" and values.areUnique(value, deep) end)
define("any_of", "matcher", function(value, ...) return countMatching(value, ...) > 0 end)
define("none_of", "matcher", function(value, ...) return countMatching(value, ...) == 0 end)
define("all_of", "matcher", function(value, ...) return countMatching(value, ...) == select("#", ...) end)
for kind in string.gmatch("nil boolean number string table function userdata thread", "%S+") do
  define(kind, "", function(value) return type(value) == kind end)
end
-- stylua: ignore end

define("near", "number number", function(value, middle, reach)
  value = tonumber(value)
  return value and middle - reach <= value and value <= middle + reach
end)

define("match matches", "string", function(value, pattern, from, plain)
  local text = values.text(value)
  return text and string.find(text, pattern, from, plain)
end)

return setmetatable(match, {
  __index = chains.start("matcher", function(word, state, arguments)
    local callback = word.callback(state, arguments, 1)
    return setmetatable({ name = word.name, mod = state.mod, callback = callback, arguments = arguments }, Matcher)
  end),
})
