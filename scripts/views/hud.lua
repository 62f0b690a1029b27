-- What is laid over the dungeon: health, torch and purse, the minimap, the log, the belt of items and the buttons.
-- The parts that seldom change are painted into images, so that a frame needs only a few calls.

local art = require "views.art"
local depths = require "depths"
local hero = require "rules.hero"
local labels = require "views.labels"
local pack = require "rules.pack"
local ui = require "views.ui"

local colors = ui.colors
local BACKING = color(20, 15, 31, 215)
local MARGIN, SLOT, MAP_ZOOM = 4, 29, 2
local VITALS_W, VITALS_H, BAR_X, BAR_W = 118, 47, 20, 93
local LOG_LINES, LOG_TURNS = 4, 8
local BANNER_SECONDS = 4
local BUTTON_W, BUTTON_H, HELP_W = 38, 31, 36

---@alias HudAction "use"|"wait"|"torch"|"look"|"inventory"|"menu"|"map"|"help"

---Up the right edge from the belt, where a thumb rests.
---@type { action: HudAction, label: string }[]
local BUTTONS = {
  { action = "wait", label = "Wait" },
  { action = "torch", label = "Torch" },
  { action = "look", label = "Look" },
  { action = "inventory", label = "Pack" },
  { action = "menu", label = "Menu" },
}

---@class Panel
---@field x integer
---@field y integer
---@field w integer
---@field h integer
---@field picture image

---@class Hud
---@field world World
---@field items ItemEntry[] Those on the belt.
---@field vitals Panel
---@field map Panel
---@field belt Panel
---@field buttons Panel
---@field looking boolean Whether Look is on, so that a click names a thing and does nothing to it.
---@field depth string
---@field painted? string A summary of what the panels show.
---@overload fun(world: World): Hud
local Hud = class()

---@param x number
---@param y number
---@param w integer
---@param h integer
---@return Panel
local function panel(x, y, w, h)
  return { x = x, y = y, w = w, h = h, picture = image(w, h) }
end

