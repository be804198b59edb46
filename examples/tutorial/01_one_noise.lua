-- 1. One noise makes a landscape.
--   tuff render examples/tutorial/01_one_noise.lua -o hills.png
--
-- A density function gives a number for every block, and the block is solid where that is above 0.
local df = require "tuff"

-- The first octave's features are 2^7 blocks wide, and each further one is half as wide. The id seeds the noise.
-- With y_scale = 0 it ignores y, which makes it a map.
local hills = df.noise("tutorial:hills", { first_octave = -7, amplitudes = { 1, 0.5, 0.25 }, y_scale = 0 })

-- Noise mostly lies between -1 and 1. Subtracting y makes everything below this height solid.
return 68 + 30 * hills - df.y
