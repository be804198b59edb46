-- Finds seeds with a mountain beside the sea, near where a player first appears.
--   tuff search examples/mountain_by_the_sea.lua --game 26.2 --seeds 0..1000000 --limit 10
local df = require "tuff"

local PEAK, REACH = 160, 192

-- These are compiled once. Each is set up for a seed only if the test gets as far as sampling it.
local continents = df.compile("continents", { view = "point" })
local erosion = df.compile("erosion", { view = "point" })
local terrain = df.compile "final_density"
local world = df.generator()

local area = { x = { -REACH, 13, step = REACH // 6 }, z = { -REACH, 13, step = REACH // 6 } }

---@param seed integer
---@return boolean|string verdict Anything but false or nil is a find, and text is printed beside it.
return function(seed) -- luacheck: no unused args
  -- Two cheap values rule out nearly every seed: the middle must be near a coast, and hardly worn down.
  local inland = continents:value(0, 0, 0)
  if inland < -0.11 or inland > 0.2 or erosion:value(0, 0, 0) > -0.5 then
    return false
  end

  local heights = terrain:heights(area)
  local peak = heights:stats().max
  if peak < PEAK then
    return false
  end

  -- Low ground may be a river or a lake, so the biome decides.
  for place = 0, #heights - 1 do
    local x, z = place % 13 * area.x.step - REACH, place // 13 * area.z.step - REACH
    if heights[place + 1] < 50 and world:biome(x, 62, z):find "ocean" then
      return ("peak at y = %d, sea at %d,%d"):format(peak, x, z)
    end
  end
  return false
end
