-- Value, Perlin, simplex and wavelet noise. Each gives a term that is within 1 of 0, or all but never beyond.
local lattice = require "tuff.noise.lattice"
local terms = require "tuff.terms"

local smooth = {}

---@param t tuff.Term
---@return tuff.Term
local function fade(t)
  return t:square() * t * (t * (t * 6 - 15) + 10)
end

---Mixes the lists that `at_corner(hash, sides)` gives over a cell's corners, along the first `count` axes.
---@param lines tuff.Line[]
---@param count integer
---@param hash? tuff.Term
---@param sides integer[]
---@param at_corner fun(hash: tuff.Term, sides: integer[]): tuff.Term[]
---@return tuff.Term[]
local function mix_corners(lines, count, hash, sides, at_corner)
  if count == 0 then
    return at_corner(assert(hash), sides)
  end
  local ends, mixed, weight = {}, {}, fade(lines[count].t)
  for side = 0, 1 do
    sides[count] = side
    ends[side] = mix_corners(lines, count - 1, lattice.join(hash, lines[count].key(side)), sides, at_corner)
  end
  for index, near in ipairs(ends[0]) do
    mixed[index] = near + weight * (ends[1][index] - near)
  end
  return mixed
end

---@alias tuff.NoiseMaker fun(id: string, spec: table): tuff.Term

---@type tuff.NoiseMaker
function smooth.value(id, spec)
  local lines = lattice.lines(id, spec)
  return mix_corners(lines, #lines, nil, {}, function(hash)
    return { lattice.draw(hash, 1, lines[1].t.type) }
  end)[1] * (1 / lattice.DRAW_SCALE)
end

-- These give a standard deviation of 0.25.
local SCALES = { perlin = { [2] = 1.43, [3] = 1.31 }, simplex = { [2] = 56, [3] = 69 } }

---@type tuff.NoiseMaker
function smooth.perlin(id, spec)
  local lines = lattice.lines(id, spec)
  local last, faces = lines[#lines], {}
  -- Each face of the cell gives a straight line along the last axis.
  for side = 0, 1 do
    local level, slope = table.unpack(mix_corners(lines, #lines - 1, last.key(side), {}, function(hash, sides)
      local dot
      for axis = 1, #lines - 1 do
        local term = lattice.draw(hash, axis, last.t.type) * (lines[axis].t - sides[axis])
        dot = dot and dot + term or term
      end
      return { dot, lattice.draw(hash, #lines, last.t.type) }
    end))
    faces[side] = level + slope * (last.t - side)
  end
  return (faces[0] + fade(last.t) * (faces[1] - faces[0])) * (SCALES.perlin[#lines] / lattice.DRAW_SCALE)
end

-- The edges of a simplex lattice, each a row. They are turned so that an edge has no part along an earlier axis, which
-- leaves just one of the lattice's coordinates depending on the last.
local EDGES = {
  [2] = { { math.sqrt(1 / 2), -math.sqrt(1 / 6) }, { 0, math.sqrt(2 / 3) } },
  [3] = {
    { math.sqrt(1 / 2), -math.sqrt(1 / 6), -math.sqrt(1 / 12) },
    { 0, math.sqrt(2 / 3), -math.sqrt(1 / 12) },
    { 0, 0, math.sqrt(3 / 4) },
  },
}

---For each corner of the simplex around a position, whether it lies a step along each edge.
---@param lines tuff.Line[]
---@return (boolean|tuff.Term)[][]
local function simplex_corners(lines)
  local ab = lines[2].t:below(lines[1].t)
  if #lines == 2 then
    return { { false, false }, { ab, ~ab }, { true, true } }
  end
  local ac, bc = lines[3].t:below(lines[1].t), lines[3].t:below(lines[2].t)
  local second, third = { ab & ac, ~ab & bc, ~(ac | bc) }, { ab | ac, ~ab | bc, ~(ac & bc) }
  return { { false, false, false }, second, third, { true, true, true } }
end

---How far the corner lies from the cell's first along an axis.
---@param steps (boolean|tuff.Term)[]
---@param axis integer
---@param real tuff.TermType
---@return tuff.Term|number
local function corner_along(steps, axis, real)
  local sum = nil
  for edge = 1, axis do
    local step, part = steps[edge], EDGES[#steps][edge][axis]
    local term = type(step) == "table" and step:choose(terms.of(part, real), 0) or step and part or 0
    sum = sum and sum + term or term
  end
  return sum
end

---@type tuff.NoiseMaker
function smooth.simplex(id, spec)
  local edges, real = EDGES[spec.dimensions], lattice.TYPES[spec.precision]
  local seed, position, lines, within = terms.seed(id), terms.position(), {}, {}
  for axis, name in ipairs(lattice.AXES[spec.dimensions]) do
    local scaled = position[name] * (spec.frequency / edges[axis][axis])
    if axis > 1 then
      local before = axis == 2 and lines[1].scaled or lines[1].scaled + lines[2].scaled
      scaled = scaled - before * (edges[1][axis] / edges[axis][axis])
    end
    lines[axis] = lattice.line(seed, axis, scaled, real)
    within[axis] = lines[axis].t * edges[axis][axis]
    if axis > 1 then
      within[axis] = within[axis] + (axis == 2 and lines[1].t or lines[1].t + lines[2].t) * edges[1][axis]
    end
  end

  local sum
  for _, steps in ipairs(simplex_corners(lines)) do
    local hash, dot, room = nil, nil, 0.5
    for axis, line in ipairs(lines) do
      local step = steps[axis]
      local key = type(step) == "table" and step:choose(line.key(1), line.key(0)) or line.key(step and 1 or 0)
      hash = lattice.join(hash, key)
    end
    for axis = 1, #lines do
      local offset = within[axis] - corner_along(steps, axis, real)
      local term = lattice.draw(hash, axis, real) * offset
      dot, room = dot and dot + term or term, room - offset:square()
    end
    local share = room:max(0):square():square() * dot
    sum = sum and sum + share or share
  end
  return sum * (SCALES.simplex[#lines] / lattice.DRAW_SCALE)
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
        local term = sum_along(axis - 1, lattice.join(hash, key), has_wavelet or kind == 2) * weight
        sum = sum and sum + term or term
      end
    end
    return sum
  end
  return sum_along(#lines, nil, false) * (0.25 * math.sqrt(3 / (2 ^ #lines - 1)) / lattice.DRAW_SCALE)
end

return smooth
