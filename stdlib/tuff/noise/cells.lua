-- A random point in each cell of a lattice, and distances to the nearest of them.
--
-- Only the cells whose point may lie within some `reach` are searched, and results are cut off there. So they are
-- continuous, although a point further off is now and then the nearest.
local lattice = require "tuff.noise.lattice"
local options = require "tuff.options"
local terms = require "tuff.terms"

local cells = {}

---@class tuff.CellSpec: tuff.NoiseSpec
---@field metric? "euclidean"|"manhattan"|"chebyshev"|"minkowski" The first by default.
---@field power? number For "minkowski": a multiple of 1/8 from 1 to 8, and 3 by default.
---@field jitter? number The share of a cell that its point may lie in, 0.8 by default.

cells.OPTIONS = {
  metric = options.choice("euclidean", "manhattan", "chebyshev", "minkowski"),
  power = {
    default = 3,
    wanted = "a multiple of 1/8 from 1 to 8",
    accepts = function(value)
      return type(value) == "number" and value >= 1 and value <= 8 and value * 8 % 1 == 0
    end,
  },
  jitter = options.number(0.8, 0, 1),
}

---@param spec table
---@return number
local function power_of(spec)
  return ({ euclidean = 2, manhattan = 1, chebyshev = math.huge })[spec.metric] or spec.power
end

