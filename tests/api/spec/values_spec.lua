_:describe("vec2", function()
  _:test("missing components are zero, and read back as floats", function()
    _:expect(vec2(3)).is(vec2(3, 0))
    _:expect(math.type(vec2(3, 4).x)).is("float")
    _:expect(tostring(vec2(1, -2.5))).is("(1.000000, -2.500000)")
  end)

  _:test("is shared by reference, while arithmetic makes a new one", function()
    local a = vec2(1, 2)
    local same, sum = a, a + vec2(0, 0)
    a.x, a[2] = 5, 6
    _:expect(same).is(vec2(5, 6))
    _:expect(sum).is(vec2(1, 2))
  end)

  _:test("has the operators", function()
    local a = vec2(2, 4)
    _:expect({ a - vec2(1, 1), -a, a * 2, 2 * a, a / 2 }).equals {
      vec2(1, 3),
      vec2(-2, -4),
      vec2(4, 8),
      vec2(4, 8),
      vec2(1, 2),
    }
    _:expect(a == vec3(2, 4, 0)).is(false)
  end)

  _:test("measures", function()
    local a, b = vec2(3, 4), vec2(6, 8)
    _:expect({ a:len(), a:lenSqr(), a:dist(b), a:distSqr(b), a:dot(b), a:cross(vec2(1, 0)) })
      .equals { 5, 25, 5, 25, 50, -4 }
    _:expect(a:normalize()).is(vec2(0.6, 0.8))
    _:expect({ a:unpack() }).equals { 3, 4 }
  end)

  _:test("turns anticlockwise, in radians", function()
    _:expect(vec2(1, 0):rotate90()).is(vec2(0, 1))
    _:expect(vec2(1, 0):rotate(math.pi / 2)).is(vec2(0, 1), 1e-15)
  end)

  _:test("angleBetween is a wrapped difference of headings", function()
    _:expect(math.deg(vec2(0, 0):angleBetween(vec2(200, 200)))).is(45)
    _:expect(vec2(-1, 1):angleBetween(vec2(-1, -1))).is(math.pi / 2, 1e-15)
    _:expect(vec2(-1, -1):angleBetween(vec2(-1, 1))).is(-math.pi / 2, 1e-15)
  end)

  _:test("takes new methods through its metatable", function()
    getmetatable(vec2()).sum = function(self)
      return self.x + self.y
    end
    _:expect(vec2(1, 2):sum()).is(3)
    _:expect(vec2().z).is(nil)
  end)

  _:test("misuse is an error that says what was wrong", function()
    local function fails(code, message)
      _:expect(load(code), code).throws(message)
    end
    fails("return vec2(1, 2) + 1", "attempt to add a vec2 and a number")
    fails("return getmetatable(vec2()).__add(1, {})", "attempt to add a number and a table")
    fails("return getmetatable(matrix()).__index(vec2(), 16)", "matrix expected, got vec2")
    fails("getmetatable(matrix()).__newindex(vec2(), 16, 1)", "matrix expected, got vec2")
    fails("vec2().x = 'a'", "vec2.x must be a number, got string")
    fails("vec2().q = 1", "vec2.q is not a field")
    fails("vec2({})", "bad argument #1 to 'vec2' (x: number expected, got table)")
    fails("vec2():dot(color())", "bad argument #1 to 'vec2:dot' (other: vec2 expected, got color)")
    fails("vec2().len()", "must be called with a colon")
  end)
end)

_:describe("vec3 and vec4", function()
  _:test("vec3's cross product is a vector", function()
    _:expect(vec3(1, 2, 3):cross(vec3(4, 5, 6))).is(vec3(-3, 6, -3))
  end)

  _:test("vec4 also answers to r, g, b and a", function()
    local v = vec4(1, 2, 3, 4)
    _:expect({ v.r, v.g, v.b, v.a, v.w, v:lenSqr() }).equals { 1, 2, 3, 4, 4, 30 }
  end)
end)

_:describe("color", function()
  _:test("has Codea's forms", function()
    _:expect(color(7)).is(color(7, 7, 7, 255))
    _:expect(color(7, 9)).is(color(7, 7, 7, 9))
    _:expect(color(color(1, 2, 3))).is(color(1, 2, 3, 255))
    _:expect(tostring(color(1.5, 300, 3))).is("(1, 300, 3, 255)")
  end)

  _:test("arithmetic is clamped", function()
    _:expect(color(200, 10, 0) + color(100, 10, 0)).is(color(255, 20, 0))
    _:expect(color(255, 51, 0) * color(51, 255, 9)).is(color(51, 51, 0))
  end)

  _:test("mixes and blends", function()
    _:expect(color(100):mix(color(0), 0.25)).is(color(25))
    _:expect(color(255, 0, 0, 51):blend(color(0, 0, 255))).is(color(51, 0, 204), 1e-9)
  end)
end)

_:describe("matrix", function()
  _:test("a * b applies a first", function()
    local move, double = matrix():translate(1, 0), matrix():scale(2)
    _:expect((move * double) * vec2(0, 0)).is(vec2(2, 0))
    _:expect((double * move) * vec2(0, 0)).is(vec2(1, 0))
    _:expect(move[13]).is(1)
  end)

  _:test("rotates anticlockwise in degrees, about any axis", function()
    _:expect(matrix():rotate(90) * vec2(1, 0)).is(vec2(0, 1), 1e-15)
    _:expect(matrix():rotate(90, 1, 0, 0) * vec3(0, 1, 0)).is(vec3(0, 0, 1), 1e-15)
  end)

  _:test("gives the same bits on every machine", function()
    local m = matrix():translate(3, -7, 2):rotate(33, 1, 2, 3):scale(1.7, 0.3, 5)
    _:expect(m[1]).is(0x1.720125105d37dp+0, 0)
    _:expect(m[7]).is(0x1.07d37008e16bfp-4, 0)
    _:expect(m:determinant()).is(0x1.4666666666666p+1, 0)
    _:expect(m:inverse()[13]).is(0x1.6393da187165fp-1, 0)
    _:expect((m * m)[14]).is(-0x1.d1c3e3e4c521cp+2, 0)
  end)

  _:test("has no negative zero in a product", function()
    local negative = -matrix(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1)
    _:expect(1 / (negative * vec4(0, 0, 0, 0)).x).is(math.huge)
    _:expect(1 / (matrix() * 0 * negative)[1]).is(math.huge)
  end)

  _:test("inverts, transposes and has a determinant", function()
    local m = matrix(2, 1, 0, 3, 0, 3, 1, 0, 1, 0, 4, 1, 5, 6, 7, 1)
    _:expect(m * m:inverse()).is(matrix(), 1e-12)
    _:expect(m:transpose()[2]).is(m[5])
    _:expect(matrix():scale(2, 3, 4):rotate(30):determinant()).is(24, 1e-12)
  end)
end)

_:describe("class", function()
  local Base = class()
  function Base:init(name)
    self.name = name
    return "ignored"
  end
  function Base.__add()
    return "sum"
  end
  local Derived = class(Base)

  _:test("a subclass copies its base, metamethods included", function()
    local object = Derived("a")
    _:expect({ object.name, object + 1, Derived._base == Base }).equals { "a", "sum", true }
  end)

  _:test("a method added to the base later is not inherited", function()
    Base.late = print
    _:expect(Derived().late).is(nil)
  end)

  _:test("is_a follows the bases, and is false for a class", function()
    _:expect({ Derived():is_a(Base), Base():is_a(Derived), Derived:is_a(Base) }).equals { true, false, false }
  end)
end)
