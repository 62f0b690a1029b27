-- Waiting by the game's clock.

---@type fun(): number
local now = ...

local resume, status, yield = coroutine.resume, coroutine.status, coroutine.yield

---Sums of frame times are not exact, and `wait(0.5)` must take 30 frames of 60 whenever it starts.
local SLACK = 1e-7

---What `startCoroutine` has started, the oldest first, and when each last ran.
---@type { thread: thread, ran: number }[]
local tasks = {}

---@param length? number|fun(): any
---@return any
function wait(length)
  if not coroutine.isyieldable() then
    error("wait must be called in a coroutine: start one with startCoroutine(function() ... end)", 2)
  elseif type(length) == "function" then
    local result = length()
    while not result do
      yield()
      result = length()
    end
    return result
  elseif length ~= nil and (type(length) ~= "number" or length ~= length) then
    local got = length ~= length and "nan" or type(length)
    error("bad argument #1 to 'wait' (seconds or a function expected, got " .. got .. ")", 2)
  end
  local due = now() + math.max((length or 0) - SLACK, SLACK)
  repeat
    yield()
  until now() >= due
end

---@param task { thread: thread, ran: number }
local function run(task, ...)
  task.ran = now()
  local ok, problem = resume(task.thread, ...)
  if not ok then
    coroutine.close(task.thread)
    error(problem, 0)
  end
end

---@param body function
---@return thread
function startCoroutine(body, ...)
  if type(body) ~= "function" then
    error("bad argument #1 to 'startCoroutine' (function expected, got " .. type(body) .. ")", 2)
  end
  local task = { thread = coroutine.create(body), ran = 0 }
  tasks[#tasks + 1] = task
  run(task, ...)
  return task.thread
end

return function()
  local time, kept = now(), 0
  for i = 1, #tasks do
    if tasks[i].ran < time and status(tasks[i].thread) == "suspended" then
      run(tasks[i])
    end
  end
  for i = 1, #tasks do
    local task = tasks[i]
    tasks[i] = nil
    if status(task.thread) ~= "dead" then
      kept = kept + 1
      tasks[kept] = task
    end
  end
end
