-- The high-score list, which is kept between games.

local lists = require "rules.lists"
local runs = require "rules.runs"

local KEY, VERSION, LENGTH = "scores", 1, 8

---@class Score
---@field points integer
---@field depth integer
---@field turns integer
---@field fate string
---@field won boolean

local scores = {}

---@param score any
---@return boolean
local function isScore(score)
  return type(score) == "table"
    and math.type(score.points) == "integer"
    and math.type(score.depth) == "integer"
    and math.type(score.turns) == "integer"
    and type(score.fate) == "string"
end

---Best first. Whatever cannot be read is left out.
---@return Score[]
function scores.list()
  local data = readLocalData(KEY)
  return lists.filter(type(data) == "table" and type(data.list) == "table" and data.list or {}, isScore)
end

---@param run Run One that has ended.
---@return integer? place Nil if it is not good enough for the list.
function scores.record(run)
  local list, points = scores.list(), runs.score(run)
  local place = #list + 1
  while place > 1 and list[place - 1].points < points do
    place = place - 1
  end
  local won = run.outcome == "won"
  local fate = won and "Brought back the Ember" or "Slain by " .. run.cause
  table.insert(list, place, { points = points, depth = run.depth, turns = run.turns, fate = fate, won = won })
  list[LENGTH + 1] = nil
  saveLocalData(KEY, { version = VERSION, list = list })
  return place <= LENGTH and place or nil
end

return scores
