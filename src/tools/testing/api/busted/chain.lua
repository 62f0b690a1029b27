-- Chains of words such as `is_not.same`, in which dots, underscores and letter case are all alike.
-- A chain is any number of modifiers and then an assertion, or under `match` a matcher.

---@type BustedValues
local values = ...

---What the modifiers have made of a check so far. A spec's own assertions see it, so the names are luassert's.
---@class BustedState
---@field mod boolean false once the check is negated
---@field failure_message? any
---@field payload? any the spy or array that the check is about

---@class BustedWord
---@field name string
---@field callback function
---@field positive? string the key, for `say`, of a spec's own message
---@field negative? string

---@class BustedChains
---@field words table<string, table<string, BustedWord>> by kind, and by name in lower case
local chains = { words = { modifier = {}, assertion = {}, matcher = {} } }

---@param kind string
---@param name string
---@param callback? function nil forgets the word
---@param positive? string
---@param negative? string
function chains.define(kind, name, callback, positive, negative)
  name = string.lower(name)
  chains.words[kind] = chains.words[kind] or {}
  chains.words[kind][name] = callback and { name = name, callback = callback, positive = positive, negative = negative }
end

---Takes the longest known name at each step.
---@param kind string
---@param text string
---@return BustedWord[] modifiers
---@return BustedWord? last
local function parse(kind, text)
  local parts, modifiers, last, from = {}, {}, nil, 1
  for part in string.gmatch(string.lower(text), "[^._]+") do
    parts[#parts + 1] = part
  end
  while parts[from] do
    for to = #parts, from, -1 do
      local name = table.concat(parts, "_", from, to)
      local word, modifier = chains.words[kind][name], chains.words.modifier[name]
      if word or modifier then
        last, from = word or last, to + 1
        modifiers[#modifiers + 1] = modifier
        break
      elseif to == from then
        error(string.format("there is no %s '%s'", kind, table.concat(parts, "_", from)), 0)
      end
    end
  end
  return modifiers, last
end

---@param kind "assertion"|"matcher"
---@param finish fun(word: BustedWord, state: BustedState, arguments: table): ... what calling a whole chain does
---@return table chain one of no words
function chains.start(kind, finish)
  ---A chain never changes, so a spec may keep one and call it many times.
  local function link(text, before)
    local metatable = {}
    function metatable.__index(_, key)
      return type(key) == "string" and link(text .. "." .. key, before) or nil
    end
    function metatable.__call(_, ...)
      local modifiers, last = parse(kind, text)
      local state, arguments = values.fields(before), table.pack(...)
      for _, modifier in ipairs(modifiers) do
        modifier.callback(state, last and table.pack() or arguments, 1)
      end
      if last then
        return finish(last, state, arguments)
      end
      return link("", state)
    end
    return setmetatable({}, metatable)
  end
  return link("", { mod = true })
end

for _, name in ipairs { "is", "are", "was", "has", "does", "a", "an", "the" } do
  chains.define("modifier", name, function() end)
end
for _, name in ipairs { "not", "no" } do
  chains.define("modifier", name, function(state)
    state.mod = not state.mod
  end)
end
chains.define("modifier", "message", function(state, arguments)
  state.failure_message = arguments[1]
end)
for _, name in ipairs { "spy", "stub", "array" } do
  chains.define("modifier", name, function(state, arguments)
    state.payload = arguments[1]
    state.failure_message = arguments[2] or state.failure_message
  end)
end

return chains
