-- Colours and type: ink on warm paper.

local INK = color(45, 49, 66)
local PENCIL = color(112, 106, 100)

return {
  paper = color(246, 240, 228),
  card = color(255, 253, 248),
  shadow = color(228, 219, 202),
  grid = color(222, 213, 197),
  hint = color(242, 177, 52),
  marks = { X = color(226, 88, 72), O = color(32, 138, 150) },

  button = color(232, 224, 208),
  buttonHovered = color(220, 210, 190),
  buttonSelected = INK,
  onSelected = color(255, 253, 248),

  title = { font = "serif-bold", size = 38, color = INK },
  status = { font = "sans-bold", size = 21, color = INK },
  body = { font = "sans", size = 15, color = PENCIL },
  caption = { font = "sans-bold", size = 12, color = PENCIL },
  tally = { font = "serif-bold", size = 30, color = INK },
  buttonText = { font = "sans-bold", size = 14, color = INK },
}
