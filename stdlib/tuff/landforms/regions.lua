-- Voronoi regions, each of one kind, and how much each kind counts at a position.
local cells = require "tuff.noise.cells"
local lattice = require "tuff.noise.lattice"
local noise = require "tuff.noise"
local options = require "tuff.options"
local terms = require "tuff.terms"

local WHAT, JITTER = "landforms.regions", 0.8
-- No position is further than this from the point of its own cell.
local FURTHEST = math.sqrt(2) * (1 + JITTER) / 2

---@class tuff.RegionSpec
---@field [integer] tuff.Operand A function for each kind of region.
---@field shares? number[] How common each kind is. By default all alike.
---@field size? number 512 blocks by default.
---@field blend? number The width of a border, as a share of the size: up to 0.7, and 0.25 by default.
---@field roughness? number How far borders wander, in the same unit: 0.4 by default.

---@class tuff.Regions
---@field value tuff.Function The kinds' functions, blended.
---@field kind tuff.Function The place in the list of the region's kind.
---@field weights tuff.Function[] For each kind, from 0 to 1. They add up to 1.

---@param shares number[]
---@return number[] For each kind, the share of the regions that have it or an earlier one.
local function running_shares(shares)
  local sums = {}
  for kind, share in ipairs(shares) do
    sums[kind] = (sums[kind - 1] or 0) + share
  end
  for kind = 1, #sums do
    sums[kind] = sums[kind] / sums[#sums]
  end
  return sums
end

---@param id string
---@param given tuff.RegionSpec
---@return tuff.Regions
return function(id, given)
  local kinds, spec = options.read_list(WHAT, given, {
    shares = options.optional(),
    size = options.number(512, 1, 1e9),
    blend = options.number(0.25, 0.001, 0.7),
    roughness = options.number(0.4, 0, 2),
  })
  local alike = {}
  for kind, member in ipairs(kinds) do
    alike[kind] = options.check(WHAT, "kind " .. kind, member, options.field()) and 1
  end
  local shares = options.check(WHAT, "shares", spec.shares, options.list(alike, #kinds, options.length()))
  local limits = running_shares(shares)

  local grid = options.read(WHAT, { frequency = 1 / spec.size, jitter = JITTER }, lattice.OPTIONS, cells.OPTIONS)
  local points = cells.points_near(lattice.lines(options.id(WHAT, id), grid), grid, FURTHEST + spec.blend)
  local function chance_of(point)
    return lattice.chance(point.hash, 4, "f32")
  end
  local least, own_chance = cells.nearest(points, chance_of)

  -- The weight of each kind and those before it. Two of these are equal to the bit where a kind has none.
  local running = { [0] = terms.of(0, "f32") }
  for _, point in ipairs(points) do
    local nearness = (1 - (point.measure:sqrt() - least:sqrt()) * (1 / spec.blend)):max(0)
    local weight, chance = nearness:square() * (3 - nearness * 2), chance_of(point)
    for kind, limit in ipairs(limits) do
      local part = kind == #limits and weight or chance:below(limit):choose(weight, 0)
      running[kind] = running[kind] and running[kind] + part or part
    end
  end

  local function roughened(member, term, lowest, highest)
    local wander = { frequency = 2 / spec.size, octaves = 5, amplitude = spec.roughness * spec.size }
    local warped = noise.warp(term:finish(WHAT), id .. "/borders", wander)
    return terms.of(warped, "f32"):finish(WHAT .. "." .. member, lowest, highest)
  end
  local regions, own_kind = { weights = {} }, terms.of(#kinds, "f32")
  -- The nearest point alone weighs 1. Saying so proves that the quotients are numbers.
  local total = running[#kinds]:max(1)
  for kind, member in ipairs(kinds) do
    regions.weights[kind] = roughened(("weights[%d]"):format(kind), (running[kind] - running[kind - 1]) / total, 0, 1)
    regions.value = regions.value and regions.value + regions.weights[kind] * member or regions.weights[kind] * member
    own_kind = own_kind - own_chance:below(limits[kind - 1] or 0):choose(terms.of(1, "f32"), 0)
  end
  regions.kind = roughened("kind", own_kind, 1, #kinds)
  return regions
end
