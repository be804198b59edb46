#include "mesh/mesh.h"
#include "mesh/occupancy.h"

namespace tuff::mesh {
namespace {

/// Gives equal corners one vertex, so that simplifying can tell which faces join. It remembers two lines along x.
class Corners {
 public:
  Corners(const Occupancy& blocks, Piece& piece)
      : blocks_(blocks),
        vertices_(piece.vertices),
        latest_(size_t{2} * blocks.box().x.size * blocks.box().y.size, kNone) {}

  uint32_t vertexAt(const Place& corner, Tint tint) {
    const Box& box = blocks_.box();
    const Vector position = blocks_.cornerOf(corner);
    uint32_t& latest =
        latest_[((corner[2] & 1) * static_cast<size_t>(box.x.size) + corner[0]) * box.y.size + corner[1]];
    for (uint32_t known = latest; known != kNone && vertices_[known].position == position; known = earlier_[known]) {
      if (vertices_[known].tint == tint) return known;
    }
    earlier_.push_back(std::exchange(latest, vertices_.size()));
    vertices_.push_back({.position = position, .tint = tint});
    return latest;
  }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  const Occupancy& blocks_;
  std::vector<Vertex>& vertices_;
  std::vector<uint32_t> latest_;
  /// For each vertex, the one whose place in `latest_` it took.
  std::vector<uint32_t> earlier_;
};

/// The faces of what is `filled`, but for blocks that are `hidden`.
Piece facesOf(const Occupancy& filled, const Occupancy* hidden, const BlockStore& store) {
  Piece piece{.isFluid = hidden != nullptr};
  Corners corners(filled, piece);
  for (int32_t z = 0; z + 1 < filled.box().z.size; ++z) {
    filled.forEachChange(z, hidden, [&](const Place& first, auto axis) {
      Place second = first;
      ++second[axis];
      const Place& inside = filled.has(first) ? first : second;
      const Tint tint = store.tintAt(filled.blockAt(inside));
      addQuad<axis>(piece, filled.has(first), [&](const Place& step) {
        return corners.vertexAt({second[0] + step[0], second[1] + step[1], second[2] + step[2]}, tint);
      });
    });
  }
  return piece;
}

}  // namespace

std::array<Piece, 2> blockFaces(const Region& region, const Box& part, const BlockStore& store, bool isGroundWanted) {
  Occupancy hard(region, part);
  Occupancy filled(region, part);
  store.findBlocks(hard, filled);
  return {isGroundWanted ? facesOf(hard, nullptr, store) : Piece(), facesOf(filled, &hard, store)};
}

}  // namespace tuff::mesh
