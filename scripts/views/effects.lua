-- What flies about when something happens: sparks, rising numbers and the sweep of a blade.

local art = require "views.art"
local ui = require "views.ui"

local colors = ui.colors
local FLOAT_SECONDS, SLASH_SECONDS = 0.7, 0.14

---@class Effect
---@field words? string A format for the event's amount.
---@field ink color
---@field sparks? integer How many are thrown out, and fall.
---@field motes? integer How many drift upwards.

---By the kind of event.
---@type table<string, Effect>
local EFFECTS = {
  wound = { words = "%d", ink = colors.bright, sparks = 6 },
  hurt = { words = "-%d", ink = colors.bad, sparks = 10 },
  sicken = { words = "-%d", ink = colors.good, motes = 4 },
  miss = { words = "miss", ink = colors.dim },
  kill = { ink = colors.violet, motes = 10 },
  heal = { words = "+%d", ink = colors.good, motes = 10 },
  rank = { words = "Rank up!", ink = colors.sky, motes = 30 },
  gold = { words = "+%d", ink = colors.gold, sparks = 8 },
  key = { ink = colors.gold, motes = 10 },
  item = { ink = colors.bright, motes = 8 },
  unlock = { ink = colors.gold, sparks = 12 },
  smash = { ink = colors.brass, sparks = 14 },
  trap = { ink = colors.plain, sparks = 12 },
  kindle = { ink = colors.flame, motes = 16 },
  douse = { ink = colors.dim, motes = 10 },
  appear = { ink = colors.sky, motes = 12 },
  blink = { ink = colors.sky, motes = 30 },
  flash = { ink = colors.bright, sparks = 60 },
  won = { ink = colors.gold, motes = 80 },
}

---@class Effects
---@field emitters table<Effect, Emitter>
---@field active Emitter[] Those with particles alive.
---@field floaters { words: string, ink: color, x: integer, y: integer, born: number }[]
---@field slash? { x: integer, y: integer, facing: integer, born: number }
---@overload fun(): Effects
local Effects = class()

function Effects:init()
  self.emitters, self.active, self.floaters = {}, {}, {}
end

---@param effect Effect
---@return Emitter
local function makeEmitter(effect)
  local ink = effect.ink
  return emitter {
    shape = "square",
    size = { 2, 2, 1 },
    color = { colors.bright, ink, ink, color(ink.r, ink.g, ink.b, 0) },
    area = { 8, 8 },
    life = effect.sparks and { 0.25, 0.5 } or { 0.4, 0.9 },
    speed = effect.sparks and { 30, 80 } or { 5, 28 },
    gravity = vec2(0, effect.sparks and -200 or 40),
  }
end

---@param event GameEvent
function Effects:react(event)
  local effect = EFFECTS[event.kind]
  if not effect then
    return
  end
  local x, y = art.centre(event.at)
  local count = effect.sparks or effect.motes
  if count then
    local particles = self.emitters[effect] or makeEmitter(effect)
    self.emitters[effect] = particles
    if particles.count == 0 then
      table.insert(self.active, particles)
    end
    particles:burst(count, x, y + 2)
  end
  if effect.words then
    -- Numbers that start together in one place are stacked.
    for _, other in ipairs(self.floaters) do
      y = other.x == x and other.y == y and other.born == ElapsedTime and y + 9 or y
    end
    local words = effect.words:format(event.amount)
    table.insert(self.floaters, { words = words, ink = effect.ink, x = x, y = y, born = ElapsedTime })
  end
  if event.kind == "wound" and event.by then
    self.slash = { x = x, y = y, facing = event.by.x > event.at.x and -1 or 1, born = ElapsedTime }
  end
end

function Effects:update()
  for i = #self.active, 1, -1 do
    self.active[i]:update()
    if self.active[i].count == 0 then
      table.remove(self.active, i)
    end
  end
  while self.floaters[1] and ElapsedTime > self.floaters[1].born + FLOAT_SECONDS do
    table.remove(self.floaters, 1)
  end
end

function Effects:draw()
  local slash = self.slash
  if slash and ElapsedTime < slash.born + SLASH_SECONDS then
    local frame = art.frame(ElapsedTime < slash.born + SLASH_SECONDS / 2 and "slash1" or "slash2")
    sprite(frame, slash.x, slash.y + 2, art.CELL * slash.facing, art.CELL)
  end
  for _, particles in ipairs(self.active) do
    particles:draw()
  end
  for _, floater in ipairs(self.floaters) do
    local left = 1 - (ElapsedTime - floater.born) / FLOAT_SECONDS
    local rise = math.floor(10 * (1 - left ^ 3))
    ui.outlined(floater.words, floater.x, floater.y + 8 + rise, floater.ink, math.min(255, 900 * left))
  end
end

return Effects
