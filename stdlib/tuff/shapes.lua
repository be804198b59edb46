-- `local shapes = require "tuff.shapes"`: signed distances in blocks, above 0 inside, so that each is a density.
local arguments = require "tuff.arguments"
local df = require "tuff"
local options = require "tuff.options"
local terms = require "tuff.terms"

local shapes = {}

local AXES = { "x", "y", "z" }
local CENTER, REQUIRED_POINT, LENGTH = options.list({ 0, 0, 0 }, 3), options.list(nil, 3), options.length()

---@param origin number[]
---@return tuff.Term[]
local function offset_from(origin)
  local offset, position = {}, terms.position()
  for number, axis in ipairs(AXES) do
    offset[number] = position[axis] - origin[number]
  end
  return offset
end

---@param a (tuff.Term|number)[]
---@param b (tuff.Term|number)[]
---@return any A term, or of numbers a number.
local function dot(a, b)
  local sum = a[1] * b[1]
  for axis = 2, #a do
    sum = sum + a[axis] * b[axis]
  end
  return sum
end

---@param parts tuff.Term[]
---@return tuff.Term
local function length_of(parts)
  local sum = parts[1]:square()
  for axis = 2, #parts do
    sum = sum + parts[axis]:square()
  end
  return sum:sqrt()
end

---The depth in a shape with square corners, from how far a position is beyond each of its pairs of faces.
---@param beyond tuff.Term[]
---@return tuff.Term
local function depth_within(beyond)
  local outside, furthest = {}, beyond[1]
  for axis, distance in ipairs(beyond) do
    outside[axis], furthest = distance:max(0), furthest:max(distance)
  end
  return (length_of(outside) + furthest:min(0)) * -1
end

---The distance from a line that goes from the origin to `along`.
---@param offset tuff.Term[]
---@param along number[]
---@return tuff.Term
local function distance_to_line(offset, along)
  local share, rest = (dot(offset, along) / math.max(dot(along, along), 2 ^ -100)):clamp(0, 1), {}
  for axis, part in ipairs(offset) do
    rest[axis] = part - share * along[axis]
  end
  return length_of(rest)
end

---A ball.
---@param given { center?: number[], radius: number }
---@return tuff.Function
function shapes.sphere(given)
  local spec = options.read("shapes.sphere", given, { center = CENTER, radius = LENGTH })
  return (spec.radius - length_of(offset_from(spec.center))):finish "shapes.sphere"
end

---A box along the axes. `rounding` is the radius of its edges.
---@param given { center?: number[], size: number[], rounding?: number }
---@return tuff.Function
function shapes.box(given)
  local what, beyond = "shapes.box", {}
  local spec = options.read(what, given, {
    center = CENTER,
    size = options.list(nil, 3, LENGTH),
    rounding = options.offset(0),
  })
  options.check(what, "rounding", spec.rounding, options.number(0, 0, math.min(table.unpack(spec.size)) / 2))
  for axis, offset in ipairs(offset_from(spec.center)) do
    beyond[axis] = offset:abs() - (spec.size[axis] / 2 - spec.rounding)
  end
  return (depth_within(beyond) + spec.rounding):finish(what)
end

---An upright cylinder.
---@param given { center?: number[], radius: number, height: number }
---@return tuff.Function
function shapes.cylinder(given)
  local spec = options.read("shapes.cylinder", given, { center = CENTER, radius = LENGTH, height = LENGTH })
  local x, y, z = table.unpack(offset_from(spec.center))
  return depth_within({ length_of { x, z } - spec.radius, y:abs() - spec.height / 2 }):finish "shapes.cylinder"
end

---An upright cone. `base` is the middle of its underside.
---@param given { base?: number[], radius: number, height: number }
---@return tuff.Function
function shapes.cone(given)
  local spec = options.read("shapes.cone", given, { base = CENTER, radius = LENGTH, height = LENGTH })
  local x, y, z = table.unpack(offset_from(spec.base))
  local from_rim = { length_of { x, z } - spec.radius, y }
  local to_flank = distance_to_line(from_rim, { -spec.radius, spec.height })
  local distance = to_flank:min(distance_to_line(from_rim, { -spec.radius, 0 }))
  local is_inside = ~y:below(0) & dot(from_rim, { spec.height, spec.radius }):below(0)
  return is_inside:choose(distance, -distance):finish "shapes.cone"
end

---All within `radius` of a line.
---@param given { from: number[], to: number[], radius: number }
---@return tuff.Function
function shapes.capsule(given)
  local spec = options.read("shapes.capsule", given, { from = REQUIRED_POINT, to = REQUIRED_POINT, radius = LENGTH })
  local along = { spec.to[1] - spec.from[1], spec.to[2] - spec.from[2], spec.to[3] - spec.from[3] }
  return (spec.radius - distance_to_line(offset_from(spec.from), along)):finish "shapes.capsule"
end

---All within `tube` of a level circle.
---@param given { center?: number[], radius: number, tube: number }
---@return tuff.Function
function shapes.torus(given)
  local spec = options.read("shapes.torus", given, { center = CENTER, radius = LENGTH, tube = LENGTH })
  local x, y, z = table.unpack(offset_from(spec.center))
  return (spec.tube - length_of { length_of { x, z } - spec.radius, y }):finish "shapes.torus"
end

---All that is behind a plane. Its normal is up by default.
---@param given? { point?: number[], normal?: number[] }
---@return tuff.Function
function shapes.plane(given)
  local spec = options.read("shapes.plane", given, { point = CENTER, normal = options.list({ 0, 1, 0 }, 3) })
  local length = math.sqrt(dot(spec.normal, spec.normal))
  if length == 0 then
    arguments.fail "shapes.plane: the normal has no length"
  end
  return (dot(offset_from(spec.point), spec.normal) / -length):finish "shapes.plane"
end

---@alias tuff.Combination fun(list: { smoothness?: number, [integer]: tuff.Operand }): tuff.Function

---@param what string
---@param extremum "min"|"max"
---@param sign integer Of all but the first.
---@return tuff.Combination
local function combination(what, extremum, sign)
  return function(list)
    local members, spec = options.read_list(what, list, { smoothness = options.number(0, 0, 1e9) })
    local all = nil
    for number, member in ipairs(members) do
      options.check(what, "shape " .. number, member, options.field())
      if not all then
        all = df.mul(member, 1)
      elseif spec.smoothness > 0 then
        all = df["smooth_" .. extremum](all, df.mul(member, sign), spec.smoothness)
      else
        all = df[extremum](all, df.mul(member, sign))
      end
    end
    return all
  end
end

---What is in any of a list. `smoothness` rounds the creases, over about so many blocks.
---@type tuff.Combination
shapes.union = combination("shapes.union", "max", 1)
---What is in all of a list, with the same `smoothness`.
---@type tuff.Combination
shapes.intersection = combination("shapes.intersection", "min", 1)
---What is in the first of a list and in no other, with the same `smoothness`.
---@type tuff.Combination
shapes.subtraction = combination("shapes.subtraction", "min", -1)

arguments.frame_functions(shapes)

return shapes
