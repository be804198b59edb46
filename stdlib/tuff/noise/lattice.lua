-- What the noises share: finding a position's cell, and hashing cells.
--
-- The last axis is the one that kernels step along, z on a map and y in a volume. Each noise leaves it for last, since
-- all that comes before is then computed once for each cell, and not for each sample.
local options = require "tuff.options"
local terms = require "tuff.terms"

local lattice = {}

---@class tuff.NoiseSpec
---@field frequency? number Cells for each block, 0.01 by default.
---@field dimensions? 2|3 With 2, the default, it ignores y.
---@field precision? "binary32"|"binary64" The first by default.

lattice.OPTIONS = {
  frequency = options.number(0.01, 1e-9, 64),
  dimensions = options.choice(2, 3),
  precision = options.choice("binary32", "binary64"),
}
---@type table<string, tuff.TermType>
lattice.TYPES = { binary32 = "f32", binary64 = "f64" }
lattice.AXES = { [2] = { "x", "z" }, [3] = { "x", "z", "y" } }

-- Odd numbers with well spread bits: fractions of the roots of small primes.
local STRIDES = { 0x6a09e667, 0xbb67ae85, 0x3c6ef373 }
local MIXERS = { 0x9e3779b1, 0xa54ff53b, 0x510e527f, 0x9b05688d }

---One axis of a lattice.
---@class tuff.Line
---@field scaled tuff.Term The coordinate, in cells.
---@field t tuff.Term From 0 to 1 across the cell.
---@field key fun(step: integer): tuff.Term The hash of the cell so many further on.

---The coordinate stays in binary64 until only its fraction is left, which keeps noise smooth far from the origin.
---@param seed tuff.Term
---@param number integer Of the axis.
---@param scaled tuff.Term
---@param real tuff.TermType
---@return tuff.Line
function lattice.line(seed, number, scaled, real)
  local keys = { [0] = scaled:word() * STRIDES[number] + seed * MIXERS[number] }
  local function key(step)
    keys[step] = keys[step] or keys[0] + step * STRIDES[number]
    return keys[step]
  end
  return { scaled = scaled, t = scaled:fraction():to(real), key = key }
end

---The cells in a block. In binary32 it is rounded to 22 bits, and to a multiple of 2^-31 unless it is tiny, so that
---integers can find a block's cell.
---@param spec table
---@param size? number Of a cell, 1 by default.
---@return number
function lattice.frequency(spec, size)
  local frequency, unit = spec.frequency / (size or 1), 1
  while unit * 2 ^ 21 > frequency do
    unit = unit / 2
  end
  unit = frequency < 2 ^ -14 and unit or math.max(unit, 2 ^ -31)
  return spec.precision == "binary32" and (frequency / unit + 0.5) // 1 * unit or frequency
end

---@param id string
---@param spec table
---@return tuff.Line[]
function lattice.lines(id, spec)
  local lines, seed, position = {}, terms.seed(id), terms.position()
  for number, axis in ipairs(lattice.AXES[spec.dimensions]) do
    lines[number] = lattice.line(seed, number, position[axis] * lattice.frequency(spec), lattice.TYPES[spec.precision])
  end
  return lines
end

---The hash of the axes so far, with one more.
---@param before? tuff.Term
---@param key tuff.Term
---@return tuff.Term
function lattice.join(before, key)
  return before and before ~ key or key
end

-- What `draw` gives lies within this of 0. Noises scale once at their end, and not for each draw.
lattice.DRAW_SCALE = 2 ^ 31

---One of four random numbers that a cell has. Shifts of one product would cost less, but neighbours would be alike.
---@param hash tuff.Term
---@param number integer
---@param real tuff.TermType
---@return tuff.Term
function lattice.draw(hash, number, real)
  return (hash * MIXERS[number]):to(real)
end

---A number from 0 up to 1, mixed well enough that nothing need smooth it. It is exact in either precision.
---@param hash tuff.Term
---@param number integer
---@param real tuff.TermType
---@return tuff.Term
function lattice.chance(hash, number, real)
  local mixed = (hash ~ hash >> 15) * MIXERS[number]
  return ((mixed ~ mixed >> 15) * MIXERS[1] >> 8):to(real) * 2 ^ -24
end

return lattice
