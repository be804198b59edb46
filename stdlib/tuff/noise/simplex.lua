-- Simplex noise: each node of a lattice of triangles or tetrahedra adds a ramp, which fades before any other simplex.
--
-- The lattice is turned so that its nodes stand in posts along the last axis. A position lies between two posts, or in
-- a volume among three, and each layer of nodes has one on just one of them, in turn. So the nodes in reach follow from
-- a cell along that axis alone, as in the other noises.
local lattice = require "tuff.noise.lattice"
local terms = require "tuff.terms"

-- These give a standard deviation of 0.25.
local SCALES = { [2] = 56, [3] = 69 }
local SQUARED_REACH = 0.5
-- An edge is the root of 2/3 on a map. These are the distances between posts, along x and z, and between layers.
-- Offsets are counted in layers, which spares a product for each.
local ACROSS, ALONG = math.sqrt(1 / 2), math.sqrt(2 / 3)
local LAYER_SPACING = { [2] = math.sqrt(1 / 6), [3] = math.sqrt(1 / 12) }

---@class tuff.Post
---@field hash tuff.Term
---@field offsets tuff.Term[] From it to the first post.

---@param test tuff.Term
---@param yes tuff.Post
---@param no tuff.Post
---@return tuff.Post
local function choose_post(test, yes, no)
  local offsets = {}
  for axis, offset in ipairs(yes.offsets) do
    offsets[axis] = test:choose(offset, no.offsets[axis])
  end
  return { hash = test:choose(yes.hash, no.hash), offsets = offsets }
end

---The posts around the position, each a step further than the one before; the steps from the origin to the first; and
---how far the position is from that, in cells.
---@param seed tuff.Term
---@param spec table
---@return tuff.Post[], tuff.Term, tuff.Term[]
local function posts_around(seed, spec)
  local frequency, real = lattice.frequency(spec, ACROSS), lattice.TYPES[spec.precision]
  local spacing = LAYER_SPACING[spec.dimensions]
  local x = lattice.line_along(seed, 1, spec, { { axis = "x", frequency = frequency } })
  local function post(across)
    return { hash = x.key(across), offsets = { terms.of(-across * ACROSS / spacing, real) } }
  end
  if spec.dimensions == 2 then
    return { post(0), post(1) }, x.word, { x.t }
  end

  local skew = { axis = "x", frequency = frequency / 2 }
  local z = lattice.line_along(seed, 2, spec, { skew, { axis = "z", frequency = lattice.frequency(spec, ALONG) } })
  local function corner(across, along)
    local offset = terms.of((across / 2 - along) * ALONG / spacing, real)
    return { hash = lattice.join(x.key(across), z.key(along)), offsets = { post(across).offsets[1], offset } }
  end
  -- Kernels take a floor for the number of a cell, and so hash a triangle once for the rows that stay in it.
  local middle = choose_post((x.t - z.t):floor():below(0), corner(0, 1), corner(1, 0))
  return { corner(0, 0), middle, corner(1, 1) }, x.word + z.word, { x.t, x.t:mul_add(-0.5, z.t) }
end

---The posts from the one whose steps make `steps` a multiple of their count, going backwards.
---@param posts tuff.Post[]
---@param steps tuff.Term
---@return tuff.Post[]
local function in_turn(posts, steps)
  -- As a signed number, this is near 0 for a remainder of 0, far below it for the greatest, and otherwise far above.
  -- It drifts, and meets a threshold at 2^31 steps. Within the game's world, cells are then far smaller than blocks.
  local count, turned = #posts, {}
  local phase = (steps * (0x100000000 // count)):to "f32"
  for place = 1, count do
    local function with_remainder(remainder)
      return posts[(1 - place - remainder) % count + 1]
    end
    local rest = with_remainder(0)
    rest = count == 3 and choose_post(terms.of(2 ^ 32 / 6, "f32"):below(phase), with_remainder(1), rest) or rest
    turned[place] = choose_post(phase:below(-2 ^ 32 / 6), with_remainder(count - 1), rest)
  end
  return turned
end

---@type tuff.NoiseMaker
return function(id, spec)
  local count, seed, real = spec.dimensions, terms.seed(id), lattice.TYPES[spec.precision]
  local spacing, posts, steps, within = LAYER_SPACING[count], posts_around(seed, spec)
  local along = { axis = lattice.AXES[count][count], frequency = lattice.frequency(spec, spacing) }
  local last = lattice.line_along(seed, count, spec, { along })
  posts = in_turn(posts, steps + last.word)

  -- Two short chains of sums are quicker than one long one.
  local sums = {}
  for layer = 0, count + 1 do
    local post = posts[layer % count + 1]
    local hash = lattice.join(post.hash, last.key(layer))
    local dot, room = nil, terms.of(SQUARED_REACH / spacing ^ 2, real)
    for axis, to_first in ipairs(post.offsets) do
      local offset = within[axis]:mul_add((axis == 1 and ACROSS or ALONG) / spacing, to_first)
      dot, room = lattice.draw(hash, axis, real):mul_add(offset, dot), (-offset):mul_add(offset, room)
    end
    -- Without a warp, the last square is the same for a whole row.
    local offset = last.t - (layer - count / 2)
    local hoisted = room - offset:square()
    room = last.is_warped and last.is_warped:choose(offset:mul_add(-offset, room), hoisted) or hoisted
    dot = lattice.draw(hash, count, real):mul_add(offset, dot)
    sums[layer % 2] = room:max(0):square():square():mul_add(dot, sums[layer % 2])
  end
  return (sums[0] + sums[1]) * (SCALES[count] * spacing ^ 9 / lattice.DRAW_SCALE)
end
