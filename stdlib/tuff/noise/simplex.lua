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
local ACROSS, ALONG = math.sqrt(1 / 2), math.sqrt(2 / 3)
local LAYER_SPACING = { [2] = math.sqrt(1 / 6), [3] = math.sqrt(1 / 12) }

---@class tuff.Post
---@field hash tuff.Term
---@field offsets tuff.Term[] From it to the position.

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

---The posts around the position, each a step further than the one before, and the steps from the origin to the first.
---@param seed tuff.Term
---@param spec table
---@return tuff.Post[], tuff.Term
local function posts_around(seed, spec)
  local position, real = terms.position(), lattice.TYPES[spec.precision]
  local x = lattice.line(seed, 1, position.x * lattice.frequency(spec, ACROSS), real)
  local function post(across)
    return { hash = x.key(across), offsets = { x.t:mul_add(ACROSS, across > 0 and -ACROSS or nil) } }
  end
  if spec.dimensions == 2 then
    return { post(0), post(1) }, x.scaled:word()
  end

  local z = lattice.line(seed, 2, position.z * lattice.frequency(spec, ALONG) + x.scaled * 0.5, real)
  local within = x.t:mul_add(-0.5, z.t)
  local function corner(across, along)
    local offset = within:mul_add(ALONG, (across / 2 - along) * ALONG)
    return { hash = lattice.join(x.key(across), z.key(along)), offsets = { post(across).offsets[1], offset } }
  end
  local middle = choose_post(x.t:below(z.t), corner(0, 1), corner(1, 0))
  return { corner(0, 0), middle, corner(1, 1) }, x.scaled:word() + z.scaled:word()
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
  local spacing, posts, steps = LAYER_SPACING[count], posts_around(seed, spec)
  local coordinate = terms.position()[lattice.AXES[count][count]]
  local last = lattice.line(seed, count, coordinate * lattice.frequency(spec, spacing), real)
  posts = in_turn(posts, steps + last.scaled:word())

  local sum
  for layer = 0, count + 1 do
    local post = posts[layer % count + 1]
    local hash = lattice.join(post.hash, last.key(layer))
    local offsets, dot, room = { table.unpack(post.offsets) }, nil, terms.of(SQUARED_REACH, real)
    offsets[count] = last.t:mul_add(spacing, (count / 2 - layer) * spacing)
    for axis, offset in ipairs(offsets) do
      dot = lattice.draw(hash, axis, real):mul_add(offset, dot)
      -- Along the last axis, the square is the same for a whole row.
      room = axis == count and room - offset:square() or (-offset):mul_add(offset, room)
    end
    sum = room:max(0):square():square():mul_add(assert(dot), sum)
  end
  return assert(sum) * (SCALES[count] / lattice.DRAW_SCALE)
end
