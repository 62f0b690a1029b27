-- `play`, with which a spec drives the game.

---@type table<string, function>, TestSuite, fun(): string?, integer?
local native, suite, place = ...

---@param playing fun(work: function, ...): ... runs the game
---@return table
return function(playing)
  local play = {}

  for _, name in ipairs { "hold", "release", "mouse", "wheel", "stick", "focus", "gamepad", "parameter" } do
    play[name] = native[name]
  end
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
    suite.checked()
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

  return play
end
