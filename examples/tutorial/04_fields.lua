-- 4. Your own density function, in plain Lua.
--   tuff render examples/tutorial/04_fields.lua -o mesas.png
local df = require "tuff"
local parts = require "desert_parts"

local rock = parts.map("rock", -7, { 1, 1, 0.5 })
local tunnels = df.noise("tutorial:tunnels", { first_octave = -6, amplitudes = { 1 }, y_scale = 2 })

-- Inside df.field, `if` works on density functions. Tuff runs the function once for each way through it and merges the
-- results, so none of this Lua runs while terrain is generated.
local density = df.field(function(_, y, _)
  if y < 0 then
    return 1
  elseif y < 60 and tunnels:abs() < 0.05 then
    return -1
  end
  local height = 76 + parts.dunes
  if rock > 0.2 then
    height = df.smooth_max(height, 76 + df.terraces(120 * (rock - 0.2), 12), 4)
  end
  return (height - y) / 64
end)

return df.world { id = "tutorial:mesas", default_block = "sandstone", final_density = density }
