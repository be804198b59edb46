-- The work of `tuff bench --stage solid` as one call from Lua. Prints microseconds for each chunk.
local df = require "tuff"

local side = math.floor(tonumber(arg[1]) or 32)
local terrain = df.compile()
terrain:chunk(0, 0)

local start = df.clock()
local solid = terrain:chunk(-(side // 2), -(side // 2), side):stats().above_zero
assert(solid > 0)
print((df.clock() - start) * 1e6 / side ^ 2)
