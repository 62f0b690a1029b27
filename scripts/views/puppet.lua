-- The moving picture of the lamplighter or of a monster. The rules jump from cell to cell; a puppet glides after.

local art = require "views.art"

local SPEED, LEAP = 2, 4 * art.CELL -- pixels a frame, and the distance beyond which it does not glide
local LUNGE_FRAMES, LUNGE_REACH, HIT_FRAMES = 10, 6, 12
local FPS = { moving = 5, idle = 2.5, hit = 8, attack = 10, dead = 6, hide = 1 }
local NEXT_BEST = { idle = "moving", attack = "moving", hide = "moving" }

---@class Puppet
---@field x number
---@field y number
---@field facing integer 1 for right, and -1 for left.
---@field walking integer The frames left of its walk, counted down as are `lunging` and `reeling`.
---@field lunging integer
---@field reeling integer
---@field lungeX integer
---@field lungeY integer
---@field pose? string
---@field edition? integer Of the art that `animation` was made from.
---@field animation Animation
---@overload fun(cell: GridCell): Puppet
local Puppet = class()

---@param cell GridCell
function Puppet:init(cell)
  self.x, self.y = art.centre(cell)
  self.facing, self.walking, self.lunging, self.reeling = 1, 0, 0, 0
  self.lungeX, self.lungeY = 0, 0
end

---@param value number
---@return integer
local function sign(value)
  return value > 0 and 1 or value < 0 and -1 or 0
end

---@param from GridCell
---@param at GridCell
function Puppet:lunge(from, at)
  self.lunging, self.lungeX, self.lungeY = LUNGE_FRAMES, sign(at.x - from.x), sign(at.y - from.y)
  self.facing = self.lungeX ~= 0 and self.lungeX or self.facing
end

function Puppet:reel()
  self.reeling = HIT_FRAMES
end

---@param cell GridCell
function Puppet:glideTo(cell)
  local x, y = art.centre(cell)
  local dx, dy = x - self.x, y - self.y
  local distance = math.abs(dx) + math.abs(dy)
  if distance > 0 then
    -- It hurries when it has fallen more than a cell behind.
    local step = distance > LEAP and distance or math.max(SPEED, distance // 8)
    self.x = self.x + sign(dx) * math.min(step, math.abs(dx))
    self.y = self.y + sign(dy) * math.min(step, math.abs(dy))
    self.facing, self.walking = dx ~= 0 and sign(dx) or self.facing, 4
  end
end

---@param cell GridCell Where the rules have it.
---@param frames table<string, string[]>
---@param pose? string Such as "dead", which overrules what it is doing.
function Puppet:update(cell, frames, pose)
  self.walking, self.lunging, self.reeling = self.walking - 1, self.lunging - 1, self.reeling - 1
  self:glideTo(cell)
  pose = pose or self.reeling > 0 and "hit" or self.lunging > 0 and "attack" or self.walking > 0 and "moving" or "idle"
  pose = frames[pose] and pose or NEXT_BEST[pose]
  if pose ~= self.pose or self.edition ~= art.edition then
    self.pose, self.edition = pose, art.edition
    self.animation =
      animation(art.frames(frames[pose]), { fps = FPS[pose], loop = pose == "dead" and "once" or "loop" })
  end
  self.animation:update()
end

---Where it is drawn, with the lunge and the hop of its walk.
---@return number x
---@return number y
function Puppet:position()
  local reach = math.max(0, self.lunging) * LUNGE_REACH // LUNGE_FRAMES
  local hop = self.walking > 0 and (self.x + self.y) % art.CELL < 6 and 1 or 0
  return self.x + self.lungeX * reach, self.y + self.lungeY * reach + 2 + hop
end

function Puppet:draw()
  local frame, x, y = self.animation:frame(), self:position()
  local flashing = self.reeling > HIT_FRAMES - 5
  if flashing then
    spriteFlash(255, 255, 255)
  end
  sprite(frame, x, y + (frame.height - art.CELL) // 2, frame.width * self.facing, frame.height)
  if flashing then
    noSpriteFlash()
  end
end

return Puppet
