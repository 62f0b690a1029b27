-- The module "lfs": LuaFileSystem's calls, on the game's own files and saves. Penlight's `path` and `dir` need it.

---@type table<string, function>, fun(path: string): string?, fun(path: string): string[]
local builtIn, modeOf, namesIn = ...

---@param reason string
---@return fun(): nil, string
local function refusing(reason)
  return function()
    return nil, reason
  end
end

---@param path string
---@param field? string
---@return any, string?, integer?
local function attributes(path, field)
  local mode = modeOf(path)
  if not mode then
    return nil, "cannot obtain information from file '" .. path .. "': No such file or directory", 2
  elseif field == "mode" then
    return mode
  end
  local file <close> = mode == "file" and io.open(path, "rb") or nil
  -- A file's dates would differ from one machine to the next.
  local all = { mode = mode, size = file and file:seek "end" or 0, access = 0, change = 0, modification = 0 }
  if field then
    return all[field] or error("invalid attribute name '" .. tostring(field) .. "'", 2)
  end
  return all
end

---@param path string
---@return function, table
local function dir(path)
  if modeOf(path) ~= "directory" then
    error("cannot open " .. path .. ": No such file or directory", 2)
  end
  local names, at = namesIn(path), -2
  names[-1], names[0] = ".", ".."
  local function following()
    at = at + 1
    return names[at]
  end
  return following, { next = following, close = function() end }
end

function builtIn.lfs()
  return {
    attributes = attributes,
    symlinkattributes = attributes,
    dir = dir,
    currentdir = function()
      return "/project"
    end,
    -- A folder comes with the first file that is saved in it, and goes with the last.
    mkdir = function(path)
      if modeOf(path) then
        return nil, "File exists", 17
      end
      return true
    end,
    rmdir = function(path)
      if modeOf(path) then
        return nil, "Directory not empty", 39
      end
      return true
    end,
    chdir = refusing "a game stays in its own folder",
    link = refusing "a game cannot make links",
    touch = refusing "a game's files have no dates",
  }
end
