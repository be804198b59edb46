-- A module for the later steps: the dunes of step 2, and rivers. `require` finds it beside the script.
local df = require "tuff"

local parts = {}

---A noise that ignores y.
---@param name string
---@param first_octave integer
---@param amplitudes number[]
---@return tuff.Function
function parts.map(name, first_octave, amplitudes)
  return df.noise("tutorial:" .. name, { first_octave = first_octave, amplitudes = amplitudes, y_scale = 0 })
end

local crest = df.remap(parts.map("strength", -8, { 1 }), -0.6, 0.6, 16, 34)

---Blocks above the desert's floor.
parts.dunes = parts.map("wind", -8, { 1, 0.6, 0.2 }):spline {
  { -0.6, 0 },
  { -0.1, 12, slope = 60 },
  { 0, crest },
  { 0.1, 12, slope = -60 },
  { 0.6, 0 },
}

---1 in midstream, and 0 on dry land.
parts.river = 1 - parts.map("river", -8, { 1, 1, 0.4 }):abs():smoothstep(0.01, 0.06)

---0 in the desert, and 1 in an oasis.
parts.oasis = parts.map("dampness", -9, { 1, 0.5 }):smoothstep(0.15, 0.4)

return parts
