-- The merchant's stock and prices.

local items = require "items"
local pack = require "rules.pack"
local report = require "rules.report"

local store = {}

---One of everything.
---@return table<string, integer>
function store.freshStock()
  local stock = {}
  for _, item in ipairs(items) do
    stock[item.id] = 1
  end
  return stock
end

---@param who Hero
---@param item ItemEntry
---@return integer
function store.price(who, item)
  return item.price + (item.improves and pack.count(who, item.id) * item.price // 2 or 0)
end

---@param run Run
---@param merchant Thing
---@param item ItemEntry
---@return boolean bought
---@return string reply What the merchant says.
function store.buy(run, merchant, item)
  local who, price, left = run.hero, store.price(run.hero, item), merchant.stock[item.id] or 0
  if left == 0 then
    return false, "Sold out. Try my cousin, one floor down."
  elseif who.gold < price then
    return false, ("You are %d short, and I don't do credit."):format(price - who.gold)
  end
  who.gold, merchant.stock[item.id] = who.gold - price, left - 1
  pack.add(who, item.id)
  report.say(run, "gold", "You buy the %s for %d gold.", item.name, price)
  report.event(run, "buy", merchant)
  return true, "A fine choice. No refunds."
end

return store
