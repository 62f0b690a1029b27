-- Prints what C libraries and processors are known to differ in. Stock Lua can run the first part.

local floats = { 0.0, -0.0, 1, -1.5, 0.1, 1 / 3, 1.03125, 1.09375, 1.999, 2.5, 1e15, 1e100, 1.7976931348623157e308 }
for _, rare in ipairs { 5e-324, 2.2250738585072014e-308, 1e-310, 123456.7890625, math.huge, -math.huge } do
  floats[#floats + 1] = rare
end
for _, number in ipairs(floats) do
  for conversion in ("aAeEfgG"):gmatch(".") do
    local texts = {}
    for _, flags in ipairs { "", ".0", "#.0", ".1", "+.3", " 30", "-30.12", "030.13", ".20", "#", ".99" } do
      texts[#texts + 1] = ("%" .. flags .. conversion):format(number)
    end
    print(table.concat(texts, "|"))
  end
  print(number, ("%q"):format(number), tonumber(("%a"):format(number)), tonumber(("%.17g"):format(number)))
end

local everything = ("aAbBcCdDeFgGhHIjmMprRSTuUVwWxXyYzZ%"):gsub(".", "%%%0|") .. "%Ec|%Ey|%Od|%OH|%OV"
local function printDate(time)
  local date = os.date("!*t", time)
  print(os.date("!" .. everything, time), date.year, date.month, date.day, date.wday, date.yday, date.isdst)
end
for year = 0, 30 do
  for day = -8, 8 do
    printDate(946684800 + year * 31556952 + day * 90061)
  end
end
for step = -400, 400 do
  printDate(step * 1234567891 + step * step)
end
print(string.pack("<!lLTsjn", -2, 3, 4, "five", 6, 7.5):byte(1, -1))

if not asset then
  return
end

print(0 / 0, -(0 / 0), vec2(0 / 0, -(0 / 0)), {}, print, coroutine.create(print), ipairs {})
for _, library in ipairs { _G, string, table, math, os, utf8, coroutine } do
  for name, value in pairs(library) do
    print(name, type(value) == "function" and value or type(value))
  end
end
for step = 1, 300 do
  local x = step * 0.37 - 40
  print(math.sin(x), math.tan(x), math.exp(x), math.log(step, 2), math.log(step, 7), step ^ x, x % 0.3, noise(x, 1.5))
end

function draw()
  background(30, 60, 90)
  sprite(asset .. "photo.jpg", 200, 200, 300)
  rotate(10)
  text("The same pixels: é ж ع", 400, 400)
  ellipse(700, 300, 220, 130)
end
