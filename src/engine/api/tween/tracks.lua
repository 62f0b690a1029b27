-- What a tween moves: a flat list of tracks, one for each number, vector or colour that its
-- target names at any depth.

local type, pairs, ipairs, pcall, tostring = type, pairs, ipairs, pcall, tostring
local floor, min, max, format = math.floor, math.min, math.max, string.format

---Gives a copy of a vector or colour and the name of its type, or nothing for other values.
---@type fun(value: any): any, string?
local copyValue = ...

local COMPONENTS = {
  vec2 = { "x", "y" },
  vec3 = { "x", "y", "z" },
  vec4 = { "x", "y", "z", "w" },
  color = { "r", "g", "b", "a" },
}

local MAX_DEPTH = 32
local MAX_TRACKS = 100000

---@class Track
---@field owner any The table or value that has the field.
---@field key any
---@field stops any[] The values passed through: a start and an end, or the points of a path.
---@field components string[]? For a vector or a colour.

local tracks = {}

---@param owner any
---@param key any
---@return any
local function index(owner, key)
  return owner[key]
end

---@param value any
---@return boolean
local function hasFields(value)
  return type(value) == "table" or type(value) == "userdata"
end

---@param path string
---@param key any
---@return string
local function pathTo(path, key)
  return type(key) == "string" and format("%s.%s", path, key) or format("%s[%s]", path, tostring(key))
end

---@param current any
---@param goals any[]
---@param path string
---@return any[]? stops
---@return string? problem
local function stopsFor(current, goals, path)
  local _, kind = copyValue(current)
  local stops = {}
  for i, goal in ipairs(goals) do
    local copy, goalKind = copyValue(goal)
    if goalKind ~= kind or not (kind or type(goal) == "number" and type(current) == "number") then
      return nil, format("subject%s is %s, which cannot move to %s", path, tostring(current), tostring(goal))
    end
    stops[i] = copy or goal
  end
  return stops
end

---Adds the tracks for the fields of `targets[1]`, and returns what is wrong, if anything is.
---@param list Track[]|{ visits: integer }
---@param owner any
---@param targets any[]
---@param path string
---@param depth integer
---@return string? problem
local function collect(list, owner, targets, path, depth)
  list.visits = list.visits + 1
  if depth > MAX_DEPTH or list.visits > MAX_TRACKS then
    return "the target is nested too deeply, or contains itself"
  end
  for key, first in pairs(targets[1]) do
    local here = pathTo(path, key)
    local found, current = pcall(index, owner, key)
    if not found or current == nil then
      return format("subject%s is nil, so it has no value to start from", here)
    end
    local goals = {}
    for i, target in ipairs(targets) do
      goals[i] = hasFields(target) and target[key] or goals[i - 1] or first
    end
    if type(first) == "table" and hasFields(current) then
      local problem = collect(list, current, goals, here, depth + 1)
      if problem then
        return problem
      end
    else
      local stops, problem = stopsFor(current, goals, here)
      if not stops then
        return problem
      end
      local _, kind = copyValue(current)
      list[#list + 1] = { owner = owner, key = key, stops = stops, components = COMPONENTS[kind] }
    end
  end
  return nil
end

---The tracks that take `subject` through `targets`, or nil and what is wrong.
---@param subject any
---@param targets any[]
---@return Track[]?
---@return string?
function tracks.through(subject, targets)
  local _, kind = copyValue(targets[1])
  if kind then
    -- A vector as the whole target moves the subject's own x and y.
    local asTables = {}
    for i, target in ipairs(targets) do
      asTables[i] = {}
      for _, name in ipairs(COMPONENTS[kind]) do
        asTables[i][name] = hasFields(target) and target[name] or nil
      end
    end
    targets = asTables
  elseif type(targets[1]) ~= "table" then
    return nil, format("the target must be a table, not %s", type(targets[1]))
  end
  if not hasFields(subject) then
    return nil, format("the subject must be a table, vector or colour, not %s", type(subject))
  end
  local list = { visits = 0 }
  local problem = collect(list, subject, targets, "", 1)
  if problem then
    return nil, problem
  end
  return list
end

---Makes each track start from its field's present value, on the way to its only stop.
---@param list Track[]
function tracks.startFromHere(list)
  for _, track in ipairs(list) do
    local current = track.owner[track.key]
    track.stops = { copyValue(current) or current, track.stops[#track.stops] }
  end
end

---Makes the tracks of `list` start where `ends` has their fields, and notes their own ends there.
---@param list Track[]
---@param ends table<any, table> Values by owner and then by key.
---@param isPath boolean A path starts at its own first point.
function tracks.chain(list, ends, isPath)
  for _, track in ipairs(list) do
    local fields = ends[track.owner] or {}
    ends[track.owner] = fields
    if not isPath then
      track.stops[1] = fields[track.key] or track.stops[1]
    end
    fields[track.key] = track.stops[#track.stops]
  end
end

---The Catmull-Rom curve from `b` to `c`.
---@param a number
---@param b number
---@param c number
---@param d number
---@param t number
---@return number
local function spline(a, b, c, d, t)
  return b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)))
end

---@param stops any[]
---@param component string?
---@param progress number
---@return number
local function valueAt(stops, component, progress)
  local count = #stops
  if count == 2 then
    local from, to = stops[1], stops[2]
    if component then
      from, to = from[component], to[component]
    end
    return from + (to - from) * progress
  end
  local position = progress * (count - 1)
  local segment = position >= 0 and floor(min(position, max(count - 2, 0))) + 1 or 1
  local a, b = stops[max(segment - 1, 1)], stops[segment]
  local c, d = stops[min(segment + 1, count)], stops[min(segment + 2, count)]
  if component then
    a, b, c, d = a[component], b[component], c[component], d[component]
  end
  return spline(a, b, c, d, position - (segment - 1))
end

---Sets every field to its value at `progress`, which some easings take outside 0 to 1.
---@param list Track[]
---@param progress number
function tracks.apply(list, progress)
  for i = 1, #list do
    local track = list[i]
    local stops, components = track.stops, track.components
    local value
    if progress == 0 or progress == 1 then
      -- The ends are exact, and integers stay integers.
      value = progress == 0 and stops[1] or stops[#stops]
      value = components and copyValue(value) or value
    elseif components then
      -- Always a new vector, as the game may share the old one.
      value = copyValue(stops[1])
      for c = 1, #components do
        value[components[c]] = valueAt(stops, components[c], progress)
      end
    else
      value = valueAt(stops, nil, progress)
    end
    track.owner[track.key] = value
  end
end

return tracks
