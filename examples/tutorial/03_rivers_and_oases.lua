-- 3. A slow noise decides which kind of land is where.
--   tuff render examples/tutorial/03_rivers_and_oases.lua -o oases.png
local df = require "tuff"
local parts = require "desert_parts"

-- The same river is a dry bed in the desert, and sinks below sea level in an oasis.
local desert = 78 + parts.dunes - 5 * parts.river
local meadow = 65 + 3 * parts.map("mounds", -5, { 1, 1 }) - 7 * parts.river

local height = df.lerp(parts.oasis, desert, meadow)

return df.world { id = "tutorial:oases", default_block = "sandstone", final_density = height - df.y }
