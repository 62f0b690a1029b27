-- The merchant's counter.

local Menu = require "screens.menu"
local art = require "views.art"
local items = require "items"
local pack = require "rules.pack"
local session = require "session"
local sounds = require "views.sounds"
local stack = require "screens.stack"
local store = require "rules.store"
local ui = require "views.ui"

local colors = ui.colors
local W, H, ROW = 370, 234, 22

local counter = {}

local menu, merchant, reply

---@param thing Thing
function counter.enter(thing)
  local x, y = ui.middle(W, H)
  menu, merchant = Menu(#items, x + 142, y + H - 33, W - 152, ROW), thing
  menu.previews = true
  reply = "A customer! And a live one, too."
end

function counter.update()
  local chosen = menu:update()
  if chosen then
    local bought
    bought, reply = store.buy(session.run, merchant, items[chosen])
    if not bought then
      sounds.play("refuse")
    end
  elseif input.pressed("cancel") or ui.clickedToClose(W, H) then
    stack.close()
  end
end

---@param who Hero
---@param row integer
local function drawWare(who, row)
  local item, y = items[row], menu:bottomOf(row)
  local inStock, price, owned = (merchant.stock[item.id] or 0) > 0, store.price(who, item), pack.count(who, item.id)
  tint(255, inStock and 255 or 80)
  sprite(art.frame(item.id), menu.x + 11, y + ROW // 2)
  noTint()
  ui.text(item.name, menu.x + 24, y + 5, inStock and colors.bright or colors.dim)
  if owned > 0 then
    ui.text("have " .. owned, menu.x + 118, y + 5, colors.dim)
  end
  local ink = not inStock and colors.dim or price <= who.gold and colors.gold or colors.bad
  ui.right(inStock and price .. " gold" or "sold out", menu.x + menu.width - 5, y + 5, ink)
end

function counter.draw()
  local who = session.run.hero
  local x, y = ui.window(W, H, "The Mole's Emporium", "Enter, click or a second tap: buy    Esc: leave")
  ui.box(x + 12, y + H - 112, 120, 76, colors.ink)
  art.halo(x + 72, y + H - 74, 76, 150)
  sprite(art.frame(ElapsedTime % 1.4 < 0.7 and "merchant1" or "merchant2"), x + 72, y + H - 76, 64, 64)
  ui.paragraph(reply, x + 14, y + H - 117, 118, colors.plain)
  ui.rule(x + 12, y + 76, 120)
  ui.paragraph(items[menu.selected].about, x + 14, y + 71, 118, colors.paper)
  sprite(art.frame("gold1"), x + 20, y + 14)
  ui.text("Gold: " .. who.gold, x + 30, y + 8, colors.gold)
  menu:drawHighlight()
  for row = 1, #items do
    drawWare(who, row)
  end
end

return counter
