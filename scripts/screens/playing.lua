-- The dungeon itself: passes the input to the rules, and their events to the views.

local Hud = require "views.hud"
local Walker = require "screens.walker"
local World = require "views.world"
local controls = require "controls"
local labels = require "views.labels"
local session = require "session"
local sounds = require "views.sounds"
local soundtrack = require "views.soundtrack"
local stack = require "screens.stack"
local turn = require "rules.turn"
local ui = require "views.ui"

local SCREEN_ACTIONS = { "inventory", "map", "help", "menu" }
local BELT_KEYS = controls.BELT_KEYS
local HUD_HINTS = { wait = "Wait a turn", torch = "Torch", inventory = "Inventory", menu = "Menu", map = "Map" }
local FADE_SECONDS, ENDING_SECONDS, POINTING_SECONDS = 0.5, 1.5, 2.5

local playing = {}

---@type World
local world
---@type Hud
local hud
---@type Walker
local walker
---@type { at: number, place: integer? }?
local ending
local arrivedAt, flashedAt = 0, -math.huge
local mouse = { x = 0, y = 0, movedAt = -math.huge }

---Making a level and making its views are the two slowest jobs, so they get a frame each. The one between is black.
---@return boolean
local function isBetweenLevels()
  return not world or world.level ~= session.run.level
end

local function showLevel()
  world, walker, arrivedAt = World(session.run), Walker(session.run), ElapsedTime
  hud = Hud(world)
  soundtrack.arrive(session.run)
end

---@param name string
---@param ... any
local function open(name, ...)
  walker:stop()
  hud:setLooking(false)
  stack.open(name == "menu" and "pause" or name, ...)
end

---@param run Run
local function wait(run)
  walker:stop()
  turn.wait(run)
end

---@param run Run
local function click(run)
  local action, item = hud:underMouse()
  if action == "look" then
    walker:stop()
    hud:setLooking(not hud.looking)
  elseif hud.looking and (item or not action) then
    return
  elseif item then
    turn.use(run, item.id)
  elseif action == "wait" then
    wait(run)
  elseif action == "torch" then
    turn.toggleTorch(run)
  elseif action then
    open(action, world)
  elseif ui.isMouseIn(0, 0, WIDTH, HEIGHT) then
    walker:walkTo(world:cellUnderMouse())
  end
end

---@param run Run
local function readInput(run)
  for _, action in ipairs(SCREEN_ACTIONS) do
    if input.pressed(action) then
      return open(action, world)
    end
  end
  for slot, item in ipairs(hud.items) do
    if BELT_KEYS[slot] and input.pressed(BELT_KEYS[slot]) then
      walker:stop()
      turn.use(run, item.id)
      return
    end
  end
  if input.pressed("torch") then
    turn.toggleTorch(run)
  elseif input.pressed("wait") then
    wait(run)
  elseif input.pressed("mouse1") then
    click(run)
  else
    walker:update()
  end
end

---@param run Run
---@param event GameEvent
local function react(run, event)
  world:react(event)
  sounds.play(event.kind)
  if event.kind == "flash" or event.kind == "thunder" then
    walker:stop()
    flashedAt = ElapsedTime
  elseif (event.kind == "note" or event.kind == "store") and not run.outcome then
    open(event.kind, event.at)
  end
end

---Shows what the rules have done, whether a key, another screen or the console set them going.
---@param run Run
local function catchUp(run)
  if run.events[1] or world:isStale() then
    for _, event in ipairs(run.events) do
      react(run, event)
    end
    run.events = {}
    world:refresh()
    hud:setLooking(false)
    soundtrack.notice(run)
  end
  soundtrack.follow(run)
  if run.outcome and not ending then
    ending = { at = ElapsedTime + ENDING_SECONDS, place = session.finish() }
  end
  world:update()
end

---Names what the mouse points at, for a while after it has moved, or for as long as Look is on.
---@return GridCell? cell
---@return string? words
local function pointedAt()
  local x, y = input.mouse()
  -- A finger moves the mouse only while it is down, and is not pointing at the place where it was lifted.
  local touching = input.down("mouse1") or input.released("mouse1")
  if (x ~= mouse.x or y ~= mouse.y) and not touching then
    mouse.movedAt = ElapsedTime
  end
  mouse.x, mouse.y = x, y
  local pointing = hud.looking or ElapsedTime <= mouse.movedAt + POINTING_SECONDS
  if not pointing or ending or stack.top() ~= "playing" then
    return nil
  end
  local action, item = hud:underMouse()
  if action then
    local hint = HUD_HINTS[action] and ("%s (%s)"):format(HUD_HINTS[action], labels.action(action, "keys"))
    return nil, item and item.name .. ": " .. item.about or hint
  end
  local cell = world:cellUnderMouse()
  return world.level:isSeen(cell.x, cell.y) and cell or nil, world:describe(cell)
end

function playing.enter()
  ending = nil
  mouse.x, mouse.y = input.mouse()
end

function playing.update()
  if isBetweenLevels() then
    showLevel()
  else
    session.autosave()
  end
  if not ending then
    readInput(session.run)
  elseif ElapsedTime >= ending.at and session.run.outcome == "won" then
    stack.reset("ending", ending.place)
  elseif ElapsedTime >= ending.at then
    stack.open("ending", ending.place)
  end
end

function playing.draw()
  if isBetweenLevels() then
    return
  end
  catchUp(session.run)
  local cell, words = pointedAt()
  local age = ElapsedTime - arrivedAt
  world:draw(walker.steps[#walker.steps] or cell)
  if ending and session.run.outcome == "died" then
    ui.ashen(math.min(1, 1 - (ending.at - ElapsedTime) / ENDING_SECONDS))
  end
  if age < FADE_SECONDS then
    ui.veil(255 * (1 - age / FADE_SECONDS))
  elseif ElapsedTime < flashedAt + FADE_SECONDS then
    fill(255, 243, 200, 160 * (1 - (ElapsedTime - flashedAt) / FADE_SECONDS))
    rect(0, 0, WIDTH, HEIGHT)
  end
  if stack.top() == "playing" then
    hud:draw()
    hud:drawBanner(age)
  end
  if words then
    Hud.drawTooltip(words)
  end
end

return playing
