-- The engine's globals are read from its stubs, so that the API is described in one place.
local lfs = require "lfs"

local api, callbacks = {}, {}
for file in lfs.dir("src/engine/stubs") do
  if file:find("%.lua$") then
    local previous = ""
    for line in io.lines("src/engine/stubs/" .. file) do
      local name = line:match("^function ([%w_]+)%(") or line:match("^([%w_]+) = ")
      if name then
        table.insert(previous:find("^%-%-%-@type fun.*%?$") and callbacks or api, name)
      end
      previous = line
    end
  end
end

-- A game may set fields of the API's tables, such as viewer.fullscreen, but not replace the names themselves.
stds.sconce = { globals = callbacks, read_globals = {} }
for _, name in ipairs(api) do
  stds.sconce.read_globals[name] = { other_fields = true, read_only = true }
end
for _, name in ipairs { "viewer", "music", "pasteboard", "tween", "physics", "CodeaUnit" } do
  table.insert(stds.sconce.globals, name)
end

std = "lua54+sconce"
self = false
max_line_length = 120
max_comment_line_length = 140
exclude_files = { "target" }

-- The engine's own Lua defines the API, and replaces parts of the standard library.
files["src/engine/api"] = { globals = api, ignore = { "121", "122" } }
files["src/tools/testing/api"] = files["src/engine/api"]
files["src/engine/stubs"] = { globals = api, ignore = { "111", "112", "121", "122", "131", "211", "212", "241" } }
files["src/tools/testing/api/busted/stub.lua"] = { ignore = { "1", "2" } }
-- These specs show where a global that they set can be seen.
files["tests/busted"] = { std = "lua54+busted", ignore = { "11", "12" } }
-- These globals exist only in Codea's layouts, so the stubs leave them out.
files["src/engine/api/codea"] = { allow_defined_top = true, ignore = { "131" } }
-- A parameter makes a global of its name.
files["tests/api/spec/parameter_spec.lua"] = { ignore = { "113/%u.*" } }
