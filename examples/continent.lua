-- Eight kinds of land, with rivers, caves and coasts, made of the library alone.
--   tuff render --layer terrain examples/continent.lua --size 1024 -o continent.png
local df = require "tuff"
local climate = require "tuff.climate"
local land = require "tuff.landforms"
local noise = require "tuff.noise"
local scatter = require "tuff.scatter"

local rule = df.rule

-- A biome for each kind of region, its ground, and how common it is.
local KINDS = {
  { "plains", land.plains "demo:plains", 5 },
  { "stony_peaks", land.mountains "demo:mountains", 5 },
  { "swamp", land.swamp "demo:swamp", 1 },
  { "desert", land.dunes "demo:dunes", 1.5 },
  { "badlands", land.canyon "demo:canyon", 1.5 },
  { "savanna", land.cracked "demo:pans", 0.6 },
  { "basalt_deltas", land.lava_field "demo:lava", 0.5 },
  { "frozen_peaks", land.glacier "demo:glacier", 0.6 },
}
local layout, biomes = { size = 700, blend = 0.4, shares = {} }, {}
for kind, row in ipairs(KINDS) do
  layout[kind], layout.shares[kind], biomes[kind] = row[2], row[3], { row[1], weirdness = kind / #KINDS }
end
local regions = land.regions("demo:regions", layout)

local inland = noise.fbm(noise.perlin("demo:coast", { frequency = 1 / 3200 }), { octaves = 7, gain = 0.55 }) + 0.13
local sea_floor = df.spline(inland, { { -0.3, 20 }, { -0.05, 48, slope = 200 }, { 0, 62, slope = 200 }, { 0.05, 66 } })
local uncut = df.lerp(df.smoothstep(inland, -0.01, 0.09), sea_floor, regions.value)
local height, to_river = land.rivers(uncut, "demo:rivers", { size = 1500, width = 18, valley = 110 })

-- Woods are mounds of leaves, each around a scattered point. They keep to damp, low plains and hillsides.
local damp = climate.humidity("demo:damp", { size = 420, to_water = to_river, reach = 70 })
local is_green = regions.kind:le(3) & height:gt(65) & height:lt(125)
local trees = scatter.by_density("demo:trees", df.smoothstep(damp, -0.1, 0.5), { spacing = 9, gap = 3 })
local crown = df.select(is_green, df.max(1 - df.square(trees.distance / 4.5), 0), 0)

local ground = height + 4 * crown - df.y
local caves = df.interpolated(land.caves "demo:caves" + df.max(df.y + 12 - height, 0))
local is_cold = climate.temperature("demo:cold", { size = 300, height = height, lapse = 1 / 22 }):lt(-4.2)
local is_rocky = height:gt(135) | noise.slope(regions.value):gt(1.3)

-- Surface rules see biomes, so whatever else they should know of is a biome too.
local cover = df.select(crown:gt(0), 1, df.select(is_cold, 2, df.select(is_rocky & regions.kind:le(2), 3, 0)))
for _, box in ipairs(biomes) do
  box.humidity = 0
end
for number, name in ipairs { "forest", "snowy_slopes", "stony_shore" } do
  biomes[#biomes + 1] = { name, humidity = number / 2 }
end

---@param biome string
---@param block string|table
local function floor_of(biome, block)
  return rule.when({ rule.biome(biome), rule.floor(4) }, block)
end

return df.world {
  id = "demo:continent",
  min_y = 0,
  height = 256,
  final_density = df.min(ground, caves),
  ridges = regions.kind / #KINDS,
  vegetation = cover / 2,
  biomes = biomes,
  surface_rule = rule.first {
    rule.when({ rule.biome "badlands", rule.above(64) }, rule.bands()),
    floor_of("swamp", rule.first { rule.when(rule.dry(), "moss_block"), "mud" }),
    rule.when({ rule.is_not(rule.above(64)), rule.floor(4) }, "sand"),
    floor_of("forest", "oak_leaves"),
    floor_of("snowy_slopes", "snow_block"),
    floor_of("stony_shore", "stone"),
    floor_of("desert", "sand"),
    floor_of("savanna", "white_terracotta"),
    floor_of("basalt_deltas", "basalt"),
    floor_of("frozen_peaks", "powder_snow"),
    rule.when(rule.floor(), "grass_block"),
    rule.when(rule.floor(3), "dirt"),
  },
}
