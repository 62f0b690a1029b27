-- Text and buttons, in the colours of the game's theme.

local theme = require "theme"

local ui = {}

---@class ui.Box
---@field x number
---@field y number
---@field w number
---@field h number

---@class ui.Button: ui.Box
---@field label string
---@field action fun()
---@field selected boolean?

---@class ui.TextStyle
---@field font string
---@field size number
---@field color color

---@param style ui.TextStyle
---@param ink color?
local function useStyle(style, ink)
  font(style.font)
  fontSize(style.size)
  fill(ink or style.color)
end

---Draws text centred on a point.
---@param words string
---@param x number
---@param y number
---@param style ui.TextStyle
---@param ink color? Replaces the style's colour.
function ui.label(words, x, y, style, ink)
  pushStyle()
  useStyle(style, ink)
  textMode(CENTER)
  text(words, x, y)
  popStyle()
end

---Draws wrapped text, hanging from its top left corner.
---@param words string
---@param left number
---@param top number
---@param width number
---@param style ui.TextStyle
---@param ink color? Replaces the style's colour.
function ui.paragraph(words, left, top, width, style, ink)
  pushStyle()
  useStyle(style, ink)
  textMode(CORNER)
  textWrapWidth(width)
  local _, height = textSize(words)
  text(words, left, top - height)
  popStyle()
end

---@param ink color
---@param opacity number From 0 to 1.
---@return color
function ui.faded(ink, opacity)
  return color(ink.r, ink.g, ink.b, ink.a * opacity)
end

---@param buttons ui.Button[]
---@return ui.Button?
function ui.hovered(buttons)
  local x, y = input.mouse()
  for _, button in ipairs(buttons) do
    if x >= button.x and x < button.x + button.w and y >= button.y and y < button.y + button.h then
      return button
    end
  end
end

---@param buttons ui.Button[]
function ui.drawButtons(buttons)
  local hovered = ui.hovered(buttons)
  noStroke()
  for _, button in ipairs(buttons) do
    fill(button.selected and theme.buttonSelected or button == hovered and theme.buttonHovered or theme.button)
    rect(button.x, button.y, button.w, button.h, 9)
    local ink = button.selected and theme.onSelected or nil
    ui.label(button.label, button.x + button.w / 2, button.y + button.h / 2, theme.buttonText, ink)
  end
end

return ui