---@param world World
function Hud:init(world)
  self.world, self.items = world, pack.usable()
  local mapW, mapH = world.level.width * MAP_ZOOM + 4, world.level.height * MAP_ZOOM + 15
  self.vitals = panel(MARGIN, HEIGHT - MARGIN - VITALS_H, VITALS_W, VITALS_H)
  self.map = panel(WIDTH - MARGIN - mapW, HEIGHT - MARGIN - mapH, mapW, mapH)
  self.belt = panel(WIDTH - MARGIN - #self.items * SLOT, MARGIN, #self.items * SLOT, SLOT + 1)
  self.buttons = panel(WIDTH - MARGIN - BUTTON_W, MARGIN + SLOT + 3, BUTTON_W, #BUTTONS * BUTTON_H)
  self.looking = false
  self.depth = ("Depth %d of %d"):format(world.run.depth, #depths)
end

---@param who Hero
function Hud:paint(who)
  setContext(self.vitals.picture)
  background(0, 0)
  ui.box(0, 0, VITALS_W, VITALS_H, BACKING)
  sprite(art.frame("heart"), 10, 37)
  sprite(art.frame(who.lit and "torch" or "torchOut"), 10, 23)
  sprite(art.frame("gold1"), 10, 9)
  sprite(art.frame("keyIcon"), 74, 9)
  ui.bar(BAR_X, 33, BAR_W, 9, 0, colors.blood)
  ui.bar(BAR_X, 31, BAR_W, 1, 0, colors.sky)
  ui.bar(BAR_X, 20, BAR_W, 5, 0, colors.flame)

  setContext(self.map.picture)
  background(0, 0)
  ui.box(0, 0, self.map.w, self.map.h, BACKING)

  setContext(self.belt.picture)
  background(0, 0)
  for slot, item in ipairs(self.items) do
    local x, count = (slot - 1) * SLOT + 1, pack.count(who, item.id)
    ui.box(x, 0, SLOT - 1, SLOT - 1, BACKING)
    tint(255, count > 0 and 255 or 45)
    sprite(art.frame(item.id), x + SLOT // 2, SLOT // 2)
    if count > 0 then
      ui.text(tostring(slot), x + 2, SLOT - 13, colors.dim)
      ui.right(tostring(count), x + SLOT - 2, -1, colors.bright)
    end
  end
  noTint()

  setContext(self.buttons.picture)
  background(0, 0)
  for row, button in ipairs(BUTTONS) do
    local y, isOn = (row - 1) * BUTTON_H, button.action == "look" and self.looking
    ui.box(0, y, BUTTON_W, BUTTON_H - 2, isOn and colors.leather or BACKING)
    ui.centred(button.label, BUTTON_W // 2, y + 8, isOn and colors.gold or colors.plain)
  end
  setContext()
end

---Paints the panels again if what they show has changed.
function Hud:refresh()
  local who, summary = self.world.run.hero, { art.edition }
  for slot, item in ipairs(self.items) do
    summary[slot + 1] = pack.count(who, item.id)
  end
  local painted = table.concat(summary, " ") .. tostring(who.lit) .. tostring(self.looking)
  if painted ~= self.painted then
    self.painted = painted
    self:paint(who)
  end
end

---@param looking boolean
function Hud:setLooking(looking)
  self.looking = looking
  self:refresh()
end

---@param who Hero
function Hud:drawVitals(who)
  local x, y = self.vitals.x, self.vitals.y
  local failing = who.health * 4 <= who.maxHealth and ElapsedTime % 0.6 < 0.3
  local health, fuel = math.ceil(BAR_W * who.health / who.maxHealth), math.ceil(BAR_W * who.fuel / hero.FULL_TORCH)
  fill(failing and colors.bad or who.poisoned > 0 and colors.moss or colors.blood)
  rect(x + BAR_X, y + 33, health, 9)
  fill(who.lit and colors.flame or colors.dim)
  rect(x + BAR_X, y + 20, fuel, 5)
  fill(255, 70)
  rect(x + BAR_X, y + 41, health, 1)
  rect(x + BAR_X, y + 24, fuel, 1)
  fill(colors.sky)
  rect(x + BAR_X, y + 31, BAR_W * who.experience // hero.experienceNeeded(who), 1)
  fill(colors.bright)
  text(who.health .. "/" .. who.maxHealth, x + BAR_X + 3, y + 31)
  fill(colors.gold)
  text("Gold: " .. who.gold, x + 19, y + 3)
  text("Keys: " .. who.keys, x + 81, y + 3)

  if who.poisoned > 0 then
    y = y - 11
    ui.text("Poisoned", x + 2, y - 2, colors.good)
  end
  if who.drained > 0 then
    y = y - 11
    ui.text("Drained", x + 2, y - 2, colors.violet)
  end
  if not who.lit then
    ui.text("In the dark", x + 2, y - 13, colors.dim)
  end
end

---@param run Run
local function drawLog(run)
  local log = run.log
  for age = 0, math.min(LOG_LINES, #log) - 1 do
    local line = log[#log - age]
    local turns = run.turns - line.turn
    if turns > LOG_TURNS then
      return
    end
    local ink, y = colors[line.tone], MARGIN + age * 11
    fill(BACKING)
    rect(MARGIN, y, textSize(line.text) + 5, 11)
    fill(ink.r, ink.g, ink.b, turns > 1 and 140 or 255)
    text(line.text, MARGIN + 3, y - 1)
  end
end

---@param part Panel
local function drawPanel(part)
  sprite(part.picture, part.x + part.w / 2, part.y + part.h / 2)
end

function Hud:draw()
  local run, map = self.world.run, self.map
  drawPanel(self.vitals)
  drawPanel(self.belt)
  drawPanel(self.buttons)
  drawPanel(map)
  self:drawVitals(run.hero)
  self.world.minimap:draw(map.x + 2, map.y + 13, MAP_ZOOM)
  fill(colors.dim)
  text(self.depth, map.x + 20, map.y)
  ui.right(labels.action("help", "keys") .. ": help", self.buttons.x - MARGIN, MARGIN + SLOT - 1, colors.dim)
  drawLog(run)
  if self.looking then
    ui.outlined("Tap a thing to name it, or Look to go on.", WIDTH // 2 + 13, HEIGHT - 18, colors.gold, 255)
  end
end

---What a click would do, if the mouse is over a part of the HUD.
---@return HudAction?
---@return ItemEntry?
function Hud:underMouse()
  local belt, buttons, map, vitals = self.belt, self.buttons, self.map, self.vitals
  local x, y = input.mouse()
  -- The belt and the buttons reach to the edge of the screen, so that a near miss is not a walk.
  if ui.isMouseIn(belt.x, 0, belt.w + MARGIN, buttons.y) then
    return "use", self.items[math.min(#self.items, (x - belt.x) // SLOT + 1)]
  elseif ui.isMouseIn(buttons.x, buttons.y, buttons.w + MARGIN, buttons.h) then
    return BUTTONS[(y - buttons.y) // BUTTON_H + 1].action
  end
  return ui.isMouseIn(map.x, map.y, map.w, map.h) and "map"
    or ui.isMouseIn(buttons.x - HELP_W, belt.y + SLOT, HELP_W, ui.LINE) and "help"
    or ui.isMouseIn(vitals.x, vitals.y + 16, vitals.w, 13) and "torch"
    or ui.isMouseIn(vitals.x, vitals.y, vitals.w, vitals.h) and "inventory"
    or nil
end

---Draws a label by the mouse.
---@param words string
function Hud.drawTooltip(words)
  local mouseX, mouseY = input.mouse()
  local w = textSize(words) + 7
  local x, y = math.max(0, math.min(WIDTH - w, mouseX - w / 2)) // 1, math.min(HEIGHT - 14, mouseY + 10) // 1
  ui.box(x, y, w, 14, BACKING)
  ui.text(words, x + 4, y + 1, colors.bright)
end

---Announces the depth, and fades away.
---@param age number The seconds since the lamplighter arrived.
function Hud:drawBanner(age)
  if age < BANNER_SECONDS then
    local plan, alpha = depths[self.world.run.depth], math.min(255, 600 * age, 300 * (BANNER_SECONDS - age))
    local x, y, half = WIDTH // 2, 46, textSize(plan.arrival) // 2 + 10
    ui.box(x - half, y - 4, 2 * half, 40, color(BACKING.r, BACKING.g, BACKING.b, alpha * 0.8))
    ui.heading(plan.name, x, y + 10, colors.gold, alpha)
    ui.centred(plan.arrival, x, y, colors.bright, alpha)
  end
end

return Hud