---By products and roots, which have the same bits everywhere.
---@param base tuff.Term Not negative.
---@param eighths integer
---@return tuff.Term
local function raise(base, eighths)
  if eighths % 8 ~= 0 then
    return raise(base:sqrt(), 2 * eighths)
  end
  local half = eighths >= 16 and raise(base, eighths // 16 * 8):square()
  return not half and base or eighths % 16 == 0 and half or half * base
end

---Adds an axis to a measure, which grows with the distance and is cheaper.
---@param measure? tuff.Term
---@param offset tuff.Term
---@param power number
---@return tuff.Term
local function add_axis(measure, offset, power)
  if power == math.huge then
    return measure and measure:max(offset:abs()) or offset:abs()
  end
  -- A square is known not to be negative, which the root needs to keep its range.
  local part = power == 2 and offset:square() or raise(offset:abs(), math.floor(power * 8))
  return measure and measure + part or part
end

---@param measure tuff.Term
---@param spec table
---@return tuff.Term
function cells.distance_of(measure, spec)
  local power = power_of(spec)
  if power == 1 or power == math.huge then
    return measure
  elseif power == 2 then
    return measure:sqrt()
  end
  -- The bits of the exponent, each a root more. Past the precision they change nothing.
  local root, left, product = measure:max(2 ^ -100), 1 / power, nil
  for _ = 1, measure.type == "f32" and 28 or 56 do
    root, left = root:sqrt(), 2 * left
    if left >= 1 then
      product, left = product and product * root or root, left - 1
    end
  end
  return assert(product)
end

---How far the nearest point, or with `is_wide` any of its neighbours, is looked for.
---@param spec table
---@param is_wide? boolean
---@return number
function cells.reach_of(spec, is_wide)
  return power_of(spec) < 2 and 2 or is_wide and 1.5 or 1.5 - spec.jitter / 2
end

---@class tuff.CellPoint
---@field hash tuff.Term
---@field steps integer[] From the position's cell to its own.
---@field shifts tuff.Term[] From the middle of that.
---@field places tuff.Term[] From the middle of the position's cell.
---@field measure tuff.Term

---@param lines tuff.Line[]
---@param spec table
---@param steps integer[]
---@return tuff.CellPoint
local function point_at(lines, spec, steps)
  local hash, measure, shifts, places = nil, nil, {}, {}
  for axis, line in ipairs(lines) do
    hash = lattice.join(hash, line.key(steps[axis]))
  end
  for axis, line in ipairs(lines) do
    shifts[axis] = lattice.draw(hash, axis, line.t.type) * (spec.jitter / 2 / lattice.DRAW_SCALE)
    places[axis] = shifts[axis] + steps[axis]
    measure = add_axis(measure, shifts[axis] + (steps[axis] + 0.5 - line.t), power_of(spec))
  end
  return { hash = hash, steps = steps, shifts = shifts, places = places, measure = measure }
end

---@param lines tuff.Line[]
---@param spec table
---@param reach number At most 2.
---@return tuff.CellPoint[]
function cells.points_near(lines, spec, reach)
  local points = {}
  for number = 0, 5 ^ #lines - 1 do
    local steps, sum, squares, longest = {}, 0, 0, 0
    for axis = 1, #lines do
      steps[axis] = math.floor(number // 5 ^ (axis - 1) % 5 - 2)
      local gap = math.max(0, math.abs(steps[axis]) - 0.5 - spec.jitter / 2)
      sum, squares, longest = sum + gap, squares + gap * gap, math.max(longest, gap)
    end
    -- A norm is no less than that of a higher power.
    if (power_of(spec) == 1 and sum or power_of(spec) <= 2 and math.sqrt(squares) or longest) < reach - 1e-9 then
      points[#points + 1] = point_at(lines, spec, steps)
    end
  end
  return points
end

---The least measure, and `part(point)` of the point that has it.
---@param points tuff.CellPoint[]
---@param part? fun(point: tuff.CellPoint): tuff.Term
---@return tuff.Term, tuff.Term
function cells.nearest(points, part)
  local least, chosen = points[1].measure, part and part(points[1]) or points[1].measure
  for index = 2, #points do
    local point = points[index]
    chosen = part and point.measure:below(least):choose(part(point), chosen) or chosen
    least = least:min(point.measure)
  end
  return least, chosen
end

---@param points tuff.CellPoint[]
---@return tuff.Term, tuff.Term
local function two_nearest(points)
  local first, second = points[1].measure:min(points[2].measure), points[1].measure:max(points[2].measure)
  for index = 3, #points do
    first, second = first:min(points[index].measure), second:min(first:max(points[index].measure))
  end
  return first, second
end

---To the nearest of the planes that lie halfway between the nearest point and another.
---@param points tuff.CellPoint[]
---@param reach number
---@return tuff.Term
local function distance_to_edge(points, reach)
  local least, own = cells.nearest(points), {}
  for axis = 1, #points[1].places do
    own[axis] = select(2, cells.nearest(points, function(point)
      return point.places[axis]
    end))
  end
  local twice = (reach - least:sqrt()):max(0)
  for _, point in ipairs(points) do
    local apart = nil
    for axis, place in ipairs(point.places) do
      apart = add_axis(apart, place - own[axis], 2)
    end
    apart = assert(apart)
    local to_plane = (point.measure - least) / apart:max(2 ^ -60):sqrt()
    twice = terms.of(0, least.type):below(apart):choose(twice:min(to_plane), twice)
  end
  return twice * 0.5
end

---One of "f1", "f2", "edge" and "id", and a number that it does not exceed.
---@param id string
---@param spec table
---@return tuff.Term, number
function cells.feature(id, spec)
  local lines, reach = lattice.lines(id, spec), cells.reach_of(spec, spec.feature == "edge")
  local points = cells.points_near(lines, spec, reach)
  if spec.feature == "f1" then
    return cells.distance_of(cells.nearest(points), spec), reach
  elseif spec.feature == "id" then
    local _, hash = cells.nearest(points, function(point)
      return point.hash
    end)
    return lattice.chance(hash, 4, lines[1].t.type), 1
  elseif spec.feature == "edge" and power_of(spec) == 2 then
    return distance_to_edge(points, reach), reach / 2
  end
  local first, second = two_nearest(points)
  second = cells.distance_of(second, spec)
  if spec.feature == "f2" then
    return second, reach
  end
  return (second:min(reach) - cells.distance_of(first, spec)) * 0.5, reach / 2
end

return cells
