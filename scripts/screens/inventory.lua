-- The lamplighter's figures, and the pack to use things from.

local Menu = require "screens.menu"
local art = require "views.art"
local controls = require "controls"
local hero = require "rules.hero"
local pack = require "rules.pack"
local session = require "session"
local stack = require "screens.stack"
local turn = require "rules.turn"
local ui = require "views.ui"

local colors = ui.colors
local W, H, ROW = 330, 220, ui.ROW

local inventory = {}

---@type Menu
local menu

function inventory.enter()
  local x, y = ui.middle(W, H)
  menu = Menu(#pack.usable(), x + 160, y + H - 37, W - 170, ROW)
  menu.previews = true
end

function inventory.update()
  local chosen = menu:update()
  if chosen then
    stack.close()
    turn.use(session.run, pack.usable()[chosen].id)
  elseif input.pressed("cancel") or controls.pressedInMenu("inventory") or ui.clickedToClose(W, H) then
    stack.close()
  end
end

---@param who Hero
---@param x integer
---@param top integer
local function drawFigures(who, x, top)
  ui.box(x, top - 38, 38, 38, colors.ink)
  sprite(art.frame("hero1"), x + 19, top - 19, 32, 32)
  art.flame(x + 29, top - 9, 0)
  ui.text("Lamplighter", x + 45, top - 13, colors.bright)
  ui.text("Rank " .. who.rank, x + 45, top - 25, colors.sky)
  ui.bar(x + 46, top - 33, 88, 3, who.experience / hero.experienceNeeded(who), colors.sky)
  local figures = {
    { "heart", "Health", who.health .. "/" .. who.maxHealth },
    { "sword", "Strength", hero.strength(who) },
    { "mail", "Armour", who.armour },
    { "boots", "Speed", who.speed },
    { "torch", "Torch", who.fuel .. " turns" },
  }
  for row, figure in ipairs(figures) do
    local y = top - 42 - row * 21
    sprite(art.frame(figure[1]), x + 8, y + 7)
    ui.text(figure[2], x + 20, y + 1)
    ui.right(tostring(figure[3]), x + 136, y + 1, colors.bright)
  end
end

function inventory.draw()
  local who, items = session.run.hero, pack.usable()
  local x, y = ui.window(W, H, "Inventory", "Enter, click or a second tap: use    Esc: close")
  drawFigures(who, x + 12, y + H - 37)
  menu:drawHighlight()
  for row, item in ipairs(items) do
    local count, bottom = pack.count(who, item.id), menu:bottomOf(row)
    tint(255, count > 0 and 255 or 80)
    sprite(art.frame(item.id), menu.x + 22, bottom + ROW // 2)
    noTint()
    ui.text(tostring(row), menu.x + 5, bottom + 7, colors.dim)
    ui.text(item.name, menu.x + 35, bottom + 7, count > 0 and colors.bright or colors.dim)
    ui.right("x" .. count, menu.x + menu.width - 5, bottom + 7, count > 0 and colors.gold or colors.dim)
  end
  ui.rule(x + 10, y + 22, W - 20)
  ui.centred(items[menu.selected].about, x + W // 2, y + 5, colors.paper)
end

return inventory
