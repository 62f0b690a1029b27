-- Every kind of monster. Living monsters refer to their entry, so an edit here shows while the game runs.

---@alias Range integer[] The least and the most.

---@class MonsterEntry
---@field name string
---@field level integer The first depth at which it appears.
---@field health Range Rolled when the monster is made, as are speed and strength.
---@field speed Range The lamplighter starts at 10; a monster of 20 acts twice in each of those turns.
---@field strength Range The most that one blow can do.
---@field verbs string[] For the log: "The Ghost chills you".
---@field frames table<string, string[]> Names from art/names.lua for `moving`, `hit` and `dead`.
---@field inflicts? "poison"|"drain"
---@field behaviour? "roam"|"ambush"|"guard" See rules/behaviours.lua. "roam" unless given.
---@field flies? boolean It passes over raised spikes.
---@field frequency? number How often it is drawn, beside others of its level. 1 unless given.
---@field gold? Range What it drops.

---@type MonsterEntry[]
return {
  {
    name = "Pink Slime",
    level = 1,
    health = { 1, 2 },
    speed = { 4, 10 },
    strength = { 1, 1 },
    verbs = { "slimes", "splatters", "oozes over" },
    frames = { moving = { "slime1", "slime2" }, hit = { "slimeHit" }, dead = { "slimeFall", "slimeDead" } },
  },
  {
    name = "Mimic",
    level = 1,
    health = { 10, 10 },
    speed = { 10, 10 },
    strength = { 10, 10 },
    verbs = { "chomps", "slams its lid on", "gnaws" },
    behaviour = "ambush",
    frequency = 0.25,
    gold = { 30, 50 },
    frames = {
      moving = { "mimic1", "mimic2" },
      hit = { "mimicHit" },
      dead = { "mimicFall", "mimicDead" },
      attack = { "mimicAttack", "mimic2" },
      idle = { "mimic2", "mimic2", "mimic1" },
      hide = { "chest", "mimicPeek" },
    },
  },
  {
    name = "Death Fly",
    level = 1,
    health = { 2, 3 },
    speed = { 8, 12 },
    strength = { 1, 1 },
    verbs = { "bites", "spits on", "buzzes into" },
    inflicts = "poison",
    flies = true,
    frames = { moving = { "fly1", "fly2" }, hit = { "flyHit" }, dead = { "flyFall", "flyDead" } },
  },
  {
    name = "Ghost",
    level = 1,
    health = { 1, 5 },
    speed = { 5, 9 },
    strength = { 1, 1 },
    verbs = { "chills", "haunts", "wails at" },
    flies = true,
    frames = { moving = { "ghost1", "ghost2" }, hit = { "ghostHit" }, dead = { "ghostFall", "ghostDead" } },
  },
  {
    name = "Toothhead",
    level = 2,
    health = { 4, 6 },
    speed = { 8, 15 },
    strength = { 1, 2 },
    verbs = { "gnashes at", "chews", "headbutts" },
    frames = {
      moving = { "toothhead1", "toothhead2" },
      hit = { "toothheadHit" },
      dead = { "toothheadFall", "toothheadDead" },
    },
  },
  {
    name = "Vampire Bat",
    level = 2,
    health = { 3, 8 },
    speed = { 5, 10 },
    strength = { 8, 10 },
    verbs = { "bites", "swoops on", "sinks its fangs into" },
    inflicts = "drain",
    flies = true,
    frequency = 0.6,
    frames = { moving = { "bat1", "bat2" }, hit = { "batHit" }, dead = { "batFall", "batDead" } },
  },
  {
    name = "Murder Hornet",
    level = 2,
    health = { 2, 3 },
    speed = { 8, 12 },
    strength = { 2, 4 },
    verbs = { "stings", "jabs", "dives at" },
    inflicts = "poison",
    flies = true,
    frames = { moving = { "hornet1", "hornet2" }, hit = { "hornetHit" }, dead = { "hornetFall", "hornetDead" } },
  },
  {
    name = "Serpent",
    level = 3,
    health = { 8, 14 },
    speed = { 8, 15 },
    strength = { 8, 12 },
    verbs = { "strikes", "bites", "coils round" },
    inflicts = "poison",
    frequency = 0.6,
    frames = { moving = { "serpent1", "serpent2" }, hit = { "serpentHit" }, dead = { "serpentFall", "serpentDead" } },
  },
  {
    name = "Yellow Widow",
    level = 3,
    health = { 1, 4 },
    speed = { 2, 5 },
    strength = { 9, 15 },
    verbs = { "bites", "pounces on", "stabs" },
    inflicts = "poison",
    frames = { moving = { "widow1", "widow2" }, hit = { "widowHit" }, dead = { "widowFall", "widowDead" } },
  },
  {
    name = "Poison Frog",
    level = 3,
    health = { 4, 8 },
    speed = { 2, 6 },
    strength = { 8, 11 },
    verbs = { "licks", "leaps at", "lashes" },
    inflicts = "poison",
    frames = { moving = { "frog1", "frog2" }, hit = { "frogHit" }, dead = { "frogFall", "frogDead" } },
  },
  {
    name = "Ankle Biter",
    level = 4,
    health = { 9, 18 },
    speed = { 3, 7 },
    strength = { 10, 15 },
    verbs = { "nips", "savages", "worries at" },
    frames = { moving = { "biter1", "biter2" }, hit = { "biterHit" }, dead = { "biterFall", "biterDead" } },
  },
  {
    name = "Cloud",
    level = 99,
    health = { 20, 20 },
    speed = { 20, 20 },
    strength = { 20, 20 },
    verbs = { "thunders at", "hails on", "hurls lightning at" },
    behaviour = "guard",
    flies = true,
    frames = { moving = { "cloud1", "cloud2", "cloud3" }, hit = { "cloudHit" }, dead = { "cloudFall", "cloudDead" } },
  },
}
