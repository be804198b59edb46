-- `local tiles = require "tuff.tiles"`: a flat map of tiles in nine biomes.
local arguments = require "tuff.arguments"
local df = require "tuff"
local noise = require "tuff.noise"
local options = require "tuff.options"
local terms = require "tuff.terms"

local tiles = {}

local WHAT, CHUNK, SUB_CHUNK = "tiles.map", 64, 16

---@class tuff.TileBiome
---@field water? number Tiles whose noise is below this are water. The noise is about evenly spread from 0 to 1.
---@field sand? number Below this they are sand, and above it grass.
---@field forest? number From this they are forest.
---@field mountain? number From this they are mountain.
---@field scale? number The noise's frequency.
---@field octaves? integer
---@field persistence? number

local THRESHOLDS = { "water", "sand", "forest", "mountain" }
-- From cold to hot, and within each from dry to wet: the thresholds, the scale, the octaves and the persistence.
local BIOMES = {
  { "tundra", 0.12, 0.16, 0.8, 0.82, 0.02, 3, 0.45 },
  { "taiga", 0.15, 0.18, 0.4, 0.86, 0.025, 4, 0.5 },
  { "cold_rainforest", 0.26, 0.29, 0.36, 0.9, 0.03, 4, 0.55 },
  { "grassland", 0.08, 0.12, 0.86, 0.96, 0.015, 3, 0.4 },
  { "deciduous_forest", 0.14, 0.18, 0.45, 0.93, 0.025, 4, 0.5 },
  { "temperate_rainforest", 0.24, 0.27, 0.33, 0.93, 0.035, 5, 0.55 },
  { "desert", 0.1, 0.7, 0.85, 0.9, 0.03, 3, 0.4 },
  { "savanna", 0.1, 0.3, 0.8, 0.95, 0.02, 3, 0.45 },
  { "tropical_rainforest", 0.28, 0.31, 0.33, 0.96, 0.04, 5, 0.6 },
}
local BIOME_COLOURS = { 0xd5dde0, 0x5c8374, 0x2f5d62, 0xb3c96b, 0x5f9e48, 0x27704a, 0xe8cf8a, 0xc2a84e, 0x15572a }
local KINDS = { "water", "sand", "grass", "forest", "mountain" }
local KIND_COLOURS = { 0x3b78b8, 0xe5d394, 0x93bd5e, 0x2f6b38, 0x8b857d }
local KIND_SIGNS = { "~", ".", ",", "T", "^" }

---Octaves of noise, spread about evenly from 0 to 1, so that a threshold is a share of the area.
---@param id string
---@param scale number
---@param octaves integer
---@param persistence number
---@return tuff.Function
local function even_noise(id, scale, octaves, persistence)
  local sum, squares = 0, 0
  for octave = 0, octaves - 1 do
    sum, squares = sum + persistence ^ octave, squares + persistence ^ (2 * octave)
  end
  local two_deviations = 0.5 * math.sqrt(squares) / sum
  local value = noise.fbm(noise.perlin(id, { frequency = scale }), { octaves = octaves, gain = persistence })
  return df.smoothstep(value, -two_deviations, two_deviations)
end

---How many of a list of thresholds a value has reached.
---@param value tuff.Function
---@param thresholds number[]
---@return tuff.Term
local function rank(value, thresholds)
  local count = terms.of(0, "f32")
  for _, threshold in ipairs(thresholds) do
    count = count + terms.of(value, "f64"):below(threshold):choose(0, terms.of(1, "f32"))
  end
  return count
end

---@param id string
---@param row any[] Of `BIOMES`.
---@param given? tuff.TileBiome
---@return tuff.Term The place of each tile's kind, from 0.
local function kind_in(id, row, given)
  local what, thresholds = WHAT .. ", in " .. row[1], {}
  local described = {
    scale = options.number(row[6], 1e-9, 1),
    octaves = options.whole(row[7], 1, 24),
    persistence = options.number(row[8], 0, 1),
  }
  for number, name in ipairs(THRESHOLDS) do
    described[name] = options.number(row[number + 1], 0, 1)
  end
  local spec = options.read(what, given, described)
  for number, name in ipairs(THRESHOLDS) do
    thresholds[number] = options.check(what, name, spec[name], options.number(nil, thresholds[number - 1] or 0, 1))
  end
  return rank(even_noise(id .. "/" .. row[1], spec.scale, spec.octaves, spec.persistence), thresholds)
end

---A part of a tile map.
---@class tuff.TileArea
---@field tiles tuff.Array By z and x, places in the map's `kind_names`.
---@field biomes tuff.Array The same in its `biome_names`.
---@field biome_counts table<string, integer> The tiles of each.
---@field kind_counts table<string, integer>
local Area = {}

