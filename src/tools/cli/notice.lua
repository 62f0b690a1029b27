-- Shows why a shipped game cannot start, until a key is pressed or there has been time to read it.

local SECONDS = 15
local problem = readText("problem.txt") or ""

function draw()
  background(24, 22, 30)
  fill(235)
  fontSize(18)
  textWrapWidth(WIDTH - 64)
  text(problem, WIDTH / 2, HEIGHT / 2)
  if ElapsedTime > SECONDS or input.pressed("escape") or input.pressed("return") then
    viewer.close()
  end
end
