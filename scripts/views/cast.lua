-- Everyone on stage: a puppet for the lamplighter, for each monster in sight and for the newly dead.

local Puppet = require "views.puppet"
local art = require "views.art"
local sight = require "rules.sight"
local ui = require "views.ui"

local HERO_FRAMES = {
  idle = { "hero1", "hero2" },
  moving = { "heroStep1", "heroStep2" },
  hit = { "heroHit" },
  dead = { "heroFall", "heroDead" },
}
local CORPSE_SECONDS, ALERT_SECONDS = 3, 0.7
-- A hiding monster shows its last `hide` frame for a moment this often, for those who watch.
local PEEK_EVERY, PEEK_SECONDS = 5, 0.25

---@class Cast
---@field run Run
---@field hero Puppet
---@field puppets table<Monster, Puppet>
---@field shown Monster[] In sight, from the back to the front.
---@field corpses { monster: Monster, puppet: Puppet, diedAt: number }[]
---@field alerted table<Monster, number> When each noticed the lamplighter.
---@overload fun(run: Run): Cast
local Cast = class()

---@param run Run
function Cast:init(run)
  self.run, self.hero = run, Puppet(run.hero)
  self.puppets, self.shown, self.corpses, self.alerted = {}, {}, {}, {}
end

---@param who GridCell
---@return Puppet?
function Cast:puppetOf(who)
  return who == self.run.hero and self.hero or self.puppets[who]
end

---@param event GameEvent
function Cast:react(event)
  local actor, subject = event.by and self:puppetOf(event.by), self:puppetOf(event.at)
  if actor then
    actor:lunge(event.by, event.at)
  end
  local monster = event.at --[[@as Monster]]
  if subject and (event.kind == "hurt" or event.kind == "wound") then
    subject:reel()
  elseif subject and event.kind == "kill" then
    table.insert(self.corpses, { monster = monster, puppet = subject, diedAt = ElapsedTime })
  elseif event.kind == "notice" then
    self.alerted[monster] = ElapsedTime
  end
end

---@param a Monster
---@param b Monster
---@return boolean
local function isBehind(a, b)
  return a.y > b.y or (a.y == b.y and a.x < b.x)
end

---Works out who is in sight, after a turn.
function Cast:refresh()
  local run, shown, puppets = self.run, {}, {}
  local light, seen, width = run.sight.light, run.level.seen, run.level.width
  for _, monster in ipairs(run.level.monsters) do
    local index = (monster.y - 1) * width + monster.x
    if (light[index] or 0) > 0 or (monster.state == "hiding" and seen[index]) then
      shown[#shown + 1], puppets[monster] = monster, self.puppets[monster] or Puppet(monster)
    end
  end
  table.sort(shown, isBehind)
  self.shown, self.puppets = shown, puppets
end

function Cast:update()
  self.hero:update(self.run.hero, HERO_FRAMES, self.run.outcome == "died" and "dead" or nil)
  for _, monster in ipairs(self.shown) do
    self.puppets[monster]:update(monster, monster.entry.frames)
  end
  for _, corpse in ipairs(self.corpses) do
    corpse.puppet:update(corpse.monster, corpse.monster.entry.frames, "dead")
  end
  if self.corpses[1] and ElapsedTime > self.corpses[1].diedAt + CORPSE_SECONDS then
    table.remove(self.corpses, 1)
  end
end

---Draws what belongs to the floor and shares its light: the dead, shadows, and monsters that pass for furniture.
function Cast:drawBelowLight()
  for _, corpse in ipairs(self.corpses) do
    tint(255, math.min(255, 255 * (corpse.diedAt + CORPSE_SECONDS - ElapsedTime)))
    corpse.puppet:draw()
  end
  noTint()
  for _, monster in ipairs(self.shown) do
    local puppet = self.puppets[monster]
    if monster.state == "hiding" then
      local frames = monster.entry.frames.hide or monster.entry.frames.moving
      local peeking = (ElapsedTime + monster.x) % PEEK_EVERY < PEEK_SECONDS
      sprite(art.frame(frames[peeking and #frames or 1]), puppet.x, puppet.y)
    else
      sprite(art.frame("shadow"), puppet.x, puppet.y)
    end
  end
  sprite(art.frame("shadow"), self.hero.x, self.hero.y)
end

function Cast:drawHero()
  local who, puppet = self.run.hero, self.hero
  local x, y = puppet:position()
  local burning = who.lit and self.run.outcome ~= "died"
  if burning then
    art.halo(x + 4 * puppet.facing, y + 3, 128, 72)
  else
    tint(150, 150, 205)
  end
  puppet:draw()
  noTint()
  if burning then
    art.flame(x + 5 * puppet.facing, y + 6, 0)
  end
  if self.run.outcome == "won" then
    art.halo(x, y + 14, 128, 220)
    sprite(art.frame("ember1"), x, y + 15)
  end
end

---@param monster Monster
function Cast:drawMonster(monster)
  local puppet = self.puppets[monster]
  -- Monsters are dimmed less than the floor, so that nothing in sight is ever hard to make out.
  local light = math.min(1, 0.55 + sight.lightAt(self.run, monster))
  tint(255 * light, 255 * light, 120 + 135 * light)
  puppet:draw()
  noTint()
  local top = puppet.y + puppet.animation:frame().height - 5
  if monster.health < monster.maxHealth then
    ui.bar(puppet.x - 6, top, 12, 1, monster.health / monster.maxHealth, ui.colors.bad)
  end
  if monster.state == "fleeing" then
    sprite(art.frame("afraid"), puppet.x - 7 * puppet.facing, top - 2)
  elseif ElapsedTime < (self.alerted[monster] or -math.huge) + ALERT_SECONDS then
    sprite(art.frame("alert"), puppet.x, top + 5)
  end
end

function Cast:drawAboveLight()
  local heroDrawn = false
  for _, monster in ipairs(self.shown) do
    if not heroDrawn and monster.y < self.run.hero.y then
      self:drawHero()
      heroDrawn = true
    end
    if monster.state ~= "hiding" then
      self:drawMonster(monster)
    end
  end
  if not heroDrawn then
    self:drawHero()
  end
end

return Cast
