-- Works the game's buttons as a player would.

local mouse = {}

function mouse.clickButton(label)
  for _, button in ipairs(require("controls").buttons()) do
    if button.label == label then
      return play.click(button.x + button.w / 2, button.y + button.h / 2)
    end
  end
  error("there is no button labelled " .. label, 2)
end

return mouse
