-- Writes docs/gallery.md and its pictures. Each picture is drawn from the very text that stands beside it.
--   tuff run docs/gallery.lua
local df = require "tuff"

local SIDE = 192
local SIGNED = { 0x1b3f85, 0x8fb8de, 0xf7f4ea, 0xd9a55b, 0x6b3410 }
local MODULES = [[
local df, noise, shapes = require "tuff", require "tuff.noise", require "tuff.shapes"
local land, climate = require "tuff.landforms", require "tuff.climate"
local scatter, tiles = require "tuff.scatter", require "tuff.tiles"
]]

---Draws a function, and returns its samples. A pixel is `step` blocks wide.
---@alias View fun(f: any, path: string): tuff.Array

---@param step integer
---@return tuff.Box
local function map_box(step)
  return { x = { -SIDE // 2 * step, SIDE, step = step }, y = 0, z = { -SIDE // 2 * step, SIDE, step = step } }
end

---@param step integer
---@param is_signed? boolean Blue below 0 and brown above, and not greys.
---@return View
local function map(step, is_signed)
  return function(f, path)
    local samples = df.compile(f):grid(map_box(step))
    local stats = samples:stats()
    local reach = math.max(-stats.min, stats.max)
    samples:save_png(path, is_signed and -reach or nil, is_signed and reach or nil, is_signed and SIGNED or nil)
    return samples
  end
end

---@param bottom integer
---@param reach number The value that has the full colour.
---@return View
local function section(bottom, reach)
  return function(f, path)
    local samples = df.compile(f):grid { x = { -SIDE // 2, SIDE }, y = { bottom, SIDE } }
    samples:save_png(path, -reach, reach, SIGNED)
    return samples
  end
end

---@param step integer
---@param block? string Chooses the colours.
---@return View
local function relief(step, block)
  return function(height, path)
    local world = df.world { id = "a:" .. path, default_block = block, final_density = 0 }
    df.compile(height - df.y, { world = world }):render(path, { size = SIDE * step, scale = step })
    return df.compile(height):grid(map_box(step))
  end
end

---@param layer "tiles"|"biomes"
---@return View
local function tile_map(layer)
  return function(tiles, path)
    local area = tiles:area { chunks = { 3, 3 } }
    area:save_png(path, layer)
    return area[layer]
  end
end

local SHAPE = section(-SIDE // 2, 40)
local HILLS = 'local hills = noise.fbm(noise.perlin "a:n")\n'
local TWO_SHAPES = "local a = shapes.box { size = { 110, 110, 110 } }\n"
  .. "local b = shapes.sphere { center = { 35, 35, 0 }, radius = 50 }\n"
local REGIONS = 'local regions = land.regions("a:n", {\n'
  .. '  land.mountains "a:m", land.dunes "a:d", land.swamp "a:s", size = 300 })\n'
local TREES = 'local trees = scatter.by_density("a:n", 0.5 + 2 * noise.perlin "a:d",\n  { spacing = 6, gap = 2 })\n'

---A heading, or a name, a view and a script.
---@type (string|{ [1]: string, [2]: View, [3]: string })[]
local ENTRIES = {
  "Noise",
  { "perlin", map(4), 'return noise.perlin "a:n"' },
  { "simplex", map(4), 'return noise.simplex "a:n"' },
  { "value", map(4), 'return noise.value "a:n"' },
  { "wavelet", map(4), 'return noise.wavelet "a:n"' },
  { "f1", map(4), 'return noise.cellular "a:n"' },
  { "f2", map(4), 'return noise.cellular("a:n", { feature = "f2" })' },
  { "edge", map(4), 'return noise.cellular("a:n", { feature = "edge" })' },
  { "id", map(4), 'return noise.cellular("a:n", { feature = "id" })' },
  { "manhattan", map(4), 'return noise.cellular("a:n", { metric = "manhattan" })' },
  { "chebyshev", map(4), 'return noise.cellular("a:n", { metric = "chebyshev" })' },
  { "minkowski", map(4), 'return noise.cellular("a:n", { metric = "minkowski", power = 1.5 })' },
  { "cell_centre", map(4, true), 'return df.x - noise.cell_centre("a:n").x' },
  { "image", map(1), 'return noise.image("gallery/id.png", { scale = 0.5, edge = "repeat" })' },
  "Fractals, warps and slopes",
  { "fbm", map(3), 'return noise.fbm(noise.perlin "a:n")' },
  { "ridged", map(3), 'return noise.ridged(noise.perlin "a:n", { weighted_strength = 0.5 })' },
  { "billow", map(3), 'return noise.billow(noise.perlin "a:n", { octaves = 3 })' },
  { "warp", map(3), HILLS .. 'return noise.warp(hills, "a:w", { amplitude = 150 })' },
  { "displace", map(3), 'return noise.displace(noise.cellular "a:n", { x = 20 * df.sin(df.z / 16) })' },
  { "gradient", map(2, true), HILLS .. "return noise.gradient(60 * hills).x" },
  { "slope", map(2), HILLS .. "return noise.slope(60 * hills)" },
  { "normal", map(2), HILLS .. "return noise.normal(60 * hills - df.y).y" },
  "Shapes",
  { "sphere", SHAPE, "return shapes.sphere { radius = 60 }" },
  { "box", SHAPE, "return shapes.box { size = { 140, 90, 90 }, rounding = 16 }" },
  { "cylinder", SHAPE, "return shapes.cylinder { radius = 40, height = 130 }" },
  { "cone", SHAPE, "return shapes.cone { base = { 0, -60, 0 }, radius = 60, height = 130 }" },
  { "capsule", SHAPE, "return shapes.capsule { from = { -45, -40, 0 }, to = { 45, 40, 0 }, radius = 28 }" },
  { "torus", SHAPE, "return shapes.torus { radius = 52, tube = 28 }" },
  { "plane", SHAPE, "return shapes.plane { normal = { 1, 2, 0 } }" },
  { "union", SHAPE, TWO_SHAPES .. "return shapes.union { a, b, smoothness = 24 }" },
  { "subtraction", SHAPE, TWO_SHAPES .. "return shapes.subtraction { a, b, smoothness = 24 }" },
  { "intersection", SHAPE, TWO_SHAPES .. "return shapes.intersection { a, b, smoothness = 24 }" },
  "Landforms",
  { "plains", relief(3), 'return land.plains "a:n"' },
  { "swamp", relief(2), 'return land.swamp "a:n"' },
  { "mountains", relief(6), 'return land.mountains "a:n"' },
  { "dunes", relief(2, "sandstone"), 'return land.dunes "a:n"' },
  { "lava_field", relief(2, "netherrack"), 'return land.lava_field "a:n"' },
  { "glacier", relief(2, "end_stone"), 'return land.glacier "a:n"' },
  { "canyon", relief(4, "sandstone"), 'return land.canyon "a:n"' },
  { "cracked", relief(1, "end_stone"), 'return land.cracked "a:n"' },
  { "rivers", relief(8), 'return (land.rivers(land.plains "a:p", "a:n"))' },
  { "regions", relief(7), REGIONS .. "return regions.value" },
  { "region_kinds", map(7), REGIONS .. "return regions.kind" },
  { "region_weights", map(7), REGIONS .. "return regions.weights[1]" },
  { "classic_height", relief(6), 'return land.classic_height "a:n"' },
  { "classic_density", section(-32, 0.25), 'return land.classic_density("a:n", { size = 256 })' },
  { "caves", section(-64, 8), 'return df.min(100 - df.y, land.caves "a:n")' },
  "Climate, tiles and scattering",
  { "temperature", map(24, true), 'return climate.temperature("a:n", { height = land.mountains "a:m" })' },
  {
    "humidity",
    map(16, true),
    'local _, to_river = land.rivers(70, "a:r")\nreturn climate.humidity("a:n", { to_water = to_river })',
  },
  { "tiles", tile_map "tiles", 'return tiles.map "a:n"' },
  { "tile_biomes", tile_map "biomes", 'return tiles.map "a:n"' },
  { "scatter", map(1), TREES .. "return trees.mask" },
  { "scatter_distance", map(1), TREES .. "return trees.distance" },
}

---@param least number
---@param greatest number
---@return string
local function range_text(least, greatest)
  return math.max(-least, greatest) > 1e6 and "none" or ("%.3g to %.3g"):format(least + 0.0, greatest + 0.0)
end

local lines = {
  "# Gallery",
  "",
  "[The library](library.md) in pictures, under seed 0. `tuff run docs/gallery.lua` writes this page.",
  "Each script starts with:",
  "",
  "```lua\n" .. MODULES .. "```",
  "",
  "Maps are grey from their least to their greatest value, or blue below 0 and brown above. Shapes and densities are",
  "upright sections, and heights are drawn as by `tuff render`. The bounds are those that Tuff proves.",
}
for _, entry in ipairs(ENTRIES) do
  if type(entry) == "string" then
    lines[#lines + 1] = ("\n## %s\n\n| Picture | Lua | In the picture | Bounds |\n|---|---|---|---|"):format(entry)
  else
    local name, view, script = table.unpack(entry)
    local result = require("tuff.loader").run(MODULES .. script, name)
    local seen = view(result, ("docs/gallery/%s.png"):format(name)):stats()
    local bounds = df.compile(type(result) ~= "table" and result or name == "tiles" and result.kind or result.biome)
    lines[#lines + 1] = ("| ![%s](gallery/%s.png) | `%s` | %s | %s |"):format(
      name:gsub("_", " "),
      name,
      script:gsub("\n", "`<br>`"),
      range_text(seen.min, seen.max),
      range_text(bounds.min, bounds.max)
    )
  end
end
df.write_file("docs/gallery.md", table.concat(lines, "\n") .. "\n")