---The tiles as lines of text: ~ for water, . for sand, a comma for grass, T for forest and ^ for mountain.
---@param is_coloured? boolean Colours them for a terminal.
---@return string
function Area:text(is_coloured)
  local signs, pieces, width = {}, {}, self.tiles.shape[2]
  for kind, sign in ipairs(KIND_SIGNS) do
    local colour = KIND_COLOURS[kind]
    local escape = ("\27[30;48;2;%d;%d;%dm"):format(colour >> 16, colour >> 8 & 255, colour & 255)
    signs[kind] = is_coloured and escape .. sign or sign
  end
  for index = 1, #self.tiles do
    pieces[#pieces + 1] = signs[self.tiles[index]]
    pieces[#pieces + 1] = index % width == 0 and (is_coloured and "\27[0m\n" or "\n") or nil
  end
  return table.concat(pieces)
end

---Writes a picture with a pixel for each tile.
---@param path string
---@param layer? "tiles"|"biomes"
function Area:save_png(path, layer)
  layer = options.check("save_png", "the layer", layer, options.choice("tiles", "biomes"))
  local colours = layer == "tiles" and KIND_COLOURS or BIOME_COLOURS
  self[layer]:save_png(path, 1, #colours, colours)
end

arguments.frame_functions(Area)

---@class tuff.TileMap
---@field biome tuff.Function A place in `biome_names`, the same throughout each 16 by 16 tiles.
---@field kind tuff.Function A place in `kind_names`.
---@field biome_names string[]
---@field kind_names string[]
---@field package terrains table<string, tuff.Terrain>
local Map = {}

---Samples chunks of 64 by 64 tiles. Only `tuff run` and `tuff repl` can do this.
---@param given? { chunk?: integer[], chunks?: integer[], seed?: integer|string } The first, and how many each way.
---@return tuff.TileArea
function Map:area(given)
  local spec = options.read("area", given, {
    chunk = options.list({ 0, 0 }, 2, options.whole(nil, -10000000, 10000000)),
    chunks = options.list({ 1, 1 }, 2, options.whole(nil, 1, 256)),
    seed = options.optional(),
  })
  local box = { y = { 0 } }
  for number, axis in ipairs { "x", "z" } do
    box[axis] = { CHUNK * spec.chunk[number], CHUNK * spec.chunks[number] }
  end
  local function sample(field)
    local names, counts = self[field .. "_names"], {}
    self.terrains[field] = self.terrains[field] or df.compile(self[field], { view = "point" })
    local array = self.terrains[field]:reseed(spec.seed or arguments.host().seed):grid(box)
    for place, count in ipairs(array:histogram(#names, 0.5, #names + 0.5)) do
      counts[names[place]] = count
    end
    return array, counts
  end
  local area = setmetatable({}, { __index = Area, __name = "area" })
  area.tiles, area.kind_counts = sample "kind"
  area.biomes, area.biome_counts = sample "biome"
  return area
end

arguments.frame_functions(Map)

---@class tuff.TileSpec
---@field temperature_scale? number The climate's frequencies, 0.005 by default.
---@field humidity_scale? number 0.007 by default.
---@field biomes? table<string, tuff.TileBiome> Changes to any of the nine.

---Nine biomes, from cold, temperate and hot by dry, moderate and wet, each with tiles of its own.
---@param id string
---@param given? tuff.TileSpec
---@return tuff.TileMap
function tiles.map(id, given)
  local spec = options.read(WHAT, given, {
    temperature_scale = options.number(0.005, 1e-9, 1),
    humidity_scale = options.number(0.007, 1e-9, 1),
    biomes = options.optional(),
  })
  local centre, names = {}, {}
  for axis, coordinate in pairs(terms.position()) do
    centre[axis] = (coordinate / SUB_CHUNK):floor() * SUB_CHUNK + SUB_CHUNK / 2
  end
  local function third(name)
    local value = even_noise(options.id(WHAT, id) .. "/" .. name, spec[name .. "_scale"], 3, 0.5)
    return rank(terms.moved(value, centre), { 1 / 3, 2 / 3 })
  end
  local biome, kind = third "temperature" * 3 + third "humidity" + 1, nil

  for place, row in ipairs(BIOMES) do
    names[place] = row[1]
  end
  arguments.check_keys(WHAT .. ": biomes", spec.biomes or {}, names)
  for place, row in ipairs(BIOMES) do
    local own = kind_in(id, row, (spec.biomes or {})[row[1]])
    kind = kind and biome:below(place):choose(kind, own) or own
  end
  return setmetatable({
    biome = biome:finish(WHAT, 1, #BIOMES),
    kind = (kind + 1):finish(WHAT, 1, #KINDS),
    biome_names = names,
    kind_names = table.move(KINDS, 1, #KINDS, 1, {}),
    terrains = {},
  }, { __index = Map, __name = "tile map" })
end

arguments.frame_functions(tiles)

return tiles
