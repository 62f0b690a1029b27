-- The dungeon from top to bottom: how each depth looks, what it holds and its part of the story.

---@class DepthEntry
---@field name string
---@field tiles string The sheet in art/.
---@field scenery string[] What lies on its floors.
---@field hangings string[] What is on its walls.
---@field monsters integer
---@field locks integer The most rooms that are locked.
---@field levers integer The size of its puzzle, from 1 to 3.
---@field store? boolean
---@field arrival string Shown under its name.
---@field note string Left by the old lamplighter.

---@type DepthEntry[]
return {
  {
    name = "The Cellars",
    tiles = "cellars",
    scenery = { "rubble", "rubble", "grass", "bones" },
    hangings = { "crack", "banner", "chains" },
    monsters = 12,
    locks = 1,
    levers = 1,
    arrival = "The Cloud has stolen the Ember from the beacon. Bring it back.",
    note = "Apprentice, I told you to stay at home. Since you have not: light every sconce that you pass. "
      .. "Its warmth will mend you and its oil will feed your torch.\n\nAnd count a chest's teeth before you open it.",
  },
  {
    name = "The Cistern",
    tiles = "cistern",
    scenery = { "grass", "grass", "mushrooms", "rubble" },
    hangings = { "vines", "vines", "crack" },
    monsters = 14,
    locks = 2,
    levers = 2,
    store = true,
    arrival = "Water drips. Somewhere, someone is counting coins.",
    note = "The things down here see your flame long before they see you. Put it out, and you can creep up and "
      .. "strike twice as hard.\n\nThe mole is honest, for a mole. Buy his mail.",
  },
  {
    name = "The Catacombs",
    tiles = "catacombs",
    scenery = { "bones", "bones", "candles", "rubble" },
    hangings = { "niche", "niche", "crack" },
    monsters = 17,
    locks = 2,
    levers = 3,
    store = true,
    arrival = "Here lie the lamplighters who came before.",
    note = "I have found my own teacher's name on these walls. She wrote that the Cloud was once smoke from our "
      .. "beacon, and has been cold ever since it drifted off.\n\nThe widows are slow. Never let one bite first.",
  },
  {
    name = "The Frozen Deeps",
    tiles = "deeps",
    scenery = { "crystals", "crystals", "rubble", "bones" },
    hangings = { "crack", "chains", "crack" },
    monsters = 22,
    locks = 3,
    levers = 3,
    store = true,
    arrival = "Your breath hangs in the air. The footprints are fresh.",
    note = "Something has had my ankle, and I am slower than I was. I can hear thunder under the floor.\n\n"
      .. "If you are reading this, you have come further than I did at twice your age. Keep a potion for the end.",
  },
  {
    name = "The Cloud's Roost",
    tiles = "roost",
    scenery = { "candles", "bones", "mushrooms", "crystals" },
    hangings = { "banner", "chains", "banner" },
    monsters = 27,
    locks = 2,
    levers = 3,
    store = true,
    arrival = "Thunder, and a warm light that you would know anywhere.",
    note = "Do not fight it. I tried. The Cloud has eyes for nothing but flame, so do the one thing that I taught "
      .. "you never to do:\n\nput out your torch, and walk in the dark. I shall be behind a pot until it is over.",
  },
}
