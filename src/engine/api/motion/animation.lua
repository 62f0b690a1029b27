-- Frame animations. A clip is the frames and tags, shared by every animation of one file; a run is the order and timing
-- of the tag that one animation is playing, and is worked out again after a reload.

local check, host = ...
local slices = host.slices

local OPTIONS = { "fps", "loop", "done", "tags" }
local FILE_OPTIONS = { "fps", "loop", "done", "tags", "layer" }
local TAG_FIELDS = { "from", "to", "fps", "loop" }
local LOOPS = { loop = true, once = true, pingpong = true }
local MAX_STEPS = 100000
-- Six sixtieths of a second must count as a whole tenth, however each was rounded.
local SLACK = 1e-7

---@class Clip
---@field pictures any[]
---@field seconds? number[]
---@field trims? table<integer, number[]> A trimmed frame's left and bottom, and the whole frame's width and height.
---@field tags table<string, table>
---@field slices? table<string, table> Each slice's keys.
---@field sources? integer[] Which of the document's frames each frame of an export is.
---@field copied? string The image that the pictures were put together from, and so do not follow by themselves.

---@class Source
---@field clip Clip
---@field path? string
---@field layer? string

---What each file, or each layer of one, holds now. A reload replaces the `clip` in an entry.
---@type table<string, Source>
local files = {}

local Player = {}

---The frames of a tag in playing order, and whether they then start again.
---@param tag table
---@param loop AnimationLoop
---@return integer[] frames, boolean repeats
local function sequence(tag, loop)
  local count, direction = math.abs(tag.to - tag.from) + 1, tag.to < tag.from and -1 or 1
  local bounces = loop == "pingpong" and count > 1
  local round = bounces and 2 * count - 2 or count
  -- Aseprite counts each way of a ping-pong as one pass.
  local steps = tag.passes and (bounces and tag.passes * (count - 1) + 1 or tag.passes * count) or round
  local frames = {}
  for step = 0, math.min(steps, math.max(round, MAX_STEPS)) - 1 do
    local place = step % round
    frames[step + 1] = tag.from + direction * (place < count and place or round - place)
  end
  return frames, not tag.passes and loop ~= "once"
end

