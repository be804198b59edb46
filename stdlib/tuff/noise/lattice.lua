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
---@field cell tuff.Term The number of the position's cell, in binary64.
---@field word tuff.Term The same modulo 2^32.
---@field t tuff.Term From 0 to 1 across the cell.
---@field key fun(step: integer): tuff.Term The hash of the cell so many further on.
---@field is_warped? tuff.Term A constant. Only a line in binary32 knows.

---@param seed tuff.Term
---@param number integer Of the axis.
---@param line table
---@return tuff.Line
local function with_keys(seed, number, line)
  local keys = { [0] = line.word * STRIDES[number] + seed * MIXERS[number] }
  function line.key(step)
    keys[step] = keys[step] or keys[0] + step * STRIDES[number]
    return keys[step]
  end
  return line
end

---A line in binary64.
---@param seed tuff.Term
---@param number integer
---@param scaled tuff.Term The coordinate, in cells.
---@return tuff.Line
function lattice.line(seed, number, scaled)
  return with_keys(seed, number, { cell = scaled:floor(), word = scaled:word(), t = scaled:fraction() })
end

---@alias tuff.Slant { axis: string, frequency: number } So many cells for each block along an axis.

---A line in binary32. The coordinate stays in binary64 until only its fraction is left, which keeps noise smooth far
---from the origin. A warp's distance is added after that.
---@param seed tuff.Term
---@param number integer
---@param slants tuff.Slant[]
---@param warped_span integer Under a warp, the fraction is of so many cells.
---@return tuff.Line
local function narrow_line(seed, number, slants, warped_span)
  local steadies, drifts, is_warped = {}, {}, nil
  for index, slant in ipairs(slants) do
    steadies[index], drifts[index] = terms.separate(slant.axis)
    local acts = terms.of(0, "f64"):below(drifts[index].factor:abs())
    is_warped = is_warped and is_warped | acts or acts
  end
  local span, scaled = assert(is_warped):choose(terms.of(warped_span, "f64"), 1), nil
  for index, slant in ipairs(slants) do
    scaled = steadies[index]:mul_add(slant.frequency / span, scaled)
  end

  local fraction = assert(scaled):fraction():to "f32"
  local warped = fraction * warped_span
  for index, slant in ipairs(slants) do
    warped = drifts[index].distance:mul_add(drifts[index].factor * slant.frequency, warped)
  end
  return with_keys(seed, number, {
    cell = is_warped:choose(scaled:floor() * span + warped:floor(), scaled:floor()),
    word = is_warped:choose(scaled:word() * warped_span + warped:floor():word(), scaled:word()),
    t = is_warped:choose(warped:fraction(), fraction),
    is_warped = is_warped,
  })
end

-- Each new span along the last axis makes kernels hash again, whether or not the warped cell has changed.
local LAST_SPAN = 4

---A line whose coordinate is the sum of some slants.
---@param seed tuff.Term
---@param number integer
---@param spec table
---@param slants tuff.Slant[]
---@return tuff.Line
function lattice.line_along(seed, number, spec, slants)
  if spec.precision == "binary32" then
    return narrow_line(seed, number, slants, number == spec.dimensions and LAST_SPAN or 1)
  end
  local scaled
  for _, slant in ipairs(slants) do
    scaled = terms.position()[slant.axis]:mul_add(slant.frequency, scaled)
  end
  return lattice.line(seed, number, assert(scaled))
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
  local lines, seed = {}, terms.seed(id)
  for number, axis in ipairs(lattice.AXES[spec.dimensions]) do
    lines[number] = lattice.line_along(seed, number, spec, { { axis = axis, frequency = lattice.frequency(spec) } })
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
