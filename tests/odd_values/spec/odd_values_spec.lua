-- Calls every function of the API, and sets every field, with odd values. An error is fine; a panic or a hang is not.
-- Most arguments have the type that the stubs ask for, so that calls get past their first check.

local CALLS = 12000
local rng = randomStream()

local function pick(list)
  return list[rng:random(#list)]
end

-- stylua: ignore
local ODD_NUMBERS = {
  0 / 0, 1 / 0, -1 / 0, 1e308, -1e308, 1e-308, 1e38, 1e18, -1e18, math.maxinteger, math.mininteger,
  2 ^ 31, -2 ^ 31, 2 ^ 32, 2 ^ 24, 65536, -0.0, -1, -7.5, 1e-9,
}
local PLAIN_NUMBERS = { 0, 0.5, 1, 1, 2, 2, 3, 4, 8, 16, 33.3, 64, 255 }
-- stylua: ignore
local STRINGS = {
  "", "a", "left", "x\0y", "\xff\xfe", "مرحبا fi\n\n\t", ("wide "):rep(300), "../up", "Pack:Name", "12", "{", "[1]",
  "hit", "random", "quadIn", "pingpong", "position", "data", "/", ":", "#f80", "#ff880080", "serif-bold", "e\u{301}日",
}

local UNIFORMS = { "a", "left", "hit", "texture", "modelViewProjection", "vertexProgram" }
local VERTEX = [[
  uniform mat4 modelViewProjection; uniform float a; attribute vec4 position; attribute vec2 data; varying vec2 at;
  void main() { at = data + position.xy / a; gl_Position = modelViewProjection * position + a; }]]
local FRAGMENT = [[
  uniform sampler2D texture; uniform vec2 left[3]; uniform int hit; varying vec2 at;
  void main() { gl_FragColor = texture2D(texture, at + left[hit + int(at.x)]) * tan(at.y); }]]

-- These act on the spec itself.
local SPARED = { play = true, CodeaUnit = true, restart = true, setfenv = true, wait = true }

local functions, classes, aliases = {}, {}, {}
do
  local types, class = {}, nil
  for line in readText(asset .. "stubs.txt"):gmatch("[^\n]+") do
    local tag, name, kind = line:match("^%-%-%-@(%a+) ([^%s:?]+)[:?]?%s*(%S*)")
    if tag == "param" then
      types[#types + 1] = { kind = kind, optional = line:find("^%S+ [%w_]+%?"), many = name == "..." }
    elseif tag == "class" then
      class = { name = name, base = kind }
      classes[name] = class
    elseif tag == "field" and name:find("^[%w_]+$") then
      class[#class + 1] = { name = name, kind = kind }
    elseif tag == "alias" then
      aliases[name] = kind
    elseif line:find("^function ") then
      local owner, separator, member = line:match("^function ([%w_]*)([.:]?)([%w_]*)")
      if not SPARED[owner] and member ~= "restart" then
        local holder = separator == ":" and class.name or nil
        functions[#functions + 1] = { owner = owner, member = member, class = holder, types = types, text = line }
      end
      types = {}
    end
  end
end

-- The objects that calls have returned, by class in lower case.
local objects = {}
local function keep(class, object)
  local kept = objects[class:lower()] or {}
  objects[class:lower()] = kept
  kept[math.min(#kept + 1, rng:random(2, 5))] = object
end

local function number()
  return pick(rng:random(3) == 1 and ODD_NUMBERS or PLAIN_NUMBERS)
end

local make
local function anything(depth)
  local cycle = {}
  cycle[1], cycle.x = cycle, cycle
  return pick {
    function() end,
    function()
      return cycle
    end,
    function()
      return make(pick { "number", "string", "boolean", "table", "function", "vec2", "color", "image", "asset" }, depth)
    end,
  }()
end

local function list(kind, depth)
  local values = {}
  for i = 1, pick { 0, 1, 2, 2, 3, 4, 6, 9 } do
    values[i] = make(kind, depth + 1)
  end
  return values
end

local function filled(constructor, count)
  return function()
    local values = {}
    for i = 1, count do
      values[i] = number()
    end
    return constructor(table.unpack(values))
  end
end

local makers = { number = number, integer = number, any = anything }
function makers.string()
  return pick(STRINGS)
end
function makers.boolean()
  return rng:random(2) == 1
end
function makers.table(depth)
  local values = list("number", depth)
  values.x = rng:random(2) == 1 and number() or nil
  return values
end
-- A span is a list as well as its fields.
function makers.TextSpan(depth)
  local span = depth < 3 and list("string|string|number|TextSpan", depth) or {}
  for _, field in ipairs(classes.TextSpan) do
    if rng:random(12) == 1 then
      span[field.name] = make(field.kind, 9)
    end
  end
  return span
end
-- A grid may ask about each of its millions of cells, and would meet the time limit at no fixed place.
makers["function"] = function()
  local calls = 0
  return function()
    calls = calls + 1
    return calls > 10000 and error "called too often" or anything(9)
  end
end

function make(kinds, depth)
  if depth < 9 and rng:random(25) == 1 then
    return anything(9)
  end
  local element = kinds:match("^%((.*)%)%[%]$")
  if element then
    return list(element, depth)
  end
  local choices = {}
  for choice in kinds:gmatch("[^|?]+") do
    choices[#choices + 1] = choice
  end
  local kind = #choices > 0 and pick(choices) or "any"
  if kind:find("^fun") then
    return makers["function"]()
  elseif kind:find('^"') then
    return kind:match('"(.*)"')
  elseif kind:find("%[%]$") then
    return list(kind:sub(1, -3), depth)
  elseif makers[kind] then
    return makers[kind](depth)
  elseif aliases[kind] then
    return make(aliases[kind], depth)
  elseif objects[kind:lower()] then
    return pick(objects[kind:lower()])
  elseif classes[kind] and depth < 3 then
    local options = {}
    for _, field in ipairs(classes[kind]) do
      if rng:random(#classes[kind]) <= 3 then
        options[field.name] = make(field.kind, depth + 1)
      end
    end
    return options
  end
  return anything(9)
end

local function fresh()
  play.start { seed = rng:random(1 << 30), size = { 48, 32 } }
  makers.vec2, makers.vec3, makers.vec4 = filled(vec2, 2), filled(vec3, 3), filled(vec4, 4)
  makers.color, makers.matrix = filled(color, 4), filled(matrix, 16)
  local picture = image(16, 16)
  picture:set(2, 2, 255, 0, 0)
  local sheet = spritesheet(picture, 4, 4)
  local map = tilemap(8, 8, sheet)
  map:fill(2)
  objects = { image = { picture }, spritesheet = { sheet }, region = { sheet[2] }, tilemap = { map } }
  objects.tilelayer, objects.asset = { map:layer(1) }, { asset, asset.documents .. "a.png", asset.builtin.A.B }
  objects.animation, objects.emitter, objects.viewport =
    { animation { sheet[1], sheet[2] } }, { emitter {} }, { viewport {} }
  objects.bitmapfont = { bitmapFont(picture, 4, 4, "abdeiw", { proportional = true }) }
  objects.mesh, objects.tween = { mesh(), mesh() }, { tween.delay(1) }
  objects.shader = { shader(), shader(VERTEX, FRAGMENT) }
  objects.mesh[2]:addRect(9, 9, 30, 20)
  objects.mesh[2].shader = objects.shader[2]
  objects.buffer = { objects.mesh[2]:buffer("data") }
  local ball, wedge = physics.body(CIRCLE, 4), physics.body(POLYGON, vec2(0, 0), vec2(9, 0), vec2(3, 3), vec2(0, 9))
  objects.body = { ball, wedge, physics.body(map), physics.body(CHAIN, true, vec2(-9, -9), vec2(40, -9), vec2(9, 40)) }
  objects.joint =
    { physics.joint(pick { REVOLUTE, PRISMATIC, DISTANCE, WELD, ROPE }, ball, wedge, vec2(1, 2), vec2(3, 4)) }
  local space = collision.space()
  space:addMap(map)
  objects.collisionspace, objects.character = { space }, { space:addCharacter(collision.box(9, 200, 8, 12)) }
  objects.collisioncharacter = objects.character
  objects.collisionshape =
    { objects.character[1], space:add(collision.circle(0, 0, 9)), collision.polygon { 0, 0, 9, 0, 3, 3, 0, 9 } }
  map:setSolid(2)
  _G.collide = function(contact)
    if rng:random(20) == 1 then
      contact.bodyB:destroy()
    end
  end
end

local function try(what, action, ...)
  local ok, result = pcall(action, ...)
  if not ok and tostring(result):find("bug in Sconce") then
    local shown = {}
    for i = 1, select("#", ...) do
      shown[i] = tostring((select(i, ...))):sub(1, 60)
    end
    _:expect(result, what .. " with " .. table.concat(shown, ", ")).is(nil)
  elseif ok and type(result) == "userdata" then
    keep(getmetatable(result).__name, result)
  end
  return ok, result
end

local function callOne()
  local entry = pick(functions)
  local arguments = { n = 0 }
  local function add(value)
    arguments.n = arguments.n + 1
    arguments[arguments.n] = value
  end
  local target = _G[entry.owner]
  if entry.class then
    target = make(entry.class, 9)
    add(target)
  end
  for _, parameter in ipairs(entry.types) do
    if parameter.optional and rng:random(3) == 1 then
      break
    end
    for _ = 1, parameter.many and rng:random(0, 8) or 1 do
      add(make(parameter.kind, 0))
    end
  end
  local ok, result = try(entry.text, function(...)
    return (entry.member == "" and target or target[entry.member])(...)
  end, table.unpack(arguments, 1, arguments.n))
  if ok and type(result) == "table" and objects[entry.owner] and entry.member == "" then
    keep(entry.owner, result)
  end
  return ok and entry
end

-- stylua: ignore
local SETTABLE = {
  "mesh", "image", "Tilemap", "TileLayer", "SoundSource", "music", "Viewport", "Emitter",
  "Body", "Body", "Joint", "physics", "CollisionShape", "CharacterOptions",
}

local function setOne()
  local class = classes[pick(SETTABLE)]
  class = classes[class.base] or class
  local field = pick(class)
  try(
    "setting " .. field.name,
    function(object, value)
      object[field.name] = value
      return object[field.name]
    end,
    type(_G[class.name]) == "table" and _G[class.name] or make(class.name:gsub("Options", ""), 9),
    make(field.kind, 0)
  )
end

_:describe("Odd values", function()
  _:test("never panic or hang the API", function()
    local reached, count = {}, 0
    for call = 1, CALLS do
      if call % 400 == 1 then
        fresh()
      end
      local entry = callOne()
      if entry and not reached[entry] then
        reached[entry], count = true, count + 1
      end
      if call % 5 == 0 then
        setOne()
      end
      try("setting a uniform", function(effect, name, value)
        effect[name] = value
        return effect[name]
      end, pick(objects.shader), pick(UNIFORMS), anything(0))
      if call % 25 == 0 then
        try("rasterising", play.pixel, 1, 1)
        try("a frame", play.step)
      end
    end
    _:expect(count / #functions, "the share of functions that some call got through").above(0.85)
  end)
end)
