-- Blocks and biomes, for `tuff run` and `tuff repl`.
local arguments = require "tuff.arguments"
local arrays = require "tuff.array"

---@class tuff
local df = require "tuff.types"

local host = arguments.host

---A world that is ready to be generated.
---@class tuff.Generator
---@field palette string[] Its blocks, with their properties. The first is air.
---@field biome_names string[]
---@field min_y integer
---@field height integer
---@field package handle userdata
local Generator = {}

---Changes the seed, without compiling again.
---@param seed integer|string As typed into the game.
---@return tuff.Generator
function Generator:reseed(seed)
  host().reseed_world(self.handle, arguments.seed(seed))
  return self
end

---The blocks of a chunk, or of a square of so many chunks each way, by z, x and y, as places in `palette`.
---@param chunk_x integer
---@param chunk_z integer
---@param side? integer
---@param into? tuff.Array An array to refill.
---@return tuff.Array
function Generator:chunk(chunk_x, chunk_z, side, into)
  local handle = host().chunks(self.handle, into and arrays.handle_of(into), chunk_x, chunk_z, side or 1)
  return into or arrays.of(handle)
end

---The biomes at a list of { x, y, z }, as places in `biome_names`.
---@param positions integer[][]
---@return tuff.Array
function Generator:biomes(positions)
  return arrays.of(host().biomes(self.handle, positions))
end

---The id of the biome at one block.
---@param x integer
---@param y integer
---@param z integer
---@return string
function Generator:biome(x, y, z)
  return self.biome_names[self:biomes({ { x, y, z } })[1]]
end

---@class tuff.MapOptions: tuff.Area
---@field layer? "terrain"|"biomes"
---@field y? integer Terrain is shown up to it, and biomes at it.

---Draws a map, as `tuff render` does. Returns the legend of a map of biomes.
---@param path string
---@param options? tuff.MapOptions
---@return string
function Generator:render(path, options)
  options = options or {}
  arguments.check_keys("render", options, { "center", "size", "scale", "layer", "y" })
  local layer = options.layer or "terrain"
  if layer ~= "terrain" and layer ~= "biomes" then
    arguments.fail("the layer is 'terrain' or 'biomes'")
  end
  local x, z, width, length, scale = table.unpack(arguments.area(options), 1, 5)
  return host().render_world(self.handle, path, x, z, width, length, scale, layer, options.y)
end

arguments.frame_functions(Generator)

---Prepares a world for generating blocks and biomes: by default the one that the command's options select. Only
---`tuff run` and `tuff repl` can do this.
---@param world? tuff.World|string
---@param options? { seed?: integer|string, stage?: "noise"|"surface" }
---@return tuff.Generator
function df.generator(world, options)
  options = options or {}
  arguments.check_keys("generator", options, { "seed", "stage" })
  local stage = options.stage or "surface"
  if stage ~= "noise" and stage ~= "surface" then
    arguments.fail("the stage is 'noise' or 'surface'")
  end
  local handle, palette, biome_names, min_y, height = host().world(arguments.world_id(world), stage)
  local generator = { handle = handle, palette = palette, biome_names = biome_names, min_y = min_y, height = height }
  return arguments.seeded(setmetatable(generator, { __index = Generator, __name = "generator" }), options.seed)
end
