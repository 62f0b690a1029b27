-- The game in progress, and its place on disk. In the console it is `require("session").run`.

local runs = require "rules.runs"
local save = require "rules.save"
local scores = require "rules.scores"

local KEY = "run"
local TURNS_BETWEEN_SAVES = 50

local session = {}

---@type Run
session.run = nil

local savedTurn, savedDepth = 0, 0

function session.save()
  local run = session.run
  if run and not run.outcome then
    saveLocalData(KEY, save.encode(run))
    savedTurn, savedDepth = run.turns, run.depth
  end
end

---Saves at each new depth and every so often, so that a crash or a power cut loses little.
function session.autosave()
  if session.run.depth ~= savedDepth or session.run.turns >= savedTurn + TURNS_BETWEEN_SAVES then
    session.save()
  end
end

---@param seed? integer
function session.start(seed)
  session.run = runs.start(seed or math.random(999999))
  session.save()
end

---@return boolean
function session.hasSave()
  return readLocalData(KEY) ~= nil
end

---Takes up the saved game. One that cannot be read is left as it is.
---@return string? problem
function session.resume()
  local run, problem = save.decode(readLocalData(KEY))
  if run then
    session.run, savedTurn, savedDepth = run, run.turns, run.depth
  end
  return problem
end

---Records a run that has ended. Death is final, so its save goes.
---@return integer? place On the high-score list.
function session.finish()
  saveLocalData(KEY, nil)
  return scores.record(session.run)
end

return session
