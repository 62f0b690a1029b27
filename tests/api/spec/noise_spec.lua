_:describe("noise", function()
  _:test("is 0 at whole coordinates and repeats every 256", function()
    _:expect(noise(3, -7, 12)).is(0)
    _:expect(noise(0.25 + 256, 1.5 - 256)).is(noise(0.25, 1.5))
  end)

  _:test("is smooth, centred and uses most of -1 to 1", function()
    local low, high, sum, steepest = 0, 0, 0, 0
    for i = 1, 20000 do
      local x, y, z = i * 0.137, i * -0.0719, i * 0.0311
      local value = noise(x, y, z)
      low, high, sum = math.min(low, value), math.max(high, value), sum + value
      steepest = math.max(steepest, math.abs(noise(x + 0.001, y, z) - value) / 0.001)
    end
    _:expect(low).is(-0.85, 0.15)
    _:expect(high).is(0.85, 0.15)
    _:expect(sum / 20000).is(0, 0.02)
    _:expect(steepest).below(3)
  end)

  _:test("takes vectors, and missing coordinates are 0", function()
    _:expect(noise(vec2(0.3, 4.6))).is(noise(0.3, 4.6, 0))
    _:expect(noise(vec3(0.3, 4.6, -1.2))).is(noise(0.3, 4.6, -1.2))
    _:expect(noise(0.3)).is(noise(0.3, 0, 0))
  end)

  _:test("never changes, since worlds are built from it", function()
    _:expect(noise(0.3, 4.6, -1.2)).is(-0.224239873677722, 1e-12)
    _:expect(noise(100.5, 7.25)).is(-0.77587890625, 1e-12)
  end)

  _:test("gives 0 for numbers that are not finite, and an error for other types", function()
    _:expect({ noise(0 / 0), noise(0.5, math.huge), noise(1e308) }).equals({ 0, 0, 0 })
    _:expect(function()
      noise({})
    end).throws("number, vec2 or vec3 expected, got table")
  end)
end)
