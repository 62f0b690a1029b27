-- The `assert` of a busted spec, how its failures are raised, and `say`, which holds the messages of a spec's own.

---@type TestNatives, TestSuite, BustedValues, BustedChains
local native, suite, values, chains = ...

---@class BustedChecks
local checks = {}

---A failed assertion or a call of `pending`, on its way up the stack.
local Raised = { __name = "failure" }

---@param raised TestProblem
---@return string
function Raised.__tostring(raised)
  local place = raised.file and string.format("%s:%d: ", raised.file, raised.line) or ""
  local message = raised.message ~= "" and raised.message or "assertion failed!"
  return place .. message .. (raised.detail and "\n" .. raised.detail or "")
end

---The engine's handler puts `true` in place of an error that it has reported. One that a `pcall` catches is unchanged.
---@param raised TestProblem
---@param thrown any
function Raised.__close(raised, thrown)
  suite.uncaught = thrown == true and raised or nil
end

---Stops the test with this problem, unless the spec catches it.
---@param problem TestProblem
function checks.raise(problem)
  problem.file, problem.line = native.place()
  local raised <close> = setmetatable(problem, Raised)
  error(raised)
end

---What `assert:snapshot()` can take back, innermost last.
---@type { spies: table[], formatters: function[], parameters: table }[]
local layers = {}

---@param parameters table
local function addLayer(parameters)
  layers[#layers + 1] = { spies = {}, formatters = {}, parameters = parameters }
end
addLayer {}

---@param value any
---@return string
function checks.show(value)
  for depth = #layers, 1, -1 do
    for _, formatter in ipairs(layers[depth].formatters) do
      local text = formatter(value)
      if text ~= nil then
        return tostring(text)
      end
    end
  end
  return native.show(value)
end

local sentences, language, fallback = { en = {} }, "en", "en"
local say = {}
checks.say = say

function say:set(key, sentence)
  sentences[language][key] = sentence
end

function say:set_namespace(name)
  language, sentences[name] = name, sentences[name] or {}
end

function say:set_fallback(name)
  fallback, sentences[name] = name, sentences[name] or {}
end

setmetatable(say, {
  __index = sentences,
  __call = function(_, key, arguments)
    local sentence, used = sentences[language][key] or sentences[fallback][key], 0
    if sentence == nil or not arguments then
      return sentence
    end
    return (
      string.gsub(tostring(sentence), "%%([%%sqd])", function(letter)
        if letter == "%" then
          return letter
        end
        used = used + 1
        return tostring(arguments[used])
      end)
    )
  end,
})

local luassert = {}
checks.assert = luassert

---Turns a list's values into text, but for those that its `nofmt` marks.
---@param arguments table
---@return table
function luassert:format(arguments)
  for index = 1, arguments.n or #arguments do
    if not (arguments.nofmt and arguments.nofmt[index]) then
      arguments[index] = checks.show(arguments[index])
    end
  end
  return arguments
end

---@param word BustedWord one of the spec's own
---@param state BustedState
---@param arguments table
---@return string
local function explainOwn(word, state, arguments)
  local shown = luassert:format(arguments)
  local sentence = say(word[state.mod and "positive" or "negative"] or "", shown)
  for index = 1, shown.n do
    shown[index] = tostring(shown[index])
  end
  local call = string.format("%s(%s)", word.name, table.concat(shown, ", ", 1, shown.n))
  return sentence or call .. (state.mod and " does not hold" or " holds, and should not")
end

local start = chains.start("assertion", function(word, state, arguments)
  suite.checked()
  local given = values.fields(arguments)
  local holds, results, explain = word.callback(state, arguments, 1)
  if (not holds) == state.mod then
    local message = state.failure_message
    checks.raise {
      message = message == nil and "" or values.text(message) or checks.show(message),
      detail = type(explain) == "function" and explain() or explainOwn(word, state, arguments),
    }
  end
  return values.unpack(type(results) == "table" and results or given)
end)

function luassert:register(kind, name, callback, positive, negative)
  if type(kind) ~= "string" or type(name) ~= "string" or not values.isCallable(callback) then
    error("assert:register takes a kind, such as 'assertion' or 'matcher', a name and a function", 2)
  end
  chains.define(kind, name, callback, positive, negative)
end

function luassert:unregister(kind, name)
  chains.define(kind, name, nil)
end

function luassert:add_formatter(formatter)
  table.insert(layers[#layers].formatters, 1, formatter)
end

function luassert:remove_formatter(formatter)
  for _, layer in ipairs(layers) do
    for index = #layer.formatters, 1, -1 do
      if layer.formatters[index] == formatter then
        table.remove(layer.formatters, index)
      end
    end
  end
end

function luassert:set_parameter(name, value)
  layers[#layers].parameters[name] = value
end

function luassert:get_parameter(name)
  return layers[#layers].parameters[name]
end

function luassert:add_spy(spy)
  if layers[2] then
    table.insert(layers[#layers].spies, spy)
  end
end

---@return table snapshot whose `revert` takes back the spies, formatters and parameters that come after it
function luassert:snapshot()
  addLayer(values.fields(layers[#layers].parameters))
  local depth, own = #layers, layers[#layers]
  local function revert()
    while layers[depth] == own do
      local spies = table.remove(layers).spies
      for index = #spies, 1, -1 do
        spies[index]:revert()
      end
    end
  end
  return setmetatable({ revert = revert }, { __call = revert })
end

---A report has the whole traceback, so there is no level to choose.
function luassert:level(level)
  return level
end

setmetatable(luassert, {
  __index = start,
  __call = function(_, ...)
    suite.checked()
    local condition, message = ...
    if not condition then
      error(message or "assertion failed!", 0)
    end
    return ...
  end,
})

return checks
