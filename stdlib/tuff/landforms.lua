-- `local land = require "tuff.landforms"`: kinds of ground, as heights in blocks, and what is cut into them.
local arguments = require "tuff.arguments"
local df = require "tuff"
local noise = require "tuff.noise"
local options = require "tuff.options"
local terms = require "tuff.terms"

local landforms = {}

---Splits the map into regions with rough borders, gives each one of a list of functions, and blends those.
---@type fun(id: string, spec: tuff.RegionSpec): tuff.Regions
landforms.regions = require "tuff.landforms.regions"

---@param default number
---@return tuff.Option
local function size_option(default)
  return options.number(default, 1, 1e6)
end

---@param id string
---@param size number
---@param dimensions? 2|3
---@return tuff.Function
local function waves(id, size, dimensions)
  return noise.perlin(id, { frequency = 1 / size, dimensions = dimensions })
end

---@param id string
---@param size number
---@param octaves integer
---@return tuff.Function
local function rolling(id, size, octaves)
  return noise.fbm(waves(id, size), { octaves = octaves })
end

---@param f tuff.Operand
---@param id string
---@param size number Of the bends.
---@param amplitude number
---@return tuff.Function
local function bent(f, id, size, amplitude)
  return noise.warp(f, id .. "/bends", { frequency = 1 / size, amplitude = amplitude, octaves = 2 })
end

---@param id string
---@param size number
---@param feature "f1"|"edge"|"id"
---@return tuff.Function
local function cellular(id, size, feature)
  return noise.cellular(id, { frequency = 1 / size, feature = feature })
end

---@class tuff.LandformSpec
---@field base? number The lowest that it goes.
---@field relief? number How much higher it may rise.
---@field size? number The width of its main features, in blocks.

---@alias tuff.Landform fun(id: string, spec?: tuff.LandformSpec): tuff.Function

---@param name string
---@param defaults number[] The base, the relief and the size.
---@param shape fun(id: string, size: number): tuff.Function From 0 to 1.
---@return tuff.Landform
local function landform(name, defaults, shape)
  local what = "landforms." .. name
  return function(id, given)
    local spec = options.read(what, given, {
      base = options.offset(defaults[1]),
      relief = options.number(defaults[2], 0, 1e6),
      size = size_option(defaults[3]),
    })
    local height = terms.of(shape(options.id(what, id), spec.size), "f64"):clamp(0, 1) * spec.relief + spec.base
    return height:finish(what, spec.base, spec.base + spec.relief)
  end
end

---Low, rolling ground. By default `base` is 64, `relief` 16 and `size` 160.
---@type tuff.Landform
landforms.plains = landform("plains", { 64, 16, 160 }, function(id, size)
  return 0.5 + bent(rolling(id, size, 4), id, size, size / 2)
end)

---Hummocks and pools at the level of the sea. By default 59, 8 and 48.
---@type tuff.Landform
landforms.swamp = landform("swamp", { 59, 8, 48 }, function(id, size)
  local hummocks = noise.billow(waves(id, size), { octaves = 3 })
  return 0.9 + 0.7 * bent(hummocks, id, size, size / 2) + 0.4 * waves(id .. "/wetness", 4 * size)
end)

---Sharp ridges, rugged high up and smooth in the valleys. By default 72, 160 and 420.
---@type tuff.Landform
landforms.mountains = landform("mountains", { 72, 160, 420 }, function(id, size)
  local source = noise.simplex(id, { frequency = 0.6 / size }) * 1.7
  local ridges = noise.ridged(source, { octaves = 7, weighted_strength = 0.6, lacunarity = 2.1, gain = 0.52 })
  return df.square(df.max(0.42 + 0.62 * bent(ridges, id, size / 2, size / 8), 0))
end)

---Crests across a west wind, each with a long back and a steep face. By default 66, 18 and 56.
---@type tuff.Landform
landforms.dunes = landform("dunes", { 66, 18, 56 }, function(id, size)
  local position = terms.position()
  local phase = ((position.x + position.z * 0.3) / size):fraction()
  local profile = df.square((phase / 0.72):min((1 - phase) / 0.28):finish("landforms.dunes", 0, 1))
  local stature = df.smoothstep(waves(id .. "/stature", 1.7 * size), -0.6, 0.5)
  return 0.75 * stature * bent(profile, id, 2.2 * size, 2.2 * size) + 0.25 * (0.5 + rolling(id, 5 * size, 2))
end)

---Stacked lobes of rubble, with a cratered cone here and there. By default 66, 40 and 200.
---@type tuff.Landform
landforms.lava_field = landform("lava_field", { 66, 40, 200 }, function(id, size)
  local flows = df.terraces(bent(rolling(id, size / 2, 3), id, size / 8, size / 8), 0.11, 0.3)
  local rubble = noise.billow(waves(id .. "/rubble", size / 16), { octaves = 2 })
  local to_vent = bent(cellular(id .. "/vents", size, "f1"), id, size / 4, size / 16)
  local cone = df.square(df.max(1 - to_vent / 0.4, 0)) - 1.5 * df.square(df.max(1 - to_vent / 0.12, 0))
  return 0.2 + 0.3 * flows + 0.03 * rubble + df.max(cone, 0.25 - 4 * to_vent) * 1.2
end)

