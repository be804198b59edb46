-- Value, Perlin and wavelet noise. Each gives a term that is within 1 of 0, or all but never beyond.
local lattice = require "tuff.noise.lattice"

local smooth = {}

---@param t tuff.Term
---@return tuff.Term
local function fade(t)
  return t:square() * t * t:mul_add(t:mul_add(6, -15), 10)
end

---@param weight tuff.Term
---@param near tuff.Term
---@param far tuff.Term
---@return tuff.Term
local function mix(weight, near, far)
  return weight:mul_add(far - near, near)
end

---Folds a cell's corners into one along the first `count` axes, each with `join(axis, near, far)`.
---@generic T
---@param lines tuff.Line[]
---@param count integer
---@param hash? tuff.Term
---@param at_corner fun(hash: tuff.Term): T
---@param join fun(axis: integer, near: T, far: T): T
---@return T
local function fold_corners(lines, count, hash, at_corner, join)
  if count == 0 then
    return at_corner(assert(hash))
  end
  local ends = {}
  for side = 0, 1 do
    ends[side] = fold_corners(lines, count - 1, lattice.join(hash, lines[count].key(side)), at_corner, join)
  end
  return join(count, ends[0], ends[1])
end

---@alias tuff.NoiseMaker fun(id: string, spec: table): tuff.Term

---@type tuff.NoiseMaker
function smooth.value(id, spec)
  local lines = lattice.lines(id, spec)
  return fold_corners(lines, #lines, nil, function(hash)
    return lattice.draw(hash, 1, lines[1].t.type)
  end, function(axis, near, far)
    return mix(fade(lines[axis].t), near, far)
  end) * (1 / lattice.DRAW_SCALE)
end

-- These give a standard deviation of 0.25.
local PERLIN_SCALES = { [2] = 1.43, [3] = 1.31 }

---Each corner has a ramp. Two are mixed into one that has a level at the position, and slopes along the later axes.
---@type tuff.NoiseMaker
function smooth.perlin(id, spec)
  local lines = lattice.lines(id, spec)
  return fold_corners(lines, #lines, nil, function(hash)
    local ramp = {}
    for axis, line in ipairs(lines) do
      ramp[axis] = lattice.draw(hash, axis, line.t.type)
    end
    return ramp
  end, function(axis, near, far)
    local t, ramp = lines[axis].t, {}
    local weight, level = fade(t), near[axis]:mul_add(t, near.level)
    -- Corners have no level, and the difference of their slopes is the same throughout the cell.
    local rise = near.level and far[axis]:mul_add(t - 1, far.level) - level
      or (far[axis] - near[axis]):mul_add(t, -far[axis])
    ramp.level = weight:mul_add(rise, level)
    for later = axis + 1, #lines do
      ramp[later] = mix(weight, near[later], far[later])
    end
    return ramp
  end).level * (PERLIN_SCALES[#lines] / lattice.DRAW_SCALE)
end

---The quadratic B-spline, which is above 0 from 0 to 3.
---@param at tuff.Term
---@return tuff.Term
local function spline(at)
  local distance = (at - 1.5):abs()
  return ((1.5 - distance):max(0):square() - (0.5 - distance):max(0):square() * 3) * 0.5
end

-- A wavelet, as splines of half the width. It is orthogonal to the wide ones but for two taps of 1/30, left out.
local TAPS = { 1, -5, 10, -10, 5, -1 }
-- The squares of the two, integrated.
local SPLINE_ENERGY, WAVELET_ENERGY = 0.55, 24.8

---The weights at a position of the splines and the wavelets that reach it, each of energy 1.
---@param t tuff.Term
---@return tuff.Term[], tuff.Term[]
local function wavelet_weights(t)
  local narrow, splines, wavelets = {}, {}, {}
  for start = -2, 1 do
    narrow[start] = spline(t * 2 - start)
  end
  for back = 0, 3 do
    splines[back + 1] = back < 3 and spline(t + back) * (1 / math.sqrt(SPLINE_ENERGY)) or nil
    for tap, weight in ipairs(TAPS) do
      local piece = narrow[tap - 1 - 2 * back]
      if piece then
        local term = piece * (weight / math.sqrt(WAVELET_ENERGY))
        wavelets[back + 1] = wavelets[back + 1] and wavelets[back + 1] + term or term
      end
    end
  end
  return splines, wavelets
end

---A random sum of the products that have a wavelet along at least one axis. They span just one octave.
---@type tuff.NoiseMaker
function smooth.wavelet(id, spec)
  local lines, weights = lattice.lines(id, spec), {}
  for axis, line in ipairs(lines) do
    weights[axis] = { wavelet_weights(line.t) }
  end
  local function sum_along(axis, hash, has_wavelet)
    if axis == 0 then
      return lattice.draw(hash ~ hash >> 15, 1, lines[1].t.type)
    end
    local sum
    for kind = (axis == 1 and not has_wavelet) and 2 or 1, 2 do
      for place, weight in ipairs(weights[axis][kind]) do
        -- The wavelets draw from cells that are far from those of the splines.
        local key = lines[axis].key(1 - place + (kind - 1) * 0x3779b1)
        sum = sum_along(axis - 1, lattice.join(hash, key), has_wavelet or kind == 2):mul_add(weight, sum)
      end
    end
    return sum
  end
  return sum_along(#lines, nil, false) * (0.25 * math.sqrt(3 / (2 ^ #lines - 1)) / lattice.DRAW_SCALE)
end

return smooth
