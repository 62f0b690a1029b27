-- Aseprite's slices: named boxes of a frame, which may move from one frame to the next.

local check, host = ...

local slices = {}

---The pictures that have been cut, by the frame's picture and then by the slice's key.
---@type table<any, table<table, region>>
local cuts

---Drops the pictures, since a file that they came from may have changed.
function slices.forget()
  cuts = setmetatable({}, { __mode = "k" })
end
slices.forget()

---The part of a box that is in the frame, or nil if there is none.
---@param picture region
---@param place number[] The picture's left and bottom in the frame, and the frame's width and height.
---@param box Slice
---@return region?
local function cut(picture, place, box)
  local left, bottom = math.max(box.x, 0), math.max(box.y, 0)
  local width, height = math.min(box.x + box.width, place[3]) - left, math.min(box.y + box.height, place[4]) - bottom
  return width > 0 and height > 0 and host.cut(picture, left - place[1], bottom - place[2], width, height) or nil
end

---@param keys table[]
---@param frame integer
---@return table?
local function keyAt(keys, frame)
  local found
  for _, key in ipairs(keys) do
    if key.frame <= frame and key.frame >= (found or key).frame then
      found = key
    end
  end
  return found
end

---@param clip Clip
---@return string[]
function slices.names(clip)
  return check.keys(clip.slices or {})
end

---@param clip Clip
---@param frame integer
---@param name string
---@return Slice?
function slices.at(clip, frame, name)
  local keys = clip.slices and clip.slices[name]
  if not keys then
    return check.oneOf("animation:slice: the name", slices.names(clip), name, "a slice of the file, which has none")
  end
  local key = keyAt(keys, clip.sources[frame] or frame)
  if not key or key.bounds[3] == 0 or key.bounds[4] == 0 then
    return nil
  end
  local picture, left, top, width, height = clip.pictures[frame], table.unpack(key.bounds)
  local place = clip.trims[frame] or { 0, 0, picture.width, picture.height }
  local slice = { x = left, y = math.floor(place[4]) - top - height, width = width, height = height, data = keys.data }
  if key.pivot then
    slice.pivot = vec2(key.pivot[1], height - key.pivot[2])
  end
  if key.center then
    local x, y, w, h = table.unpack(key.center)
    slice.border = { left = x, top = y, right = width - x - w, bottom = height - y - h }
  end
  cuts[picture] = cuts[picture] or {}
  slice.sprite = cuts[picture][key] or cut(picture, place, slice)
  cuts[picture][key] = slice.sprite
  return slice
end

return slices
