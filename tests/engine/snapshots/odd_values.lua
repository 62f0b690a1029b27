-- Runs the odd-values spec as a game: each of its steps is a frame, and the result of every call is printed.

local function nothing() end
local function run(_, _, body)
  body()
end

local protect = pcall
alert = print -- luacheck: ignore 121
local stand = {
  play = { start = nothing, pixel = nothing, step = coroutine.yield },
  _ = {
    describe = run,
    test = run,
    expect = function(_, value)
      error(value)
    end,
  },
  pcall = function(...)
    local ok, result = protect(...)
    print(ok, tostring(result))
    return ok, result
  end,
}
local spec = readText(asset .. "spec/odd_values_spec.lua")
draw = coroutine.wrap(assert(load(spec, "=spec", "t", setmetatable(stand, { __index = _G }))))
