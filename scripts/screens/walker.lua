-- Turns held keys, clicks and taps into steps, at a walking pace.

local controls = require "controls"
local route = require "rules.route"
local sight = require "rules.sight"
local turn = require "rules.turn"

-- In frames. A held key waits a little before it repeats, and repeats slowly while a monster is in sight.
local FIRST_REPEAT, STRIDE, WARY_STRIDE = 13, 8, 16

---@class Walker
---@field run Run
---@field rest integer The frames until the next step that needs no new press.
---@field held? Direction
---@field steps GridCell[] What is left of a clicked route.
---@field threats integer How many monsters were in sight when it was clicked.
---@overload fun(run: Run): Walker
local Walker = class()

---@param run Run
function Walker:init(run)
  self.run, self.rest, self.steps, self.threats = run, 0, {}, 0
end

function Walker:stop()
  self.held, self.steps = nil, {}
end

---Sets off for a cell; the lamplighter's own means to wait there.
---@param cell GridCell
function Walker:walkTo(cell)
  local run = self.run
  self:stop()
  if run.level.distance(cell, run.hero) == 0 then
    turn.wait(run)
  else
    local adjacent = run.level.distance(cell, run.hero) == 1
    self.steps = adjacent and { cell } or route.towards(run, cell)
    self.threats, self.rest = #sight.threats(run), 0
  end
end

---Takes the next step of the route, and gives it up at any sign of danger.
function Walker:followRoute()
  local run, step = self.run, self.steps[1]
  local level, health, fighting = run.level, run.hero.health, run.level:monsterAt(step.x, step.y)
  local tookTurn = level.distance(step, run.hero) == 1 and turn.move(run, step.x - run.hero.x, step.y - run.hero.y)
  -- After opening a door or breaking a pot on the way, the same step is still to take.
  if level.distance(step, run.hero) == 0 or #self.steps == 1 then
    table.remove(self.steps, 1)
  end
  local hurt = run.hero.health < health - (run.hero.poisoned > 0 and 1 or 0)
  if not tookTurn or fighting or hurt or level ~= run.level or #sight.threats(run) > self.threats then
    self:stop()
  end
  self.rest = STRIDE
end

function Walker:update()
  local run = self.run
  self.rest = self.rest - 1
  for _, direction in ipairs(controls.DIRECTIONS) do
    if input.pressed(direction.action) then
      self.held, self.steps, self.rest = direction, {}, FIRST_REPEAT
      turn.move(run, direction.x, direction.y)
      return
    end
  end
  local held = self.held
  if held and not input.down(held.action) then
    -- Rolling from one key to another and back carries on with the one that is still down.
    self.held = nil
    for _, direction in ipairs(controls.DIRECTIONS) do
      self.held = input.down(direction.action) and direction or self.held
    end
  elseif held and self.rest <= 0 and not run.warnedOf then
    turn.move(run, held.x, held.y)
    self.rest = #sight.threats(run) > 0 and WARY_STRIDE or STRIDE
  elseif self.steps[1] and self.rest <= 0 then
    self:followRoute()
  end
end

return Walker
