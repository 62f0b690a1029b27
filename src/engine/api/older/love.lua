-- The module "love": as much of LÖVE as its usual libraries call. Coordinates stay Sconce's, with y up.

---@type table<string, function>
local builtIn = ...

---A part of an image, measured from its top left.
---@class LoveQuad
---@field viewport number[] x, y, width and height
---@field whole number[] the image's width and height
local Quad = {}
Quad.__index = Quad

---@return number ... x, y, width and height
function Quad:getViewport()
  return table.unpack(self.viewport)
end

---@param convert fun(component: number): number
---@return fun(r: number, g: number, b: number): number, number, number
local function onColours(convert)
  return function(r, g, b)
    return convert(r), g and convert(g), b and convert(b)
  end
end

---@return table
local function newGraphics()
  local graphics = { push = pushMatrix, pop = popMatrix, translate = translate, scale = scale }
  local scissor, panel = {}, mesh()

  ---@return integer
  function graphics.getWidth()
    return WIDTH
  end

  ---@return integer
  function graphics.getHeight()
    return HEIGHT
  end

  ---@return integer, integer
  function graphics.getDimensions()
    return WIDTH, HEIGHT
  end

  ---@param radians number
  function graphics.rotate(radians)
    rotate(math.deg(radians))
  end

  ---@return number ...
  function graphics.getScissor()
    return table.unpack(scissor)
  end

  ---@param ... number x, y, width and height, or nothing
  function graphics.setScissor(...)
    scissor = ... and { ... } or {}
    clip(table.unpack(scissor))
  end

  ---@param x number
  ---@param y number
  ---@param width number
  ---@param height number
  ---@param imageWidth any or else the image
  ---@param imageHeight? number
  ---@return LoveQuad
  function graphics.newQuad(x, y, width, height, imageWidth, imageHeight)
    local whole = imageHeight and { imageWidth, imageHeight } or { spriteSize(imageWidth) }
    return setmetatable({ viewport = { x, y, width, height }, whole = whole }, Quad)
  end

  ---Puts the bottom left of the image, or of the quad's part of it, at x and y.
  ---@param source any
  ---@param quad any which may be left out
  ---@param ... number x, y, radians, then the scale, the origin and the shear as two numbers each
  function graphics.draw(source, quad, ...)
    if getmetatable(quad) ~= Quad then
      local width, height = spriteSize(source)
      return graphics.draw(source, graphics.newQuad(0, 0, width, height, width, height), quad, ...)
    end
    local x, y, radians, scaleX, scaleY, originX, originY, shearX, shearY = ...
    local left, top, width, height = quad:getViewport()
    local wholeWidth, wholeHeight = table.unpack(quad.whole)
    panel:clear()
    panel.texture = source
    panel:addRect(width / 2 - (originX or 0), height / 2 - (originY or 0), width, height)
    panel:setRectTex(1, left / wholeWidth, 1 - (top + height) / wholeHeight, width / wholeWidth, height / wholeHeight)
    panel:setRectColor(1, tint())
    pushMatrix()
    translate(x or 0, y or 0)
    graphics.rotate(radians or 0)
    scale(scaleX or 1, scaleY or scaleX or 1)
    applyMatrix(matrix(1, shearY or 0, 0, 0, shearX or 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1))
    panel:draw()
    popMatrix()
  end

  return graphics
end

---@return number x, number y
local function mousePosition()
  local position = input.mouse() --[[@as any]]
  return position.x, position.y
end

function builtIn.love()
  -- stylua: ignore
  return {
    graphics = newGraphics(),
    handlers = {},
    math = {
      random = math.random,
      gammaToLinear = onColours(function(c) return c <= 0.04045 and c / 12.92 or ((c + 0.055) / 1.055) ^ 2.4 end),
      linearToGamma = onColours(function(c) return c <= 0.0031308 and c * 12.92 or 1.055 * c ^ (1 / 2.4) - 0.055 end),
    },
    mouse = { getPosition = mousePosition },
    timer = { getDelta = function() return _G.DeltaTime end, getTime = os.clock },
  }
end