---Works out the run of the current tag. After a reload the tag may be gone, and then every frame plays.
---@param player table
local function plan(player)
  local clip = player._file.clip
  local tag = player._tags[player.tag] or clip.tags[player.tag]
  if not tag or math.max(tag.from, tag.to) > #clip.pictures then
    tag = { from = 1, to = #clip.pictures }
  end
  local frames, repeats = sequence(tag, tag.loop or player._loop)
  local fps = tag.fps or player._fps or not clip.seconds and 10
  local ends = {}
  for step, frame in ipairs(frames) do
    ends[step] = fps and step / fps or (ends[step - 1] or 0) + clip.seconds[frame]
  end
  player._run = { reloads = host.reloads, clip = clip, frames = frames, ends = ends, repeats = repeats }
  player._step = 1
end

---Finds the frame for the player's time, and says whether the run reached its end.
---@param player table
---@return boolean
local function seek(player)
  if player._run.reloads ~= host.reloads then
    plan(player)
  end
  local run, step = player._run, player._step
  local length = run.ends[#run.ends]
  local ended = player._time + SLACK >= length
  if ended and run.repeats then
    player._time, step = (player._time + SLACK) % length - SLACK, 1
  end
  while step < #run.ends and player._time + SLACK >= run.ends[step] do
    step = step + 1
  end
  player._step, player.index, player.finished = step, run.frames[step], ended and not run.repeats
  return ended
end

---@param dt? number
function Player:update(dt)
  dt = check.number("animation:update: dt", dt or host.deltaTime, 0) * check.number("animation: speed", self.speed, 0)
  if self.finished then
    return
  end
  self._time = self._time + check.number("animation:update: dt times speed", dt)
  if seek(self) and self.done then
    self.done(self)
  end
end

---@return any
function Player:frame()
  if self._run.reloads ~= host.reloads then
    seek(self)
  end
  return self._run.clip.pictures[self._run.frames[self._step]]
end

---The box that `sprite` would give a picture of this size, from its bottom-left corner.
---@return number x, number y, number width, number height
local function spriteBox(x, y, w, h, width, height)
  local mode = spriteMode()
  if mode == CORNERS and w then
    h = h or w * height / width
    return math.min(x, w), math.min(y, h), math.abs(w - x), math.abs(h - y)
  end
  local times = mode == RADIUS and w and 2 or 1
  w, h = (w or width) * times, (h or w and w * height / width or height) * times
  if mode == CORNER or mode == CORNERS then
    return x, y, w, h
  end
  return x - w / 2, y - h / 2, w, h
end

---@param x number
---@param y number
---@param w? number
---@param h? number
function Player:draw(x, y, w, h)
  local picture = self:frame()
  local trims = self._run.clip.trims
  local trim = trims and trims[self._run.frames[self._step]]
  x, y = check.number("animation:draw: x", x), check.number("animation:draw: y", y)
  w, h = w and check.number("animation:draw: w", w), h and check.number("animation:draw: h", h)
  if not trim then
    sprite(picture, table.unpack({ x, y, w, h }, 1, not w and 2 or not h and 3 or 4))
    return
  end
  local left, bottom, width, height = table.unpack(trim)
  x, y, w, h = spriteBox(x, y, w, h, width, height)
  local scaleX, scaleY = w / width, h / height
  pushStyle()
  spriteMode(CORNER)
  sprite(picture, x + left * scaleX, y + bottom * scaleY, picture.width * scaleX, picture.height * scaleY)
  popStyle()
end

---@param tag? string
function Player:play(tag)
  if tag == self.tag then
    return
  end
  if tag ~= nil and not (self._tags[tag] or self._file.clip.tags[tag]) then
    check.oneOf("animation:play: the tag", check.keys(self._tags, self._file.clip.tags), tag, "nil")
  end
  self.tag = tag
  plan(self)
  self:restart()
end

function Player:restart()
  self._time, self._step = 0, 1
  self.index, self.finished = self._run.frames[1], false
end

---@param name string
---@return Slice?
function Player:slice(name)
  self:frame()
  return slices.at(self._run.clip, self._run.frames[self._step], name)
end

---@return string[]
function Player:slices()
  return slices.names(self._file.clip)
end

check.methods("animation", Player)

---Checks the `fps` and `loop` of an animation or of one of its tags.
---@param what string
---@param timing table
local function checkTiming(what, timing)
  if timing.fps ~= nil then
    check.positive(what .. ": fps", timing.fps)
  end
  if timing.loop ~= nil and not LOOPS[timing.loop] then
    check.fail(what .. ": loop", '"loop", "once" or "pingpong"', timing.loop)
  end
end

---@param file Source
---@param given? table
---@return table options With a `loop`, and with `tags` of their own.
local function checkOptions(file, given)
  local options = check.options("animation", given, file.path and FILE_OPTIONS or OPTIONS)
  checkTiming("animation", options)
  if options.done ~= nil and type(options.done) ~= "function" then
    check.fail("animation: done", "a function", options.done)
  end
  if options.tags ~= nil and type(options.tags) ~= "table" then
    check.fail("animation: tags", "a table", options.tags)
  end
  local tags = {}
  for name, fields in pairs(options.tags or tags) do
    if type(name) ~= "string" then
      check.fail("animation: a tag's name", "a string", name)
    end
    local what = ("animation: tag '%s'"):format(name)
    local tag = check.options(what, fields, TAG_FIELDS)
    tag.from = check.integer(what .. ": from", tag.from, 1, #file.clip.pictures)
    tag.to = check.integer(what .. ": to", tag.to, 1, #file.clip.pictures)
    checkTiming(what, tag)
    tags[name] = tag
  end
  options.tags, options.loop = tags, options.loop or "loop"
  return options
end

---@param file Source
---@param given? AnimationOptions
---@return Animation
local function newPlayer(file, given)
  local options = checkOptions(file, given)
  local player = { speed = 1, done = options.done, _file = file, _tags = options.tags, _fps = options.fps }
  player._loop = options.loop
  plan(player)
  setmetatable(player, Player):restart()
  return player
end

---@param frames any
---@param options? AnimationOptions
---@return Animation
local function fromFrames(_, frames, options)
  local isList, count = pcall(function()
    return type(frames) ~= "string" and #frames
  end)
  if not isList or not count then
    check.fail("animation: the frames", "a list or a spritesheet", frames)
  end
  local pictures = {}
  for index = 1, check.integer("animation: the number of frames", count, 1, MAX_STEPS) do
    pictures[index] = frames[index] or check.fail(("animation: frame %d"):format(index), "a picture", frames[index])
  end
  return newPlayer({ clip = { pictures = pictures, tags = {} } }, options)
end

---@param file any
---@param options? AnimationOptions
---@return Animation
local function fromFile(file, options)
  local path, layer = host.pathOf(file), check.options("animation", options, FILE_OPTIONS).layer
  if layer ~= nil and type(layer) ~= "string" then
    check.fail("animation: layer", "a string", layer)
  end
  local key = layer and path .. "\0" .. layer or path
  files[key] = files[key] or { clip = host.read(path, layer), path = path, layer = layer }
  return newPlayer(files[key], options)
end

---Reads a changed file again, and says whether any animation came from it.
---@param path string
---@return boolean
local function refresh(path)
  slices.forget()
  local used, problem = false, nil
  for _, file in pairs(files) do
    if file.path == path or file.clip.copied == path then
      -- A layer that has gone must not hold back the others.
      local isRead, result = pcall(host.read, file.path, file.layer)
      used, problem, file.clip = true, problem or not isRead and result, isRead and result or file.clip
    end
  end
  return problem and error(problem, 0) or used
end

return { library = setmetatable({ load = fromFile }, { __call = fromFrames }), refresh = refresh }
