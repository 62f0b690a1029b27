-- Colours and type: a city at night.

local NIGHT = color(16, 19, 33)
local MOON = color(232, 234, 244)
local HAZE = color(150, 158, 186)

return {
  night = NIGHT,
  building = color(22, 26, 44),
  window = color(46, 49, 66),
  panel = color(28, 32, 54),
  card = color(39, 44, 72),
  street = color(58, 65, 98),
  openStreet = color(118, 130, 176),
  corner = color(72, 81, 122),
  moon = MOON,
  haze = HAZE,

  player = color(94, 226, 184),
  blood = color(240, 72, 88),
  lights = color(255, 208, 84),
  sirens = color(88, 166, 255),
  wumpus = color(178, 116, 240),

  button = color(52, 59, 94),
  buttonHovered = color(72, 81, 122),
  buttonSelected = MOON,
  onSelected = NIGHT,

  title = { font = "serif-bold", size = 31, color = MOON },
  heading = { font = "sans-bold", size = 18, color = MOON },
  term = { font = "sans-bold", size = 14, color = MOON },
  body = { font = "sans", size = 14, color = HAZE },
  buttonText = { font = "sans-bold", size = 14, color = MOON },
}
