-- Old Codea projects call `parameter` itself to make a slider.

local number = parameter.number

setmetatable(parameter --[[@as table]], {
  __call = function(_, ...)
    return number(...)
  end,
})
