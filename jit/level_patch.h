// Perlin noise where y or z is constant, as on a map.
//
// The positions of one call then tend to lie among few nodes of a layer's lattice, so each node is hashed once, into a
// patch. A position reads the four corners on each side of its cell as one vector, with no hash, gather or branch.
#pragma once

#include "jit/layer_view.h"

namespace tuff::jit {

/// The least and the greatest coordinate along x, and along the other axis that varies. All are scalars.
using LevelHull = std::array<std::array<Value, 2>, 2>;

/// The vectors of a row's coordinates along an axis.
using Coordinates = std::function<Value(int axis, const Value& row)>;

LevelHull hullOnLevel(const PerlinKind& kind, const Coordinates& coordinates, const Value& rows);

/// Calls `use` with each row's sample of a layer. If a patch would not pay, it emits `otherwise` instead.
void sampleOnLevel(const LayerView& layer, const PerlinKind& kind, const Coordinates& coordinates,
                   const LevelHull& hull, const Value& rows,
                   const std::function<void(const Value& row, const Value& sample)>& use,
                   const std::function<void()>& otherwise);

}  // namespace tuff::jit
