-- How the rules say what happened: in words for the log, and as events for the views to turn into sights and sounds.

local LOG_LENGTH = 30

---@alias Tone "plain"|"good"|"bad"|"gold"

---@class LogLine
---@field text string
---@field tone Tone
---@field turn integer

---@class GameEvent
---@field kind string
---@field at GridCell Whom or what it happened to.
---@field by? GridCell Who did it.
---@field amount? integer

local report = {}

---@param run Run
---@param tone Tone
---@param format string
---@param ... any
function report.say(run, tone, format, ...)
  local line = { text = format:format(...), tone = tone, turn = run.turns }
  local last = run.log[#run.log]
  -- Walking into the same locked door says so once.
  if not (last and last.text == line.text and last.turn == line.turn) then
    table.insert(run.log, line)
  end
  if #run.log > LOG_LENGTH then
    table.remove(run.log, 1)
  end
end

---@param run Run
---@param kind string
---@param at GridCell
---@param amount? integer
---@param by? GridCell
function report.event(run, kind, at, amount, by)
  table.insert(run.events, { kind = kind, at = at, amount = amount, by = by })
end

return report
