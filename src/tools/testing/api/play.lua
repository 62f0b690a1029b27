-- `play`, with which a spec drives the game.

---@type table<string, function>, TestSuite, fun(): string?, integer?
local native, suite, place = ...

---The modules that the spec has required and still holds, by the name that it gave.
---@type table<any, any>
local held = setmetatable({}, { __mode = "v" })

---Those names, as a list in order and as a set.
---@type table<any, any>
local names = {}

---The game that those modules belong to.
local start = 0

---The `require` that a spec sees.
---@param name any
---@return any ...
local function requireForSpec(name)
  local results = table.pack(_G.require(name))
  local module = results[1]
  local isHelper = type(name) == "string" and string.find(name, "^spec[./]")
  if (type(module) == "table" or type(module) == "function") and not isHelper then
    if not names[name] then
      names[#names + 1], names[name] = name, true
    end
    held[name] = module
  end
  return table.unpack(results, 1, results.n)
end

---Makes whatever holds one of the last game's modules, or one of their functions, hold the new game's.
local function followModules()
  if start == native.starts() then
    return
  end
  start = native.starts()
  local swaps, hasCollected = {}, false
  local function pair(old, new)
    if type(old) == type(new) and not rawequal(old, new) then
      table.move({ old, new }, 1, 2, #swaps + 1, swaps)
    end
  end
  for _, name in ipairs(names) do
    -- Loading a module that the game has not loaded changes the game, so first see whether the spec still wants it.
    if held[name] and not _G.package.loaded[name] and not hasCollected then
      hasCollected = collectgarbage() ~= nil
    end
    local old = held[name]
    local new = old and _G.require(name)
    pair(old, new)
    if type(old) == "table" and type(new) == "table" then
      for key, value in next, old do
        if type(value) == "function" then
          pair(value, rawget(new, key))
        end
      end
    end
  end
  if swaps[1] then
    native.redirect(swaps)
  end
end

---@param inGame fun(work: function, ...): ... runs the game
---@return table play
---@return function require
return function(inGame)
  ---@param work function
  local function playing(work, ...)
    inGame(work, ...)
    inGame(followModules)
  end

  local play = {}

  for name in ("hold release mouse touch lift wheel stick focus gamepad resize"):gmatch "%a+" do
    play[name] = native[name]
  end
  play.parameter = native.parameter
  play.pixel, play.texts, play.sounds, play.closed = native.pixel, native.texts, native.sounds, native.closed

  for _, name in ipairs { "start", "restart" } do
    ---@param options? { seed: integer?, saves: table?, size: integer[]? }
    play[name] = function(options)
      if rawequal(options, play) then
        error(("write play.%s with a dot, not a colon"):format(name), 2)
      end
      playing(native[name], options)
    end
  end

  ---@param frames? integer
  function play.step(frames)
    if frames ~= 0 then
      suite.checked()
    end
    playing(native.step, frames)
  end

  ---@param file string
  function play.replay(file)
    suite.checked()
    playing(native.replay, file)
  end

  ---@param name string
  ---@param gamepad? integer
  function play.press(name, gamepad)
    native.press(name, gamepad)
    play.step()
  end

  ---@param x number
  ---@param y number
  ---@param button? string
  function play.click(x, y, button)
    native.mouse(x, y)
    play.press(button or "mouse1")
  end

  ---@param x number
  ---@param y number
  ---@param finger? integer
  function play.tap(x, y, finger)
    native.touch(x, y, finger)
    native.lift(finger)
    play.step()
  end

  ---@param typed string
  function play.type(typed)
    native.type(typed)
    play.step()
  end

  ---@param name string
  function play.snapshot(name)
    suite.checked()
    local detail = native.snapshot(name)
    if detail then
      local file, line = place()
      suite.fail { file = file, line = line, message = 'snapshot "' .. name .. '"', detail = detail }
    end
  end

  return play, requireForSpec
end
