-- The rules of one hunt: walking, charging, how it ends, and what the player knows so far.

local hunt = {}

---@alias wumpus.Ending "won"|"eaten"|"missed"|"arrested"

---@class wumpus.Hunt
---@field city wumpus.City
---@field random wumpus.Random
---@field at integer The player's corner.
---@field trail integer[] The corners of the last move: from, to, and wherever gangs then took the player.
---@field visited table<integer, boolean>
---@field lurking table<integer, boolean> The corners whose gang has yet to strike.
---@field ending wumpus.Ending?

---@param city wumpus.City
---@param random wumpus.Random Decides where gangs drop the player.
---@return wumpus.Hunt
function hunt.new(city, random)
  local lurking = {}
  for _, corner in ipairs(city.gangs) do
    lurking[corner] = true
  end
  return {
    city = city,
    random = random,
    at = city.start,
    trail = { city.start },
    visited = { [city.start] = true },
    lurking = lurking,
  }
end

---@param h wumpus.Hunt
---@param corner integer
---@return boolean
function hunt.canReach(h, corner)
  return not h.ending and h.city.graph.between[h.at][corner] ~= nil
end

---@param h wumpus.Hunt
---@param corner integer
local function arrive(h, corner)
  h.at, h.visited[corner] = corner, true
  table.insert(h.trail, corner)
end

---Goes down a street, unless the police are on it.
---@param h wumpus.Hunt
---@param corner integer
local function cross(h, corner)
  if not hunt.canReach(h, corner) then
    error(("cannot move from corner %d to corner %d"):format(h.at, corner), 3)
  end
  if h.city.graph.between[h.at][corner].checkpoint then
    h.ending = "arrested"
  end
  h.trail = { h.at }
  arrive(h, corner)
end

---@param h wumpus.Hunt
---@param corner integer
function hunt.walk(h, corner)
  cross(h, corner)
  if h.ending then
    return
  end
  while h.lurking[h.at] do
    h.lurking[h.at] = nil
    -- Any corner but the gang's own.
    local drop = h.random(h.city.graph.size - 1)
    arrive(h, drop < h.at and drop or drop + 1)
  end
  if h.at == h.city.wumpus then
    h.ending = "eaten"
  end
end

---Spends the only bullet, so the hunt ends either way.
---@param h wumpus.Hunt
---@param corner integer
function hunt.charge(h, corner)
  cross(h, corner)
  h.ending = h.ending or (corner == h.city.wumpus and "won" or "missed")
end

---@class wumpus.KnownCorner
---@field visited boolean
---@field clues wumpus.Clue[]? Nil for a corner that has only been seen from next door.
---@field occupant ("wumpus"|"gang")?

---@class wumpus.Chart
---@field corners table<integer, wumpus.KnownCorner>
---@field streets wumpus.Street[]

---What the map may show. The view draws nothing else, so it cannot give a secret away. The end reveals everything.
---@param h wumpus.Hunt
---@return wumpus.Chart
function hunt.chart(h)
  local function known(corner)
    return h.visited[corner] or h.ending ~= nil
  end

  local corners, streets = {}, {}
  for _, street in ipairs(h.city.graph.streets) do
    local a, b = street.a, street.b
    if known(a) or known(b) then
      streets[#streets + 1] = { a = a, b = b, checkpoint = street.checkpoint and known(a) and known(b) }
      for _, corner in ipairs { a, b } do
        corners[corner] = { visited = h.visited[corner] == true, clues = known(corner) and h.city.clues[corner] or nil }
      end
    end
  end
  for _, corner in ipairs(h.city.gangs) do
    if known(corner) then
      corners[corner].occupant = "gang"
    end
  end
  if known(h.city.wumpus) then
    corners[h.city.wumpus].occupant = "wumpus"
  end
  return { corners = corners, streets = streets }
end

return hunt
