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
local W, H, ROW = 350, 218, 17

local counter = {}

local menu, merchant, reply

---@param thing Thing
function counter.enter(thing)
  local x, y = ui.middle(W, H)
  menu, merchant = Menu(#items, x + 122, y + H - 36, W - 132, ROW), thing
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
  elseif input.pressed("cancel") then
    stack.close()
  end
end

---@param who Hero
---@param row integer
local function drawWare(who, row)
  local item, y = items[row], menu:bottomOf(row)
  local inStock, price, owned = (merchant.stock[item.id] or 0) > 0, store.price(who, item), pack.count(who, item.id)
  tint(255, inStock and 255 or 80)
  sprite(art.frame(item.id), menu.x + 11, y + 8)
  noTint()
  ui.text(item.name, menu.x + 24, y + 2, inStock and colors.bright or colors.dim)
  if owned > 0 then
    ui.text("have " .. owned, menu.x + 118, y + 2, colors.dim)
  end
  local ink = not inStock and colors.dim or price <= who.gold and colors.gold or colors.bad
  ui.right(inStock and price .. " gold" or "sold out", menu.x + menu.width - 5, y + 2, ink)
end

function counter.draw()
  local who = session.run.hero
  local x, y = ui.window(W, H, "The Mole's Emporium", "Enter: buy    Esc or right click: leave")
  ui.box(x + 12, y + H - 112, 100, 76, colors.ink)
  art.halo(x + 62, y + H - 74, 76, 150)
  sprite(art.frame(ElapsedTime % 1.4 < 0.7 and "merchant1" or "merchant2"), x + 62, y + H - 76, 64, 64)
  ui.paragraph(reply, x + 14, y + H - 117, 98, colors.plain)
  sprite(art.frame("gold1"), x + 20, y + 37)
  ui.text("Gold: " .. who.gold, x + 30, y + 31, colors.gold)
  menu:drawHighlight()
  for row = 1, #items do
    drawWare(who, row)
  end
  ui.rule(x + 10, y + 22, W - 20)
  ui.centred(items[menu.selected].about, x + W // 2, y + 5, colors.paper)
end

return counter
