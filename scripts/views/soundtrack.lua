-- Which piece of music is playing, and the crossfades between them. Each file marks its own loop.

local sight = require "rules.sight"

---@type table<string, { file: any, fade: number, resumes?: boolean }>
local PIECES = {
  village = { file = asset.music.village, fade = 1.5 },
  depths = { file = asset.music.depths, fade = 3, resumes = true },
  danger = { file = asset.music.danger, fade = 0.6 },
}
---Danger outlasts the last sight of a hunter, so that one who steps round a corner does not change the music.
local LINGER_SECONDS = 5
local DYING_SECONDS = 1.5

local soundtrack = {}

---@type string?
local playing
---Where each piece was left.
---@type table<string, number>
local places = {}
local isHunted, huntedAt = false, -math.huge

---Crossfades to a piece, unless it is playing already.
---@param name "village"|"depths"|"danger"|nil Nil fades to silence.
function soundtrack.play(name)
  if name == playing then
    return
  elseif playing then
    places[playing] = music.currentTime
  end
  playing = name
  local piece = PIECES[name]
  if not piece then
    music.stop(DYING_SECONDS)
    return
  end
  music(piece.file, { loop = true, fade = piece.fade })
  if piece.resumes and places[name] then
    music.currentTime = places[name]
  end
end

---Looks whether a monster in sight is after the lamplighter. Call it when the dungeon has changed.
---@param run Run
function soundtrack.notice(run)
  isHunted = false
  for _, monster in ipairs(sight.threats(run)) do
    isHunted = isHunted or monster.state == "hunting"
  end
end

---Forgets any danger, for a new level.
---@param run Run
function soundtrack.arrive(run)
  huntedAt = -math.huge
  soundtrack.notice(run)
end

---Plays what suits the dungeon on this frame.
---@param run Run
function soundtrack.follow(run)
  huntedAt = isHunted and ElapsedTime or huntedAt
  if run.outcome then
    soundtrack.play(run.outcome == "won" and "village" or nil)
  else
    soundtrack.play(ElapsedTime < huntedAt + LINGER_SECONDS and "danger" or "depths")
  end
end

return soundtrack
