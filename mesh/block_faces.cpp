#include <meshoptimizer.h>

#include "mesh/mesh.h"
#include "mesh/occupancy.h"

namespace tuff::mesh {
namespace {

/// Merges equal vertices, so that simplifying can tell which faces join.
void weld(Piece& piece) {
  std::vector<uint32_t>& indices = piece.levels[0];
  if (indices.empty()) return;
  std::vector<uint32_t> places(piece.vertices.size());
  const size_t count = meshopt_generateVertexRemap(places.data(), indices.data(), indices.size(), piece.vertices.data(),
                                                   places.size(), sizeof(Vertex));
  std::vector<Vertex> distinct(count);
  meshopt_remapVertexBuffer(distinct.data(), piece.vertices.data(), places.size(), sizeof(Vertex), places.data());
  meshopt_remapIndexBuffer(indices.data(), indices.data(), indices.size(), places.data());
  piece.vertices = std::move(distinct);
}

/// The faces of what is `filled`, but for blocks that are `hidden`.
Piece facesOf(const Occupancy& filled, const Occupancy* hidden, const BlockStore& store) {
  Piece piece{.isFluid = hidden != nullptr};
  for (int32_t z = 0; z + 1 < filled.box().z.size; ++z) {
    filled.forEachChange(z, hidden, [&](const Place& first, auto axis) {
      Place second = first;
      ++second[axis];
      const Place& inside = filled.has(first) ? first : second;
      const Tint tint = store.tintAt(filled.blockAt(inside));
      addQuad<axis>(piece, filled.has(first), [&](const Place& step) {
        piece.vertices.push_back(
            {.position = filled.cornerOf({second[0] + step[0], second[1] + step[1], second[2] + step[2]}),
             .tint = tint});
        return static_cast<uint32_t>(piece.vertices.size() - 1);
      });
    });
  }
  weld(piece);
  return piece;
}

}  // namespace

std::array<Piece, 2> blockFaces(const Region& region, const Box& part, const BlockStore& store, bool isGroundWanted) {
  Occupancy hard(region, part);
  Occupancy filled(region, part);
  const Box& box = hard.box();
  forEachColumn({0, box.x.size}, {0, box.z.size}, [&](int32_t x, int32_t z) {
    const std::pair<int32_t, int32_t> rows = hard.rowsOf(x, z, kCoordinateLimit);
    store.forEachSection(box.x[x], box.z[z], box.y[box.y.size], [&](int32_t y, uint16_t hardRows, uint16_t filledRows) {
      hard.add(x, z, rows, y - box.y.origin, hardRows);
      filled.add(x, z, rows, y - box.y.origin, filledRows);
    });
  });
  return {isGroundWanted ? facesOf(hard, nullptr, store) : Piece(), facesOf(filled, &hard, store)};
}

}  // namespace tuff::mesh
