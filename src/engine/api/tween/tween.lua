-- The `tween` table: starting, sequencing, stopping and advancing tweens.
--
-- Tweens are kept in the order in which they started. `update` works on a copy of that list and
-- each tween's own state says whether it is still due, so a callback may do anything, even fail.

local easings, tracks = ...

local type, error, ipairs, select, tostring, getmetatable = type, error, ipairs, select, tostring, getmetatable
local setmetatable, pack, unpack, format = setmetatable, table.pack, table.unpack, string.format
local min, max, tonumber = math.min, math.max, tonumber

-- Sixty steps of 1/60 do not add up to exactly 1, but must count as a second.
local TOLERANCE = 1e-9
local BAD_EASING = "%s:%d: a tween's easing function must return a number, got %s. If this is the callback, put an "
  .. "easing before it: tween(time, subject, target, tween.easing.linear, callback)"

---@class TweenState
---@field time number Its length. This, `running`, `subject`, `target`, `callback` and `args` are Codea's names.
---@field running number The seconds so far.
---@field subject any
---@field target any
---@field callback function?
---@field args table
---@field easing Easing
---@field loop string
---@field _tracks Track[]
---@field _isPath boolean
---@field next TweenState? What follows it in a sequence.
---@field status "playing"|"stopped"? Set while it is in `tweens`.
---@field paused boolean?

local Handle = { __name = "tween" }

---A stopped tween stays in it until the next update. It is one plain list, so that a reload can add to it.
---@type TweenState[]
local tweens = {}

local api = { easing = easings, loop = { once = "once", forever = "forever", pingpong = "pingpong" } }
local LOOPS = { once = true, forever = true, pingpong = true }

