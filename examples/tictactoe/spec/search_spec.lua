local rules = require "rules"
local search = require "search"

-- Makes nodes from a table of each name's children, and notes whose children were built.
local function graphOf(childrenOf)
  local expanded = {}
  local function node(name)
    return search.node(name, name, function()
      expanded[#expanded + 1] = name
      local children = {}
      for child in (childrenOf[name] or ""):gmatch("%a") do
        children[#children + 1] = node(child)
      end
      return children
    end)
  end
  return node("a"), expanded
end

local function visited(root, queue, cutoff)
  local names = {}
  for node in search.visit(root, queue, cutoff) do
    names[#names + 1] = node.name
  end
  return table.concat(names, " "), #names
end

local function byMoveList(board, name)
  return search.node(name, board, function()
    local children = {}
    for i, cell in ipairs(rules.moves(board)) do
      children[i] = byMoveList(rules.play(board, cell), name .. cell)
    end
    return children
  end)
end

-- a(b(c(d e f(g))) h i(j k))
local TREE = { a = "b h i", b = "c", c = "d e f", f = "g", i = "j k" }

_:describe("The search", function()
  _:test("goes breadth-first, as far as the cut-off", function()
    local root = graphOf(TREE)
    _:expect((visited(root, search.breadthFirst(), 0))).is("a")
    _:expect((visited(root, search.breadthFirst(), 1))).is("a b h i")
    _:expect((visited(root, search.breadthFirst()))).is("a b h i c j k d e f g")
  end)

  _:test("goes depth-first with the other queue", function()
    local root = graphOf(TREE)
    _:expect((visited(root, search.depthFirst(), 2))).is("a b c h i j k")
    _:expect((visited(root, search.depthFirst()))).is("a b c d e f g h i j k")
  end)

  _:test("visits no name twice, even round a cycle", function()
    local root = graphOf { a = "b c", b = "d", c = "d", d = "a" }
    _:expect((visited(root, search.breadthFirst()))).is("a b c d")
    _:expect((visited(root, search.depthFirst()))).is("a b d c")
  end)

  _:test("misses nothing inside the cut-off when it takes the long way first", function()
    local root = graphOf { a = "b c", b = "c", c = "d" }
    _:expect((visited(root, search.depthFirst(), 2))).is("a b c d")
  end)

  _:test("builds children only when it needs them, and only once", function()
    local root, expanded = graphOf(TREE)
    _:expect(expanded).equals {}
    visited(root, search.breadthFirst(), 2)
    visited(root, search.depthFirst(), 2)
    _:expect(expanded).equals { "a", "b", "h", "i" }
  end)

  _:test("finds 1, 5 and 17 move lists on a 2×2 board", function()
    for cutoff, expected in pairs { [0] = 1, 5, 17 } do
      local count = select(2, visited(byMoveList(rules.newBoard(2), ""), search.breadthFirst(), cutoff))
      _:expect(count, "cut-off " .. cutoff).is(expected)
    end
  end)
end)
