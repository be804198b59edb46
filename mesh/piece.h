// Terrain as triangles, in pieces whose borders have the very same vertices.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "runtime/geometry.h"

namespace tuff::mesh {

/// In sRGB, with an alpha.
using Tint = std::array<uint8_t, 4>;
using Vector = std::array<float, 3>;

struct Vertex {
  Vector position{};
  Vector normal{};
  Tint tint{};
};

struct Piece {
  std::string name;
  bool isFluid = false;
  /// Without them its faces are flat.
  bool hasNormals = false;
  std::vector<Vertex> vertices;
  /// The triangles of each level of detail, counter-clockwise from outside. Each level has some.
  std::vector<std::vector<uint32_t>> levels{1};
};

struct Region {
  /// With steps of 1.
  Box blocks;
  /// The block whose lowest corner is at 0 in the mesh.
  Position origin;
  /// Whether all around it counts as air, which gives it walls and a floor.
  bool isClosed = false;
};

}  // namespace tuff::mesh
