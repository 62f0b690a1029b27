-- Small pictures as text, so that a spec can show what it expects.

local pictures = {}

local LETTERS = {
  ["255,0,0,255"] = "r",
  ["0,255,0,255"] = "g",
  ["0,0,255,255"] = "b",
  ["255,255,255,255"] = "#",
  ["0,0,0,0"] = ".",
}

-- The rows from the top, parted by spaces. A colour with no letter is "?".
function pictures.show(picture)
  local rows = {}
  for y = picture.height, 1, -1 do
    local row = {}
    for x = 1, picture.width do
      row[x] = LETTERS[table.concat({ picture:get(x, y) }, ",")] or "?"
    end
    rows[#rows + 1] = table.concat(row)
  end
  return table.concat(rows, " ")
end

-- Draws on a new image, starting from the default style with a white fill.
function pictures.paint(width, height, drawing)
  local picture = image(width, height)
  setContext(picture)
  resetStyle()
  resetMatrix()
  fill(255)
  drawing()
  noClip()
  setContext()
  return picture
end

function pictures.drawn(width, height, drawing)
  return pictures.show(pictures.paint(width, height, drawing))
end

-- Red and green over blue and white.
function pictures.quarters()
  local picture = image(2, 2)
  picture:set(1, 2, 255, 0, 0)
  picture:set(2, 2, 0, 255, 0)
  picture:set(1, 1, 0, 0, 255)
  picture:set(2, 1, 255)
  return picture
end

-- The left, bottom, right and top pixels that are not clear.
function pictures.inkBox(picture)
  local left, bottom, right, top = math.huge, math.huge, 0, 0
  for y = 1, picture.height do
    for x = 1, picture.width do
      if select(4, picture:get(x, y)) > 0 then
        left, bottom, right, top = math.min(left, x), math.min(bottom, y), math.max(right, x), math.max(top, y)
      end
    end
  end
  return left, bottom, right, top
end

return pictures
