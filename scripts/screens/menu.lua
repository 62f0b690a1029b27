-- A column of rows to choose from, by keys, gamepad, mouse or finger.

local art = require "views.art"
local controls = require "controls"
local sounds = require "views.sounds"
local ui = require "views.ui"

---@class Menu
---@field count integer
---@field x integer
---@field top integer
---@field width integer
---@field rowHeight integer
---@field selected integer
---@field previews? boolean A click chooses only the row that was selected already, so a finger can read before it acts.
---@field mouseX number
---@field mouseY number
---@overload fun(count: integer, x: integer, top: integer, width: integer, rowHeight: integer): Menu
local Menu = class()

---@param count integer
---@param x integer
---@param top integer
---@param width integer
---@param rowHeight integer
function Menu:init(count, x, top, width, rowHeight)
  self.count, self.x, self.top, self.width, self.rowHeight = count, x, top, width, rowHeight
  self.selected = 1
  self.mouseX, self.mouseY = input.mouse()
end

---@param row integer
---@return integer y
function Menu:bottomOf(row)
  return self.top - row * self.rowHeight
end

---@return integer? row
function Menu:rowUnderMouse()
  for row = 1, self.count do
    if ui.isMouseIn(self.x, self:bottomOf(row), self.width, self.rowHeight) then
      return row
    end
  end
end

---@return integer? chosen
function Menu:update()
  local before, hovered, mouseX, mouseY = self.selected, self:rowUnderMouse(), input.mouse()
  local clicked = hovered and input.pressed("mouse1")
  -- A mouse at rest does not fight the keys for the selection.
  if hovered and (clicked or mouseX ~= self.mouseX or mouseY ~= self.mouseY) then
    self.selected = hovered
  elseif controls.steers("south") then
    self.selected = self.selected % self.count + 1
  elseif controls.steers("north") then
    self.selected = (self.selected - 2) % self.count + 1
  end
  self.mouseX, self.mouseY = mouseX, mouseY
  if self.selected ~= before then
    sounds.play("select")
  end
  local chosen = input.pressed("confirm") or (clicked and (hovered == before or not self.previews))
  return chosen and self.selected or nil
end

function Menu:drawHighlight()
  ui.box(self.x, self:bottomOf(self.selected), self.width, self.rowHeight, ui.colors.groove)
end

---Draws the rows as centred words.
---@param choices { label: string }[]
function Menu:drawLabels(choices)
  local middle = self.x + self.width // 2
  for row, choice in ipairs(choices) do
    local y, selected = self:bottomOf(row) + (self.rowHeight - ui.LINE) // 2, row == self.selected
    ui.centred(choice.label, middle, y, selected and ui.colors.gold or ui.colors.plain)
    if selected then
      local reach = textSize(choice.label) // 2 + 9
      art.flame(middle - reach, y + 7, 0)
      art.flame(middle + reach - 1, y + 7, 2)
    end
  end
end

return Menu
