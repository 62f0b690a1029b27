-- What can be found and bought. rules/pack.lua says what each one does.

---@class ItemEntry
---@field id string Its name in saves, and the name of its frame.
---@field name string
---@field about string
---@field price integer
---@field loot? number How often it is found, beside the others. Never unless given.
---@field improves? "strength"|"armour"|"speed" Gear raises this for good, and costs more each time.

---@type ItemEntry[]
return {
  { id = "potion", name = "Healing Potion", about = "Restores half of your health.", price = 35, loot = 2 },
  {
    id = "antidote",
    name = "Antidote",
    about = "Cures poison and draining, and heals a little.",
    price = 15,
    loot = 2,
  },
  { id = "torch", name = "Spare Torch", about = "Lights itself when the old one burns out.", price = 20, loot = 2 },
  {
    id = "powder",
    name = "Flash Powder",
    about = "Burns every monster in sight and puts it to flight.",
    price = 35,
    loot = 2,
  },
  {
    id = "blink",
    name = "Blink Potion",
    about = "Whisks you back to where you entered this depth.",
    price = 25,
    loot = 1,
  },
  { id = "scroll", name = "Old Map", about = "Shows the whole of this depth.", price = 20, loot = 1 },
  { id = "sword", name = "Keener Blade", about = "Adds 1 to your strength.", price = 50, improves = "strength" },
  { id = "mail", name = "Thicker Mail", about = "Adds 1 to your armour.", price = 55, improves = "armour" },
  { id = "boots", name = "Lighter Boots", about = "Adds 1 to your speed.", price = 40, improves = "speed" },
}
