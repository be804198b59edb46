-- `local noise = require "tuff.noise"`: the classic noises, and what is done with them. No game has these.
local arguments = require "tuff.arguments"
local cells = require "tuff.noise.cells"
local lattice = require "tuff.noise.lattice"
local native = require "tuff.native"
local options = require "tuff.options"
local simplex = require "tuff.noise.simplex"
local smooth = require "tuff.noise.smooth"
local terms = require "tuff.terms"
require "tuff"

local noise = {}

---@alias tuff.Noise fun(id: string, spec?: tuff.NoiseSpec): tuff.Function

---@param what string
---@param make tuff.NoiseMaker
---@return tuff.Noise
local function smooth_noise(what, make)
  return function(id, spec)
    return make(options.id(what, id), options.read(what, spec, lattice.OPTIONS)):finish(what, -1, 1)
  end
end

---Gradient noise on a square lattice, from -1 to 1.
noise.perlin = smooth_noise("noise.perlin", smooth.perlin)
---Gradient noise on a lattice of triangles or tetrahedra, which favours no axis, from -1 to 1.
noise.simplex = smooth_noise("noise.simplex", simplex)
---Random values at the corners of cells, mixed smoothly, from -1 to 1.
noise.value = smooth_noise("noise.value", smooth.value)
---Noise that keeps to one octave of the spectrum, from -1 to 1.
noise.wavelet = smooth_noise("noise.wavelet", smooth.wavelet)

---@class tuff.CellularSpec: tuff.CellSpec
---@field feature? "f1"|"f2"|"edge"|"id" The first by default.

---The distance, in cells, to the nearest random point, to the second nearest, or to the edge of the nearest one's
---region; or a number from 0 up to 1 that is the same throughout that region.
---@param id string
---@param spec? tuff.CellularSpec
---@return tuff.Function
function noise.cellular(id, spec)
  local what, feature = "noise.cellular", { feature = options.choice("f1", "f2", "edge", "id") }
  local checked = options.read(what, spec, lattice.OPTIONS, cells.OPTIONS, feature)
  local term, greatest = cells.feature(options.id(what, id), checked)
  return term:finish(what, 0, greatest)
end

---The block coordinates of the nearest point of `noise.cellular`.
---@param id string
---@param given? tuff.CellSpec
---@return { x: tuff.Function, y?: tuff.Function, z: tuff.Function }
function noise.cell_centre(id, given)
  local what, centre = "noise.cell_centre", {}
  local spec = options.read(what, given, lattice.OPTIONS, cells.OPTIONS)
  local lines = lattice.lines(options.id(what, id), spec)
  local points = cells.points_near(lines, spec, cells.reach_of(spec))
  for axis, name in ipairs(lattice.AXES[spec.dimensions]) do
    local _, place = cells.nearest(points, function(point)
      return point.shifts[axis]:to "f64" + (lines[axis].cell + point.steps[axis] + 0.5)
    end)
    centre[name] = (place / lattice.frequency(spec)):finish(what)
  end
  return centre
end

---@class tuff.FractalSpec
---@field frequency? number Multiplies that of the source in the first octave, 1 by default.
---@field octaves? integer 5 by default.
---@field lacunarity? number From one octave's frequency to the next, 2 by default.
---@field gain? number From one octave's amplitude to the next, 0.5 by default.
---@field weighted_strength? number From 0, the default, to 1: how much an octave's low parts damp the later ones.
---@field precision? "binary32"|"binary64" Of the sum.

local FRACTAL = {
  frequency = options.number(1, 1e-9, 1e6),
  octaves = options.whole(5, 1, 24),
  lacunarity = options.number(2, 1 / 16, 16),
  gain = options.number(0.5, 0, 4),
  weighted_strength = options.number(0, 0, 1),
  precision = lattice.OPTIONS.precision,
}
-- Each octave samples the source this much further off, so that their features do not line up at the origin.
local OCTAVE_SHIFT = { x = 7919.37, z = -10477.71 }

---@alias tuff.Fractal fun(source: tuff.Operand, spec?: tuff.FractalSpec): tuff.Function

---@param what string
---@param shape fun(value: tuff.Term): tuff.Term
---@return tuff.Fractal
local function fractal(what, shape)
  return function(source, given)
    options.check(what, "the source", source, options.field())
    local spec, position = options.read(what, given, FRACTAL), terms.position()
    local frequency, amplitude, total, sum, damping = spec.frequency, 1, 0, nil, nil
    for octave = 0, spec.octaves - 1 do
      local point = {}
      for axis, coordinate in pairs(position) do
        local shift = octave > 0 and OCTAVE_SHIFT[axis]
        point[axis] = (shift and coordinate + octave * shift / frequency or coordinate) * frequency
      end
      local value = shape(terms.of(terms.moved(source, point), lattice.TYPES[spec.precision]))
      sum, total = (damping and value * damping or value):mul_add(amplitude, sum), total + amplitude
      if spec.weighted_strength > 0 then
        local factor = (value:clamp(-1, 1) - 1) * (spec.weighted_strength / 2) + 1
        damping = damping and damping * factor or factor
      end
      frequency, amplitude = frequency * spec.lacunarity, amplitude * spec.gain
    end
    return (assert(sum) * (1 / total)):finish(what)
  end
end

