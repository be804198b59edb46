-- `local climate = require "tuff.climate"`: maps of the weather, on the scale of the game's biome axes.
local arguments = require "tuff.arguments"
local df = require "tuff"
local noise = require "tuff.noise"
local options = require "tuff.options"
local terms = require "tuff.terms"

local climate = {}

---@param what string
---@param id string
---@param size number
---@return tuff.Function
local function weather(what, id, size)
  local source = noise.perlin(options.id(what, id), { frequency = 1 / size })
  return df.clamp(2.5 * noise.fbm(source, { octaves = 3 }), -1, 1)
end

---@class tuff.TemperatureSpec
---@field size? number 1500 blocks by default.
---@field height? tuff.Operand By default y. The ground's height gives a map.
---@field sea_level? number 64 by default.
---@field lapse? number The fall for each block above that, 1/600 by default.

---From -1 to 1 at sea level, and colder above.
---@param id string
---@param given? tuff.TemperatureSpec
---@return tuff.Function
function climate.temperature(id, given)
  local what = "climate.temperature"
  local spec = options.read(what, given, {
    size = options.number(1500, 1, 1e9),
    height = options.field(df.y),
    sea_level = options.offset(64),
    lapse = options.number(1 / 600, 0, 1),
  })
  return terms.named(what, weather(what, id, spec.size) - spec.lapse * df.max(df.add(spec.height, -spec.sea_level), 0))
end

---@class tuff.HumiditySpec
---@field size? number 1100 blocks by default.
---@field to_water? tuff.Operand A distance in blocks, such as `landforms.rivers` gives.
---@field reach? number How far from water it is damper, 100 blocks by default.

---From -1 to 1, rising to 1 beside water.
---@param id string
---@param given? tuff.HumiditySpec
---@return tuff.Function
function climate.humidity(id, given)
  local what = "climate.humidity"
  local spec = options.read(what, given, {
    size = options.number(1100, 1, 1e9),
    to_water = options.field(1e9),
    reach = options.length(100),
  })
  local humidity = df.lerp(df.smoothstep(spec.to_water, 0, spec.reach), 1, weather(what, id, spec.size))
  return terms.of(humidity, "f64"):finish(what, -1, 1)
end

arguments.frame_functions(climate)

return climate
