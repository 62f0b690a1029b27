-- Work whose time must grow only as its size does.

---@type table<string, fun(count: integer)>
local jobs = {}

function jobs.assets(count)
  for index = 1, count do
    assert(readImage(asset.art["s" .. index]))
  end
end

function jobs.saved(count)
  for index = 1, count do
    saveText(asset .. "slot" .. index, "text")
    assert(readText(asset["slot" .. index]))
  end
end

function jobs.log(count)
  for index = 1, count do
    assert(io.open("log.txt", "a")):write("line ", index, " of a log that only grows\n"):close()
  end
end

---Does the job between the first two frames' lines.
---@param job string
---@param count integer
return function(job, count)
  if ElapsedTime > DeltaTime then
    jobs[job](count)
  end
end
