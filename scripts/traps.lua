-- Every kind of trap. Traps lie in plain view and can always be walked round: they catch the hasty and the cornered.

---@class TrapEntry
---@field name string
---@field level integer The first depth at which it appears.
---@field frames string[] Names from art/names.lua.
---@field message string What the log says when it is stepped on.
---@field sprung? string The frame that it shows afterwards. A trap without one works every time.
---@field damage? Range
---@field poison? integer For how many turns.
---@field soaks? integer How many turns of burning the torch loses.

---@type TrapEntry[]
return {
  {
    name = "Drip",
    level = 1,
    frames = { "puddle1", "puddle2" },
    message = "Cold water drips on your torch.",
    soaks = 40,
  },
  {
    name = "Iron Jaws",
    level = 2,
    frames = { "jaws" },
    sprung = "jawsShut",
    message = "Iron jaws snap shut on your leg!",
    damage = { 3, 6 },
  },
  {
    name = "Gas Vent",
    level = 3,
    frames = { "vent1", "vent2" },
    message = "Green gas hisses up round you.",
    poison = 15,
  },
}
