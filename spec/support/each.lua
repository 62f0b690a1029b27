-- Loops over a list's values. In a spec, `for _, value in ipairs(list)` would hide the `_` that tests are made with.

return function(list)
  local index = 0
  return function()
    index = index + 1
    return list[index]
  end
end
