-- Undirected graphs whose nodes are the numbers from 1: random ones, distances and islands.

local graph = {}

---@class wumpus.Street
---@field a integer
---@field b integer
---@field checkpoint boolean?

---@class wumpus.Graph
---@field size integer How many corners there are.
---@field streets wumpus.Street[]
---@field neighbours integer[][] By corner.
---@field between table<integer, wumpus.Street>[] `between[a][b]` is the street from `a` to `b`, if there is one.

---@alias wumpus.Random fun(n: integer): integer Gives a whole number from 1 to `n`.

---@param size integer
---@return wumpus.Graph
function graph.new(size)
  local new = { size = size, streets = {}, neighbours = {}, between = {} }
  for corner = 1, size do
    new.neighbours[corner], new.between[corner] = {}, {}
  end
  return new
end

---Adds a street, unless it would be a loop or a duplicate.
---@param g wumpus.Graph
---@param a integer
---@param b integer
function graph.connect(g, a, b)
  if a == b or g.between[a][b] then
    return
  end
  local street = { a = a, b = b }
  table.insert(g.streets, street)
  table.insert(g.neighbours[a], b)
  table.insert(g.neighbours[b], a)
  g.between[a][b], g.between[b][a] = street, street
end

---@param g wumpus.Graph
---@param from integer
---@param closed? fun(street: wumpus.Street): boolean? Streets that may not be used.
---@return table<integer, integer> distances In streets, for each corner that can be reached.
---@return integer[] reached The same corners, nearest first.
function graph.distances(g, from, closed)
  local distances, reached = { [from] = 0 }, { from }
  for _, corner in ipairs(reached) do
    for _, neighbour in ipairs(g.neighbours[corner]) do
      if not distances[neighbour] and not (closed and closed(g.between[corner][neighbour])) then
        distances[neighbour] = distances[corner] + 1
        reached[#reached + 1] = neighbour
      end
    end
  end
  return distances, reached
end

---@param g wumpus.Graph
---@return integer[][] islands The groups of corners that can reach each other.
function graph.islands(g)
  local islands, found = {}, {}
  for corner = 1, g.size do
    if not found[corner] then
      local _, island = graph.distances(g, corner)
      for _, member in ipairs(island) do
        found[member] = true
      end
      islands[#islands + 1] = island
    end
  end
  return islands
end

---Joins every island to the rest, with the first of the routes that leads off it.
---@param g wumpus.Graph
---@param routes wumpus.Street[] Together these must reach every corner.
function graph.bridge(g, routes)
  for _ = 2, #graph.islands(g) do
    local mainland = graph.distances(g, 1)
    for _, route in ipairs(routes) do
      if (mainland[route.a] == nil) ~= (mainland[route.b] == nil) then
        graph.connect(g, route.a, route.b)
        break
      end
    end
  end
end

---Makes a connected graph: streets along routes picked at random, then a bridge to each island.
---@param size integer
---@param routes wumpus.Street[]
---@param streets integer How many to pick.
---@param random wumpus.Random
---@return wumpus.Graph
function graph.random(size, routes, streets, random)
  local shuffled = {}
  for i, route in ipairs(routes) do
    table.insert(shuffled, random(i), route)
  end
  local g = graph.new(size)
  for i = 1, streets do
    graph.connect(g, shuffled[i].a, shuffled[i].b)
  end
  graph.bridge(g, shuffled)
  return g
end

return graph