---Octaves of any function, as a weighted mean.
noise.fbm = fractal("noise.fbm", function(value)
  return value
end)
---The same of 1 - 2 |value|, which has sharp crests.
noise.ridged = fractal("noise.ridged", function(value)
  return value:abs():mul_add(-2, 1)
end)
---The same of 2 |value| - 1, which has round lumps.
noise.billow = fractal("noise.billow", function(value)
  return value:abs():mul_add(2, -1)
end)

---A function with each position moved by so many blocks along each axis. Unlike `df.at`, it stays smooth far from the
---origin in binary32.
---@param f tuff.Operand
---@param by { x?: tuff.Operand, y?: tuff.Operand, z?: tuff.Operand }
---@return tuff.Function
function noise.displace(f, by)
  local what, point, position = "noise.displace", {}, terms.position()
  options.check(what, "the function", f, options.field())
  options.read(what, by, { x = options.field(0), y = options.field(0), z = options.field(0) })
  for axis, distance in pairs(by or {}) do
    point[axis] = position[axis] + terms.of(distance, "f64")
  end
  return terms.named(what, terms.moved(f, point))
end

---@class tuff.WarpSpec: tuff.NoiseSpec
---@field amplitude? number The furthest that a position moves along an axis, 50 blocks by default.
---@field octaves? integer 1 by default.

---A function with each position moved by Perlin noise: along x and z, or in three dimensions along y too.
---@param f tuff.Operand
---@param id string
---@param given? tuff.WarpSpec
---@return tuff.Function
function noise.warp(f, id, given)
  local what, point, position = "noise.warp", {}, terms.position()
  options.check(what, "the function", f, options.field())
  local spec = options.read(what, given, lattice.OPTIONS, {
    amplitude = options.offset(50),
    octaves = options.whole(1, 1, 24),
  })
  for _, axis in ipairs(lattice.AXES[spec.dimensions]) do
    local own = { frequency = spec.frequency, dimensions = spec.dimensions, precision = spec.precision }
    local source = noise.perlin(options.id(what, id) .. "/" .. axis, own)
    local wander = noise.fbm(source, { octaves = spec.octaves, precision = spec.precision })
    local distance = (terms.of(wander, lattice.TYPES[spec.precision]) * spec.amplitude):to "f64"
    point[axis] = position[axis] + (spec.precision == "binary32" and distance:as_drift() or distance)
  end
  return terms.named(what, terms.moved(f, point))
end

---The change of any function for each block along x, y and z, found by differentiating it. Markers are ignored.
---@param f tuff.Operand
---@return { x: tuff.Function, y: tuff.Function, z: tuff.Function }
function noise.gradient(f)
  local what, gradient = "noise.gradient", {}
  f = native.read(options.check(what, "the function", f, options.field()))
  for _, axis in ipairs(lattice.AXES[3]) do
    gradient[axis] = terms.named(what, native.derivative(f, axis))
  end
  return gradient
end

---@param f tuff.Operand
---@return tuff.Point, tuff.Term
local function gradient_and_length(f)
  local parts = {}
  for axis, part in pairs(noise.gradient(f)) do
    parts[axis] = terms.of(part, "f64")
  end
  return parts, (parts.x:square() + parts.y:square() + parts.z:square()):sqrt()
end

---The length of the gradient. For a height, that is its rise for each block.
---@param f tuff.Operand
---@return tuff.Function
function noise.slope(f)
  return select(2, gradient_and_length(f)):finish "noise.slope"
end

---The direction in which a density falls, and so out of the ground, with length 1. It is 0 where that is level.
---@param density tuff.Operand
---@return { x: tuff.Function, y: tuff.Function, z: tuff.Function }
function noise.normal(density)
  local normal, parts, length = {}, gradient_and_length(density)
  for axis, part in pairs(parts) do
    normal[axis] = (-part / length:max(2 ^ -500)):finish("noise.normal", -1, 1)
  end
  return normal
end

---@class tuff.ImageSpec
---@field origin? number[] The x and z of the first pixel, { 0, 0 } by default.
---@field scale? number Blocks from one pixel to the next, 1 by default.
---@field edge? "clamp"|"repeat" What lies beyond it.

---A height image, mixed bilinearly. A PNG must be grey, and goes from 0 to 1; a `.npy` is taken as it is, by z and x.
---@param path string From the main script's folder.
---@param given? tuff.ImageSpec
---@return tuff.Function
function noise.image(path, given)
  local what, position, places, weights = "noise.image", terms.position(), {}, {}
  local spec = options.read(what, given, {
    origin = options.list({ 0, 0 }, 2),
    scale = options.length(1),
    edge = options.choice("clamp", "repeat"),
  })
  if type(path) ~= "string" then
    arguments.fail("%s expects the path of a .png or a .npy", what)
  end
  local image, width, height, least, greatest = native.load_image(path)
  for number, axis in ipairs(lattice.AXES[2]) do
    local at, size = (position[axis] - spec.origin[number]) / spec.scale, number == 1 and width or height
    local function pixel(whole)
      return spec.edge == "clamp" and whole:clamp(0, size - 1) or whole - ((whole + 0.5) / size):floor() * size
    end
    places[axis], weights[axis] = { pixel(at:floor()), pixel(at:floor() + 1) }, at:fraction()
  end
  local lines = {}
  for index, row in ipairs(places.z) do
    local near = terms.lookup(image, (row * width + places.x[1]):word()):to "f64"
    lines[index] = near + weights.x * (terms.lookup(image, (row * width + places.x[2]):word()):to "f64" - near)
  end
  return (lines[1] + weights.z * (lines[2] - lines[1])):finish(what, least, greatest)
end

arguments.frame_functions(noise)

return noise
