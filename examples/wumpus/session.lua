-- The hunt in progress, whether the gun is drawn, and the player's journey along the last move.

local city = require "city"
local hunt = require "hunt"

local SECONDS_PER_WALK = 0.25
local SECONDS_PER_RIDE = 0.9

---@class wumpus.Session
---@field hunt wumpus.Hunt
---@field chart wumpus.Chart It lags behind the hunt until the player has arrived.
---@field aiming boolean Whether the next move is a charge.
---@field travelled number How far along the hunt's trail the player is shown, from 1.
local session = {}

---@param generated wumpus.City? A random one if omitted.
function session.newGame(generated)
  session.hunt = hunt.new(generated or city.generate(math.random), math.random)
  session.chart, session.aiming, session.travelled = hunt.chart(session.hunt), false, 1
end

---@return boolean
function session.isTravelling()
  return session.travelled < #session.hunt.trail
end

---@return wumpus.Ending? ending Only once the player has arrived.
function session.ending()
  return not session.isTravelling() and session.hunt.ending or nil
end

---@param corner integer
---@return boolean
function session.canMove(corner)
  return not session.isTravelling() and hunt.canReach(session.hunt, corner)
end

---Moves to a corner, if it is next door.
---@param corner integer
---@param charging boolean
function session.move(corner, charging)
  if not session.canMove(corner) then
    return
  end
  if charging then
    hunt.charge(session.hunt, corner)
    sound(SOUND_SHOOT, 3, 0.4)
  else
    hunt.walk(session.hunt, corner)
  end
  session.aiming, session.travelled = false, 1
end

---@param seconds number
function session.update(seconds)
  if not session.isTravelling() then
    return
  end
  local pace = session.travelled < 2 and SECONDS_PER_WALK or SECONDS_PER_RIDE
  session.travelled = math.min(session.travelled + seconds / pace, #session.hunt.trail)
  if not session.isTravelling() then
    session.chart = hunt.chart(session.hunt)
    if session.hunt.ending then
      sound(session.hunt.ending == "won" and SOUND_POWERUP or SOUND_HIT, 3, 0.4)
    end
  end
end

return session
