local world

-- Starts a game with the fox standing in a cell, or dropping from it.
local function startAt(x, y)
  play.start()
  world = require("session").world
  if x then
    local middleX, middleY = world.map:cellCenter(x, y)
    world.fox = require("fox").new(middleX, middleY - 8)
  end
end

local function highestPoint(frames)
  local highest = world.fox.y
  for _ = 1, frames do
    play.step(1)
    highest = math.max(highest, world.fox.y)
  end
  return highest
end

_:describe("Ember Woods", function()
  _:test("it opens on the title, with the fox on the grass", function()
    startAt()
    play.step(10)
    _:expect(play.texts()).has("Ember Woods")
    _:expect(play.texts()).has("Embers 0 / 19")
    _:expect(world.fox.y).is(48)
  end)

  _:test("running gathers an ember, and a wall stops the fox", function()
    startAt()
    play.hold("right")
    play.step(120)
    _:expect(play.texts()).has("Embers 1 / 19")
    _:expect(world:itemAt(7, 4)).is(nil)
    _:expect(world.fox.x + world.fox.width).is(13 * 16)
  end)

  _:test("a held jump clears three tiles, and a tap does not clear two", function()
    startAt()
    play.hold("space")
    _:expect(highestPoint(60) - 48).above(48)
    startAt()
    play.press("space")
    _:expect(highestPoint(60) - 48).below(32)
  end)

  _:test("the fox jumps up through a plank and lands on it", function()
    startAt(10, 4)
    play.hold("space")
    play.step(60)
    _:expect(world.fox.y).is(96)
  end)

  _:test("thorns send the fox back to the start", function()
    startAt(27, 6)
    play.step(30)
    _:expect(world.fox.x).is(68)
  end)

  _:test("water sends the fox back to the last lantern", function()
    startAt(38, 6)
    play.hold("right")
    play.step(20)
    play.release("right")
    play.step(60)
    _:expect(world.map:cellAt(world.fox.x, world.fox.y)).is(38)
  end)

  _:test("landing on a beetle squashes it", function()
    startAt(33, 5)
    play.step(15)
    _:expect(#world.beetles).is(2)
  end)

  _:test("the level can be finished by running right and jumping at trouble", function()
    startAt()
    local function troubleAhead()
      local fox, map = world.fox, world.map
      local x, y = map:cellAt(fox.x + fox.width + 4, fox.y)
      for _, beetle in ipairs(world.beetles) do
        if beetle.y == fox.y and beetle.x > fox.x and beetle.x < fox.x + 32 then
          return true
        end
      end
      local edge = not select(4, map:move(fox.x + fox.width, fox.y, 1, 1, 0, -40))
      return edge or map:isSolid(x, y) or world:itemAt(x, y) == "thorns"
    end

    play.hold("right")
    for _ = 1, 3000 do
      if world.home then
        break
      elseif world.fox.grounded and troubleAhead() then
        play.hold("space")
      elseif world.fox.dy <= 0 then
        play.release("space")
      end
      play.step(1)
    end
    _:expect(play.texts()).has("Home before dark!")
    play.press("r")
    _:expect(play.texts()).has("Embers 0 / 19")
  end)
end)
