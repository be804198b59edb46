local arguments = require "tuff.arguments"
local native = require "tuff.native"

---@class tuff
local df = require "tuff.types"

---@class tuff.World
---@field id string
---@field final_density tuff.Operand Solid where it is above 0.
---@field min_y? integer -64 by default; a multiple of 16.
---@field height? integer 384 by default; a multiple of 16.
---@field sea_level? integer 63 by default.
---@field size_horizontal? 1|2|4 A quarter of the width of a cell, 1 by default.
---@field size_vertical? 1|2|3|4 A quarter of the height of a cell, 2 by default.
---@field default_block? string "minecraft:stone" by default.
---@field default_fluid? string "minecraft:water" by default.
---@field legacy_random_source? boolean
---@field [string] tuff.Operand Any other field of the noise router, 0 by default.

local defaults = {
  min_y = -64,
  height = 384,
  sea_level = 63,
  size_horizontal = 1,
  size_vertical = 2,
  default_block = "minecraft:stone",
  default_fluid = "minecraft:water",
  legacy_random_source = false,
}

local known = native.router_fields()
for key in pairs(defaults) do
  known[#known + 1] = key
end
known[#known + 1] = "id"
table.sort(known)

---Defines noise settings. A script returns this, or a single function.
---@param world tuff.World
---@return tuff.World
function df.world(world)
  arguments.check_keys("world", world, known)
  if type(world.id) ~= "string" or not world.final_density then
    arguments.fail("a world needs an id, such as 'demo:hills', and a final_density")
  end
  local given, router = setmetatable({}, { __index = defaults }), {}
  for key, value in pairs(world) do
    given[key] = value
  end
  for _, field in ipairs(native.router_fields()) do
    router[field] = native.read(world[field] or 0)
  end
  native.define("noise_settings", world.id, {
    noise = {
      min_y = given.min_y,
      height = given.height,
      size_horizontal = given.size_horizontal,
      size_vertical = given.size_vertical,
    },
    sea_level = given.sea_level,
    default_block = { Name = given.default_block },
    default_fluid = { Name = given.default_fluid },
    legacy_random_source = given.legacy_random_source,
    noise_router = router,
  })
  return world
end
