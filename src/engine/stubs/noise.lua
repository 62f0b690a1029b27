---@meta
-- # Noise

---Perlin noise: a smooth pattern from -1 to 1, which is 0 at whole coordinates and repeats every 256.
---It is the same in every run; for another pattern, move along an axis that you do not use.
---
---```lua
---for x = 0, WIDTH, 8 do
---  rect(x, 0, 8, 100 + 60 * noise(x / 150))
---end
---```
---@param x number|vec2|vec3
---@param y? number
---@param z? number
---@return number
function noise(x, y, z) end
