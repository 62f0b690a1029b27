-- Colours and type: a wooden board and sea glass, beside a lagoon.

local FOAM = color(238, 248, 243)
local SHALLOWS = color(166, 212, 208)
local DEEP = color(11, 62, 76)
local SAND = color(255, 238, 202)

return {
  sea = color(17, 86, 101),
  wave = color(23, 97, 112),
  deep = DEEP,
  wood = color(200, 146, 88),
  woodGrain = color(192, 137, 80),
  woodEdge = color(138, 90, 50),
  pitLip = color(224, 176, 118),
  pitShade = color(88, 53, 30),
  pit = color(118, 74, 42),
  players = { color(255, 208, 92), color(255, 150, 134) },
  stones = {
    color(96, 208, 196),
    color(240, 240, 226),
    color(110, 168, 236),
    color(168, 216, 116),
    color(244, 158, 170),
  },

  button = DEEP,
  buttonHovered = color(36, 116, 130),
  buttonSelected = SAND,
  onSelected = DEEP,

  title = { font = "serif-bold", size = 32, color = SAND },
  banner = { font = "serif-bold", size = 40, color = SAND },
  status = { font = "sans-bold", size = 16, color = FOAM },
  body = { font = "sans", size = 15, color = SHALLOWS },
  count = { font = "sans-bold", size = 17, color = color(78, 45, 24) },
  buttonText = { font = "sans-bold", size = 14, color = FOAM },
}
