-- One search for any tree or graph whose nodes have a name and children.
-- The kind of queue decides the order: first in, first out is breadth-first, and last in, first out is depth-first.

local search = {}

---@class search.Node
---@field name string Nodes with the same name are the same node.
---@field state any Whatever the node stands for.
---@field package expand fun(state: any): search.Node[]
---@field package built search.Node[]?
local Node = {}
Node.__index = Node

---Builds the children when they are first asked for, so a tree costs only what is explored.
---@return search.Node[]
function Node:children()
  self.built = self.built or self.expand(self.state)
  return self.built
end

---@param name string
---@param state any
---@param expand fun(state: any): search.Node[] Makes the children.
---@return search.Node
function search.node(name, state, expand)
  return setmetatable({ name = name, state = state, expand = expand }, Node)
end

---@class search.Queue
---@field add fun(nodes: search.Node[], depth: integer) Siblings come out in the order given.
---@field take fun(): search.Node?, integer?

---@return search.Queue
function search.breadthFirst()
  local waiting, depths, taken = {}, {}, 0
  return {
    add = function(nodes, depth)
      for _, node in ipairs(nodes) do
        local last = #waiting + 1
        waiting[last], depths[last] = node, depth
      end
    end,
    take = function()
      if taken < #waiting then
        taken = taken + 1
        return waiting[taken], depths[taken]
      end
    end,
  }
end

---@return search.Queue
function search.depthFirst()
  local waiting, depths = {}, {}
  return {
    add = function(nodes, depth)
      for i = #nodes, 1, -1 do
        local last = #waiting + 1
        waiting[last], depths[last] = nodes[i], depth
      end
    end,
    take = function()
      return table.remove(waiting), table.remove(depths)
    end,
  }
end

---Iterates over the nodes within `cutoff` steps of `root`, giving each name once, with its depth.
---@param root search.Node
---@param queue search.Queue A new, empty queue.
---@param cutoff integer? No limit if omitted.
---@return fun(): search.Node?, integer?
function search.visit(root, queue, cutoff)
  local depthOf = {}
  queue.add({ root }, 0)
  return function()
    for node, depth in queue.take do
      local earlier = depthOf[node.name]
      -- Depth-first may meet a node again by a shorter way, which brings more of its children inside the cut-off.
      if not earlier or (cutoff and depth < earlier) then
        depthOf[node.name] = depth
        if not cutoff or depth < cutoff then
          queue.add(node:children(), depth + 1)
        end
      end
      if not earlier then
        return node, depth
      end
    end
  end
end

return search
