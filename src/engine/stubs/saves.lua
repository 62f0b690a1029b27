---@meta
-- # Saves and files

---Saves a value under a key, or deletes the key if the value is nil. The disk is written in the background.
---
---A value is a boolean, number, string, vector or colour, or a table of those. Metatables are not saved.
---
---```lua
---saveLocalData("hero", { level = 3, at = vec2(4, 5), bag = { "torch" } })
---print(readLocalData("hero").level, readLocalData("best", 0))
---```
---@param key string
---@param value any
function saveLocalData(key, value) end

---A fresh copy of the value saved under a key, or `default` if there is none.
---@param key string
---@param default? any
---@return any
function readLocalData(key, default) end

---The keys of the local data, sorted.
---@return string[]
function listLocalData() end

---Deletes all local data.
function clearLocalData() end

---Like `saveLocalData`, for a second set of keys, which starts as a Codea project's `Data.plist`.
---@param key string
---@param value any
function saveProjectData(key, value) end

---@param key string
---@param default? any
---@return any
function readProjectData(key, default) end

---@return string[]
function listProjectData() end

---Deletes all project data.
function clearProjectData() end

---Like `saveLocalData`, for a third set of keys. Unlike Codea's, it is not shared between games.
---@param key string
---@param value any
function saveGlobalData(key, value) end

---@param key string
---@param default? any
---@return any
function readGlobalData(key, default) end

---@return string[]
function listGlobalData() end

---Like `saveLocalData`, for keys that start as a Codea project's `Info.plist`.
---@param key string
---@param value any
function saveProjectInfo(key, value) end

---@param key string
---@param default? any
---@return any
function readProjectInfo(key, default) end

---The contents of a file, or nil if there is none.
---@param file any An asset or a path.
---@return string?
function readText(file) end
-- @file tried

---Saves a file, or deletes the saved one if `text` is nil. It is read in place of the game's own.
---
---```lua
---saveText(asset .. "notes.txt", "Mind the stairs")
---print(readText(asset .. "notes.txt"))
---```
---@param file any An asset or a path.
---@param text string?
function saveText(file, text) end
-- @file written

---Saves an image as a PNG, or deletes it if `picture` is nil.
---@param file any An asset or a path.
---@param picture any
function saveImage(file, picture) end
-- @file written

---The names of the game's tabs, in order.
---@param project? string
---@return string[]
function listProjectTabs(project) end

---The source of a tab. It is an error if there is none.
---@param tab string `"Tab"` or `"Project:Tab"`.
---@return string
function readProjectTab(tab) end

---Saves a tab in the save folder, or deletes it if `source` is nil.
---@param tab string `"Tab"` or `"Project:Tab"`.
---@param source string?
function saveProjectTab(tab, source) end

---The names of this project and of those that it has created.
---@return string[]
function listProjects() end

---@param name string
---@return boolean
function hasProject(name) end

---Makes a project with an empty `Main` tab, in the save folder.
---@param name string
function createProject(name) end

---Deletes a project that `createProject` made.
---@param name string
function deleteProject(name) end

---A clipboard for the game alone: it neither reads nor changes the system's.
---@class pasteboard
---@field text string?
---@field image any
pasteboard = {}

---Replaces the pasteboard's contents with a string or an image.
---@param value any
function pasteboard.copy(value) end

-- Lua's own functions that take a file, which an editor knows already.
-- require @file module
-- dofile @file needed
-- io.lines @file needed
-- loadfile @file tried
-- io.open @file tried
-- os.remove @file tried
-- os.rename @file tried
-- io.output @file written
