-- The game in progress: a world, and the view of it.

local View = require "view"
local World = require "world"

---@class platformer.Session
---@field world platformer.World
---@field view platformer.View
local session = {}

function session.start()
  session.world = World.new(tilemap.load(asset .. "levels/woods.tmx"))
  session.view = View.new(session.world)
end

return session