---A smooth sheet of ice, with fields of crevasses. By default 80, 48 and 360.
---@type tuff.Landform
landforms.glacier = landform("glacier", { 80, 48, 360 }, function(id, size)
  local sheet = rolling(id, size, 2)
  -- Ice breaks across its flow, and so along its contours.
  local stress = (terms.of(sheet + 0.03 * waves(id .. "/cracks", size / 12), "f32") * 22):fraction()
  local crevasses = 1 - df.smoothstep((stress - 0.5):abs():finish("landforms.glacier", 0, 0.5), 0, 0.14)
  return 0.58 + 0.75 * sheet - 0.14 * crevasses * df.smoothstep(waves(id .. "/fields", size / 4), -0.05, 0.25)
end)

---A plateau with stepped gorges. By default 60, 60 and 420.
---@type tuff.Landform
landforms.canyon = landform("canyon", { 60, 60, 420 }, function(id, size)
  local wall = df.smoothstep(df.abs(bent(rolling(id, size, 5), id, size / 3, size / 5)), 0.002, 0.13)
  return 0.3 * wall + 0.62 * df.terraces(wall, 0.25, 0.35) + 0.08 * wall * rolling(id .. "/top", size / 4, 3)
end)

---Flat plates parted by cracks. By default 66, 6 and 28.
---@type tuff.Landform
landforms.cracked = landform("cracked", { 66, 6, 28 }, function(id, size)
  local plates = df.smoothstep(cellular(id, size, "edge"), 0.01, 0.09) * (0.6 + 0.2 * cellular(id, size, "id"))
  return bent(plates, id, size, size / 4) + 0.2 * (0.5 + waves(id .. "/lie", 8 * size))
end)

---About how many blocks it is to where a function is 0, which keeps a line along there at one width.
---@param f tuff.Function
---@param size number Of its features.
---@return tuff.Function
local function distance_to_zero(f, size)
  return df.abs(f) / (noise.slope(f) + 0.1 / size)
end

---Tunnels where the crests of two ridged noises meet, as a density that is below 0 in them: join it to the ground with
---`df.min`. By default `size` is 96 and `radius` 4.
---@param id string
---@param given? { size?: number, radius?: number }
---@return tuff.Function
function landforms.caves(id, given)
  local what, squares = "landforms.caves", terms.of(0, "f32")
  local spec = options.read(what, given, { size = size_option(96), radius = options.length(4) })
  for _, part in ipairs { "/a", "/b" } do
    local flattened = terms.moved(waves(options.id(what, id) .. part, spec.size, 3), { y = terms.position().y * 1.6 })
    local crest = noise.ridged(noise.fbm(flattened, { octaves = 2, gain = 0.3 }), { octaves = 1 })
    squares = squares + terms.of(crest - 1, "f32"):square()
  end
  return (squares:sqrt() * (spec.size / 2) - spec.radius):finish(what, -spec.radius, 1.5 * spec.size)
end

---@class tuff.RiverSpec
---@field size? number From one river to the next, 900 blocks by default.
---@field width? number 14 by default.
---@field valley? number How far to each side the ground slopes to it, 60 by default.
---@field level? number Of the banks, 63 by default.
---@field depth? number 5 by default.

---A height with winding rivers cut into it; and about how many blocks it is to the middle of one.
---@param height tuff.Operand
---@param id string
---@param given? tuff.RiverSpec
---@return tuff.Function, tuff.Function
function landforms.rivers(height, id, given)
  local what = "landforms.rivers"
  options.check(what, "the height", height, options.field())
  local spec = options.read(what, given, {
    size = size_option(900),
    width = options.length(14),
    valley = options.length(60),
    level = options.offset(63),
    depth = options.length(5),
  })
  local straight = distance_to_zero(waves(options.id(what, id), spec.size), spec.size)
  local distance = terms.named(what, bent(straight, id, spec.size / 6, spec.size / 6))
  local bed = spec.level - spec.depth * df.max(1 - df.square(distance / (spec.width / 2)), 0)
  local cut = df.lerp(df.smoothstep(distance, spec.width / 2, spec.width / 2 + spec.valley), bed, height)
  return terms.named(what, df.min(height, cut)), distance
end

---@param what string
---@param id string
---@param given? { size?: number }
---@param dimensions 2|3 Of the detail.
---@return tuff.Function
local function classic(what, id, given, dimensions)
  local size = options.read(what, given, { size = size_option(512) }).size
  local elevation = rolling(options.id(what, id) .. "/elevation", size, 3)
  local roughness = df.smoothstep(waves(id .. "/roughness", size), -0.5, 0.5)
  local detail = noise.fbm(waves(id .. "/detail", size / 8, dimensions), { octaves = 4 })
  return (elevation + roughness * (dimensions == 3 and 2.5 * detail or detail)) * 64 + 64
end

---The early game's height map: (elevation + roughness * detail) * 64 + 64. By default `size` is 512.
---@param id string
---@param spec? { size?: number }
---@return tuff.Function
function landforms.classic_height(id, spec)
  return terms.named("landforms.classic_height", classic("landforms.classic_height", id, spec, 2))
end

---Its successor: a density whose detail changes with y, and so has overhangs.
---@param id string
---@param spec? { size?: number }
---@return tuff.Function
function landforms.classic_density(id, spec)
  return terms.named("landforms.classic_density", (classic("landforms.classic_density", id, spec, 3) - df.y) / 64)
end

arguments.frame_functions(landforms)

return landforms
