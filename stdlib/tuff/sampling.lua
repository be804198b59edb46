-- Compiling and sampling, for `tuff run` and `tuff repl`.
local arguments = require "tuff.arguments"
local arrays = require "tuff.array"
local native = require "tuff.native"

---@class tuff
local df = require "tuff.types"

local host = arguments.host

---A function that is ready to be sampled.
---@class tuff.Terrain
---@field axes string Those of "xyz" that it depends on.
---@field min number No value is lower.
---@field max number No value is higher.
---@field min_y integer
---@field height integer
---@field package handle userdata
local Terrain = {}

---Changes the seed, without compiling again.
---@param seed integer|string As typed into the game.
---@return tuff.Terrain
function Terrain:reseed(seed)
  host().reseed(self.handle, arguments.seed(seed))
  return self
end

---The values at a list of { x, y, z }.
---@param positions integer[][]
---@return tuff.Array
function Terrain:points(positions)
  return arrays.of(host().points(self.handle, positions))
end

---The value at one block.
---@param x integer
---@param y integer
---@param z integer
---@return number
function Terrain:value(x, y, z)
  return self:points({ { x, y, z } })[1]
end

---@class tuff.Span
---@field [1] integer The origin.
---@field [2]? integer The size.
---@field step? integer

---@alias tuff.Extent integer|tuff.Span One coordinate, or evenly spaced ones.
---@alias tuff.Box { x?: tuff.Extent, y?: tuff.Extent, z?: tuff.Extent } By default x and z are 0, and y is all.

---@param terrain tuff.Terrain
---@param box tuff.Box
---@return integer ...
local function extents(terrain, box)
  arguments.check_keys("a box", box, { "x", "y", "z" })
  local numbers = {}
  for axis, extent in ipairs { box.x or 0, box.y or { terrain.min_y, terrain.height }, box.z or 0 } do
    extent = type(extent) == "table" and extent or { extent }
    arguments.check_keys("an extent", extent, { 1, 2, "step" })
    table.move({ extent[1], extent[2] or 1, extent.step or 1 }, 1, 3, 3 * axis - 2, numbers)
  end
  return table.unpack(numbers, 1, 9)
end

---@param sampler fun(terrain: userdata, into: userdata?, ...: integer): userdata
---@param terrain tuff.Terrain
---@param box tuff.Box
---@param into? tuff.Array
---@return tuff.Array
local function sample(sampler, terrain, box, into)
  local handle = sampler(terrain.handle, into and arrays.handle_of(into), extents(terrain, box))
  return into or arrays.of(handle)
end

---The values in a box, by z, x and y.
---@param box tuff.Box
---@param into? tuff.Array An array to refill.
---@return tuff.Array
function Terrain:grid(box, into)
  return sample(host().values, self, box, into)
end

---1 for each solid block of a box and 0 for the rest, by z, x and y.
---@param box tuff.Box
---@param into? tuff.Array An array to refill.
---@return tuff.Array
function Terrain:solid(box, into)
  return sample(host().solid, self, box, into)
end

---The y of the highest solid block in each column of a box, by z and x. NaN where there is none.
---@param box tuff.Box
---@param into? tuff.Array An array to refill.
---@return tuff.Array
function Terrain:heights(box, into)
  return sample(host().heights, self, box, into)
end

---The solid blocks of a chunk, or of a square of so many chunks each way.
---@param chunk_x integer
---@param chunk_z integer
---@param side? integer
---@param into? tuff.Array An array to refill.
---@return tuff.Array
function Terrain:chunk(chunk_x, chunk_z, side, into)
  return self:solid({ x = { 16 * chunk_x, 16 * (side or 1) }, z = { 16 * chunk_z, 16 * (side or 1) } }, into)
end

---Draws a shaded height map, as `tuff render` does.
---@param path string
---@param area? tuff.Area
function Terrain:render(path, area)
  area = area or {}
  arguments.check_keys("render", area, { "center", "size", "scale" })
  host().render(self.handle, path, table.unpack(arguments.area(area), 1, 5))
end

---The function's IR, or its assembly.
---@param assembly? boolean
---@return string
function Terrain:code(assembly)
  return host().code(self.handle, assembly or false)
end

arguments.frame_functions(Terrain)

---@class tuff.CompileOptions
---@field seed? integer|string By default the command's.
---@field view? "chunk"|"point"|"volume"
---@field world? tuff.World|string The settings that give a function its cells and its random source.

---Prepares a function or a world for sampling. A string is a router field or a function id, and nothing at all is
---what the command's options select. Only `tuff run` and `tuff repl` can do this.
---@param what? tuff.Function|tuff.World|string|number
---@param options? tuff.CompileOptions
---@return tuff.Terrain
function df.compile(what, options)
  options = options or {}
  arguments.check_keys("compile", options, { "seed", "view", "world" })
  if options.view and options.view ~= "chunk" and options.view ~= "point" and options.view ~= "volume" then
    arguments.fail("the view is 'chunk', 'point' or 'volume'")
  end
  local world_id = arguments.world_id(type(what) == "table" and what --[[@as tuff.World]] or options.world)
  local f = type(what) == "table" and "final_density" or type(what) == "string" and what or what and native.read(what)
  local handle = host().terrain(world_id, f, options.view or "chunk")

  local axes, min, max, min_y, height = host().describe(handle)
  local terrain = { handle = handle, min = min, max = max, min_y = math.floor(min_y), height = math.floor(height) }
  terrain.axes = ("xyz"):gsub("().", function(place)
    return math.floor(axes) & (1 << place - 1) == 0 and "" or nil
  end)
  return arguments.seeded(setmetatable(terrain, { __index = Terrain, __name = "terrain" }), options.seed)
end

---The contents of a file in the working folder.
---@param path string
---@return string
function df.read_file(path)
  return host().read_file(path)
end

---Writes a file in the working folder.
---@param path string
---@param text string
function df.write_file(path, text)
  host().write_file(path, text)
end

---Seconds since the command started, for timing.
---@return number
function df.clock()
  return host().clock()
end