---Drops the stopped tweens from `tweens`, and returns a copy of it.
---@return TweenState[]
local function current()
  local copy = {}
  for i = 1, #tweens do
    local state = tweens[i]
    tweens[i] = nil
    if state.status == "stopped" then
      state.status = nil
    else
      copy[#copy + 1] = state
      tweens[#copy] = state
    end
  end
  return copy
end

---@param state TweenState
local function add(state)
  state.paused = nil
  if state.status == "stopped" then
    current()
  end
  if not state.status then
    tweens[#tweens + 1], state.status = state, "playing"
  end
end

---@param state TweenState
local function remove(state)
  state.status = state.status and "stopped"
end

---A tween and those that follow it.
---@param head TweenState
---@return TweenState[]
local function chainFrom(head)
  local chain, seen = {}, {}
  ---@type TweenState?
  local state = head
  while state and not seen[state] do
    chain[#chain + 1], seen[state] = state, true
    state = state.next
  end
  return chain
end

---@param value any
---@return boolean
local function isCallable(value)
  local metatable = getmetatable(value)
  return type(value) == "function" or type(metatable) == "table" and metatable.__call ~= nil
end

---@param options any
---@return Easing? easing
---@return string loopOrProblem
local function readOptions(options)
  local easing, loop = options, nil
  if type(options) == "table" then
    easing, loop = options.easing, options.loop
  end
  local curve = type(easing) == "string" and easings[easing] or easing or easings.linear
  if type(curve) ~= "function" then
    return nil, format('\'%s\' is not an easing, such as "linear" or "quadOut"', tostring(easing))
  elseif loop and not LOOPS[loop] then
    return nil, format('\'%s\' is not a loop: use "once", "forever" or "pingpong"', tostring(loop))
  end
  return curve, loop or "once"
end

---Called by the public functions, not as a tail call, so that errors name the game's line.
---@param name string
---@param time any
---@param subject any
---@param targets any[]
---@param options any
---@param callback any
---@param ... any
---@return TweenState
local function create(name, time, subject, targets, options, callback, ...)
  local easing, loop = readOptions(options)
  local list, problem = tracks.through(subject, targets)
  if type(time) ~= "number" or time ~= time or time <= 0 then
    problem = format("the time must be a number of seconds above 0, not %s", tostring(time))
  elseif callback and not isCallable(callback) then
    problem = format("the callback must be a function, not %s", type(callback))
  elseif not easing then
    problem = loop
  end
  if problem then
    error(format("%s: %s", name, problem), 3)
  end
  local isPath = name == "tween.path"
  if not isPath then
    tracks.startFromHere(list)
  end
  return setmetatable({
    time = time,
    running = 0,
    subject = subject,
    target = targets[#targets],
    callback = callback,
    args = pack(...),
    easing = easing,
    loop = loop,
    _tracks = list,
    _isPath = isPath,
  }, Handle)
end

---@param name string
---@param handle any
---@return TweenState
local function checked(name, handle)
  if getmetatable(handle) ~= Handle then
    error(format("tween.%s: expected a tween, got %s", name, type(handle)), 3)
  end
  return handle
end

---@param state TweenState
---@return boolean
local function hasExpired(state)
  return state.loop == "once" and state.running >= state.time - TOLERANCE
end

---@param state TweenState
---@param seconds number
local function advance(state, seconds)
  local time = state.time
  state.running = state.running + seconds
  local at = min(state.running, time)
  if state.loop == "forever" then
    at = state.running % time
  elseif state.loop == "pingpong" then
    at = state.running % (2 * time)
    at = at > time and 2 * time - at or at
  end
  local progress = hasExpired(state) and 1 or state.easing(at, 0, 1, time)
  if not tonumber(progress) and state._tracks[1] then
    -- It can never run, and would stop the game again after a fix.
    remove(state)
    local source = debug.getinfo(state.easing, "S")
    error(format(BAD_EASING, source.short_src, source.linedefined, tostring(progress)), 0)
  end
  tracks.apply(state._tracks, progress)
end

---@param state TweenState
local function finish(state)
  remove(state)
  -- The successor starts first, so that the callback can stop or pause the sequence.
  local successor = state.next
  if successor then
    successor.running = 0
    add(successor)
  end
  if state.callback then
    state.callback(unpack(state.args, 1, state.args.n))
  end
end

---@param state TweenState
local function reset(state)
  local chain = chainFrom(state)
  for i = #chain, 1, -1 do
    local link = chain[i]
    if i == 1 or link.running > 0 then
      tracks.apply(link._tracks, 0)
    end
    link.running = 0
    remove(link)
  end
end

function api.start(time, subject, target, options, callback, ...)
  local state = create("tween", time, subject, { target }, options, callback, ...)
  add(state)
  return state
end

function api.delay(time, callback, ...)
  local state = create("tween.delay", time, {}, { {} }, nil, callback, ...)
  add(state)
  return state
end

function api.path(time, subject, points, options, callback, ...)
  if type(points) ~= "table" or #points == 0 then
    error("tween.path: the points must be a list of at least one target", 2)
  end
  local state = create("tween.path", time, subject, points, options, callback, ...)
  add(state)
  return state
end

function api.sequence(...)
  local links, seen = {}, {}
  for i = 1, max(select("#", ...), 1) do
    -- An argument may itself be the head of a sequence.
    for _, link in ipairs(chainFrom(checked("sequence", (select(i, ...))))) do
      if not seen[link] then
        links[#links + 1], seen[link] = link, true
      end
    end
  end
  local ends = {}
  for i, link in ipairs(links) do
    tracks.chain(link._tracks, ends, link._isPath)
    link.next = links[i + 1]
    if i > 1 then
      remove(link)
    end
  end
  return links[1]
end

function api.stop(handle)
  for _, link in ipairs(chainFrom(checked("stop", handle))) do
    remove(link)
  end
end

function api.reset(handle)
  reset(checked("reset", handle))
end

function api.play(handle)
  local chain = chainFrom(checked("play", handle))
  for _, link in ipairs(chain) do
    if not hasExpired(link) then
      return add(link)
    end
  end
  for _, link in ipairs(chain) do
    link.running = 0
  end
  add(handle)
end

function api.hasExpired(handle)
  return hasExpired(checked("hasExpired", handle))
end

function api.stopAll()
  for _, state in ipairs(current()) do
    remove(state)
  end
end

function api.resetAll()
  local states = current()
  for i = #states, 1, -1 do
    reset(states[i])
  end
end

function api.pauseAll()
  for _, state in ipairs(current()) do
    state.paused = true
  end
end

function api.resumeAll()
  for _, state in ipairs(current()) do
    state.paused = nil
  end
end

function api.count()
  return #current()
end

function api.update(seconds)
  if type(seconds) ~= "number" or seconds ~= seconds or seconds < 0 then
    error(format("tween.update: the time must be a number of seconds, not %s", tostring(seconds)), 2)
  elseif #tweens == 0 then
    return
  end
  local states = current()
  for i = 1, #states do
    local state = states[i]
    if state.status == "playing" and not state.paused then
      advance(state, seconds)
    end
  end
  for i = 1, #states do
    local state = states[i]
    if state.status == "playing" and not state.paused and hasExpired(state) then
      finish(state)
    end
  end
end

local start = api.start
return setmetatable(api, {
  __call = function(_, ...)
    return start(...)
  end,
})
