-- What is laid over the dungeon: health, torch and purse, the minimap, the log and the belt of items.

local art = require "views.art"
local depths = require "depths"
local hero = require "rules.hero"
local pack = require "rules.pack"
local ui = require "views.ui"

local colors = ui.colors
local BACKING = color(20, 15, 31, 205)
local MARGIN, SLOT, MAP_ZOOM = 4, 22, 2
local LOG_LINES, LOG_TURNS = 4, 8

local hud = {}

---@param run Run
local function drawVitals(run)
  local who, top = run.hero, HEIGHT - MARGIN
  ui.box(MARGIN, top - 47, 118, 47, BACKING)
  local failing = who.health * 4 <= who.maxHealth and ElapsedTime % 0.6 < 0.3
  sprite(art.frame("heart"), 14, top - 10 + (failing and 1 or 0))
  local blood = failing and colors.bad or who.poisoned > 0 and colors.moss or colors.blood
  ui.bar(24, top - 14, 93, 9, who.health / who.maxHealth, blood)
  ui.centred(who.health .. "/" .. who.maxHealth, 70, top - 16, colors.bright)
  ui.bar(24, top - 16, 93, 1, who.experience / hero.experienceNeeded(who), colors.sky)
  ui.bar(24, top - 27, 93, 5, who.fuel / hero.FULL_TORCH, who.lit and colors.flame or colors.dim)
  sprite(art.frame(who.lit and "torch" or "torchOut"), 14, top - 24)
  sprite(art.frame("gold1"), 14, top - 38)
  ui.text("Gold: " .. who.gold, 23, top - 44, colors.gold)
  sprite(art.frame("keyIcon"), 78, top - 38)
  ui.text("Keys: " .. who.keys, 85, top - 44, who.keys > 0 and colors.gold or colors.dim)

  local y = top - 60
  local function status(applies, words, ink)
    if applies then
      ui.text(words, MARGIN + 2, y, ink)
      y = y - 10
    end
  end
  status(who.poisoned > 0, "Poisoned", colors.good)
  status(who.drained > 0, "Drained", colors.violet)
  status(not who.lit, "In the dark", colors.dim)
end

---@param level Level
---@return integer x
---@return integer y
---@return integer w
---@return integer h
local function mapBox(level)
  local w, h = level.width * MAP_ZOOM + 4, level.height * MAP_ZOOM + 15
  return WIDTH - MARGIN - w, HEIGHT - MARGIN - h, w, h
end

---@param world World
local function drawMap(world)
  local x, y, w, h = mapBox(world.level)
  ui.box(x, y, w, h, BACKING)
  world.minimap:draw(x + 2, y + 13, MAP_ZOOM)
  ui.centred("Depth " .. world.run.depth .. " of " .. #depths, x + w // 2, y, colors.dim)
end

---@param run Run
local function drawLog(run)
  local log = run.log
  for age = 0, math.min(LOG_LINES, #log) - 1 do
    local line = log[#log - age]
    local turns = run.turns - line.turn
    if turns <= LOG_TURNS then
      ui.text(line.text, MARGIN + 2, 3 + age * 11, colors[line.tone], turns <= 1 and 255 or 130)
    end
  end
end

---@param slot integer
---@param slots integer
---@return integer x
local function slotLeft(slot, slots)
  return WIDTH - MARGIN + 1 - (slots - slot + 1) * (SLOT + 1)
end

---@param who Hero
local function drawBelt(who)
  local belt = pack.usable()
  for slot, item in ipairs(belt) do
    local x, count = slotLeft(slot, #belt), pack.count(who, item.id)
    ui.box(x, MARGIN, SLOT, SLOT, BACKING)
    tint(255, count > 0 and 255 or 45)
    sprite(art.frame(item.id), x + SLOT // 2 + 1, MARGIN + SLOT // 2 + 1)
    if count > 0 then
      ui.text(tostring(slot), x + 2, MARGIN + 10, colors.dim)
      ui.right(tostring(count), x + SLOT - 1, MARGIN - 1, colors.bright)
    end
  end
  noTint()
  ui.right("H: help", WIDTH - MARGIN, MARGIN + SLOT, colors.faint)
end

---@param world World
function hud.draw(world)
  drawVitals(world.run)
  drawMap(world)
  drawLog(world.run)
  drawBelt(world.run.hero)
end

---What a click would do, if the mouse is over a part of the HUD.
---@param level Level
---@return "use"|"map"|"torch"|"help"|"inventory"|nil
---@return ItemEntry?
function hud.underMouse(level)
  local belt = pack.usable()
  for slot, item in ipairs(belt) do
    if ui.isMouseIn(slotLeft(slot, #belt), MARGIN, SLOT + 1, SLOT) then
      return "use", item
    end
  end
  return ui.isMouseIn(mapBox(level)) and "map"
    or ui.isMouseIn(WIDTH - MARGIN - 36, MARGIN + SLOT, 36, ui.LINE) and "help"
    or ui.isMouseIn(MARGIN, HEIGHT - MARGIN - 31, 118, 13) and "torch"
    or ui.isMouseIn(MARGIN, HEIGHT - MARGIN - 47, 118, 47) and "inventory"
    or nil
end

---Draws a label by the mouse.
---@param words string
function hud.tooltip(words)
  local mouseX, mouseY = input.mouse()
  local w = textSize(words) + 7
  local x, y =
    math.floor(math.max(0, math.min(WIDTH - w, mouseX - w / 2))), math.floor(math.min(HEIGHT - 14, mouseY + 10))
  ui.box(x, y, w, 14, BACKING)
  ui.text(words, x + 4, y + 1, colors.bright)
end

---Announces a depth, and fades away.
---@param depth integer
---@param age number The seconds since the lamplighter arrived.
function hud.banner(depth, age)
  local alpha = math.min(255, 600 * age, 300 * (4 - age))
  if alpha > 0 then
    local x, y, w = WIDTH // 2, 42, textSize(depths[depth].arrival) // 2 * 2 + 20
    ui.box(x - w // 2, y - 4, w, 40, color(BACKING.r, BACKING.g, BACKING.b, alpha * 0.8))
    ui.heading(depths[depth].name, x, y + 10, colors.gold, alpha)
    ui.centred(depths[depth].arrival, x, y, colors.bright, alpha)
  end
end

return hud
