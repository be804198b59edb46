-- 2. Splines turn noise into shapes.
--   tuff render examples/tutorial/02_dunes.lua -o dunes.png
--
-- To see one function by itself, paste it into `tuff repl`.
local df = require "tuff"

local wind = df.noise("tutorial:wind", { first_octave = -8, amplitudes = { 1, 0.6, 0.2 }, y_scale = 0 })
local strength = df.noise("tutorial:strength", { first_octave = -8, amplitudes = { 1 }, y_scale = 0 })

-- A noise is 0 along winding lines, so a spline with a peak at 0 draws a crest along each.
-- A point's value may itself be a spline: here the crest's height follows a second noise.
local dunes = df.spline(wind, {
  { -0.6, 0 },
  { -0.1, 12, slope = 60 },
  { 0, { strength, { -0.6, 16 }, { 0.6, 34 } } },
  { 0.1, 12, slope = -60 },
  { 0.6, 0 },
})

return df.world { id = "tutorial:dunes", default_block = "sandstone", final_density = 76 + dunes - df.y }
