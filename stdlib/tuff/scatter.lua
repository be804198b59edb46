-- `local scatter = require "tuff.scatter"`: points for vegetation and sites.
--
-- Each cell of a grid has one candidate, which depends on the cell alone. So any cut of an area has the same points.
local arguments = require "tuff.arguments"
local df = require "tuff"
local lattice = require "tuff.noise.lattice"
local options = require "tuff.options"
local terms = require "tuff.terms"

local WHAT = "scatter"

---@class tuff.Scattering
---@field mask tuff.Function 1 in each column that has a point, and 0 elsewhere.
---@field distance tuff.Function To the nearest point, in blocks, up to the spacing.
---@field package spacing integer
---@field package places tuff.Function For a cell, 0, or 1 and the number of its point's column.
---@field package terrain? tuff.Terrain
local Scattering = {}

---The points in an area, as a list of { x, z }. Only `tuff run` and `tuff repl` can do this.
---@param area { x: integer[], z: integer[], seed?: integer|string } Each axis is { origin, size }.
---@return integer[][]
function Scattering:points(area)
  local span = options.list(nil, 2, options.whole(nil, -1000000000, 1000000000))
  area = options.read("points", area, { x = span, z = span, seed = options.optional() })
  local spacing, box, points = self.spacing, { y = { 0 } }, {}
  for _, axis in ipairs(lattice.AXES[2]) do
    local origin, size = table.unpack(area[axis])
    options.check("points", "the size along " .. axis, size, options.whole(nil, 1, 1000000000))
    box[axis] = { origin // spacing * spacing, (origin + size - 1) // spacing - origin // spacing + 1, step = spacing }
  end
  self.terrain = self.terrain or df.compile(self.places, { view = "point" })
  local places = self.terrain:reseed(area.seed or arguments.host().seed):grid(box)
  for cell = 0, #places - 1 do
    local place = math.floor(places[cell + 1]) - 1
    if place >= 0 then
      local x = math.floor(box.x[1] + cell % box.x[2] * spacing + place % spacing)
      local z = math.floor(box.z[1] + cell // box.x[2] * spacing + place // spacing)
      if x >= area.x[1] and x < area.x[1] + area.x[2] and z >= area.z[1] and z < area.z[1] + area.z[2] then
        points[#points + 1] = { x, z }
      end
    end
  end
  return points
end

arguments.frame_functions(Scattering)

---@class tuff.ScatterSpec
---@field spacing? integer The width of a cell, 8 blocks by default.
---@field gap? integer No two points are nearer than this along both axes, 1 by default.
---@field y? tuff.Operand Where the density is read, 0 by default.

local scatter = {}

---Keeps one point in each cell with the chance, from 0 to 1, that a density gives there.
---@param id string
---@param density tuff.Operand
---@param given? tuff.ScatterSpec
---@return tuff.Scattering
function scatter.by_density(id, density, given)
  options.check(WHAT, "the density", density, options.field())
  local spec = options.read(WHAT, given, {
    spacing = options.whole(8, 1, 4095),
    gap = options.whole(1, 1, 4095),
    y = options.field(0),
  })
  options.check(WHAT, "gap", spec.gap, options.whole(1, 1, math.floor(spec.spacing)))
  local seed, position, lines = terms.seed(options.id(WHAT, id)), terms.position(), {}
  for number, axis in ipairs(lattice.AXES[2]) do
    lines[number] = lattice.line(seed, number, (position[axis] + 0.5) / spec.spacing)
  end

  ---Whether the cell so many further on has a point, where that is, and its place in the cell.
  local function candidate(steps)
    local hash, at, within = lattice.join(lines[1].key(steps[1]), lines[2].key(steps[2])), {}, {}
    for number, axis in ipairs(lattice.AXES[2]) do
      within[axis] = (lattice.chance(hash, number, "f64") * (spec.spacing - spec.gap + 1)):floor()
      at[axis] = (lines[number].cell + steps[number]) * spec.spacing + within[axis]
    end
    at.y = terms.of(terms.moved(spec.y, { x = at.x, y = terms.of(0, "f64"), z = at.z }), "f64")
    return lattice.chance(hash, 3, "f64"):below(terms.of(terms.moved(density, at), "f64")), at, within
  end

  local function squared_distance(steps)
    local is_kept, at = candidate(steps)
    return is_kept:choose((at.x - position.x):square() + (at.z - position.z):square(), spec.spacing ^ 2)
  end
  local least = terms.of(spec.spacing ^ 2, "f64")
  for number = 0, 8 do
    least = least:min(squared_distance { number % 3 - 1, number // 3 - 1 })
  end
  local is_kept, _, within = candidate { 0, 0 }
  return setmetatable({
    mask = squared_distance({ 0, 0 }):below(0.25):choose(terms.of(1, "f64"), 0):finish(WHAT, 0, 1),
    distance = least:sqrt():finish(WHAT, 0, spec.spacing),
    spacing = spec.spacing,
    places = is_kept:choose(within.z * spec.spacing + within.x + 1, 0):finish(WHAT),
  }, { __index = Scattering, __name = "scattering" })
end

arguments.frame_functions(scatter)

return scatter
