-- Prints the time of the library's noises on grids, in nanoseconds for each sample.
--   tuff run bench/noise.lua --threads 1
local df = require "tuff"
local noise = require "tuff.noise"
df.game "26.3"

local BOXES = {
  [2] = { x = { 0, 512 }, y = 0, z = { 0, 512 } },
  [3] = { x = { 0, 64 }, y = { 0, 64 }, z = { 0, 64 } },
}

---@param f tuff.Function
---@param box tuff.Box
---@return number
local function best_time(f, box)
  local terrain, best = df.compile(f), math.huge
  local samples = terrain:grid(box)
  for _ = 1, 21 do
    local start = df.clock()
    terrain:grid(box, samples)
    best = math.min(best, df.clock() - start)
  end
  return best / #samples * 1e9
end

print "noise     dimensions  one octave  five octaves"
for _, kind in ipairs { "value", "perlin", "simplex", "wavelet", "cellular" } do
  for dimensions, box in pairs(BOXES) do
    local source = noise[kind]("bench:noise", { dimensions = dimensions })
    local one, five = best_time(source, box), best_time(noise.fbm(source), box)
    print(("%-9s %10d %11.2f %13.2f"):format(kind, dimensions, one, five))
  end
end

---Eight noises in a blend, all of them warped.
---@param dimensions integer
---@return tuff.Function
local function warped_blend(dimensions)
  local function source(kind, frequency)
    return noise[kind](("bench:%s/%g"):format(kind, frequency), { dimensions = dimensions, frequency = frequency })
  end
  local hills = noise.fbm(source("perlin", 0.01), { octaves = 3 })
  local ridges = noise.ridged(source("simplex", 0.01), { octaves = 3 })
  local blend = hills + (ridges - hills) * df.clamp(source("value", 0.002) * 0.5 + 0.5, 0, 1)
  return noise.warp(blend + source("perlin", 0.05) * 0.25, "bench:warp", { dimensions = dimensions })
end

for dimensions, box in pairs(BOXES) do
  print(("%-9s %10d %25.2f"):format("blend", dimensions, best_time(warped_blend(dimensions), box)))
end
