#pragma once

#include <ostream>

#include "mesh/block_store.h"

namespace tuff::mesh {

struct Field {
  /// As `Sampler::wantedValues`.
  std::function<void(const Box& box, std::span<const uint64_t> wanted, std::span<double> values)> sample;
  /// Nothing is solid from here up.
  int32_t top = 0;
  /// For a solid block.
  std::function<Tint(Position block)> tintAt;
};

/// Each of these makes one part of a region, and may be called from any thread.
/// Surface nets, with normals from the field. Blocks that are made of the same field may spare most of its values.
Piece smoothGround(const Region& region, const Box& part, const Field& field, const BlockStore* store,
                   std::vector<double>& scratch);
/// The faces of hard blocks, unless `isGroundWanted` is false, and then those of fluids against air.
std::array<Piece, 2> blockFaces(const Region& region, const Box& part, const BlockStore& store, bool isGroundWanted);

/// Makes every part of a region, on all cores. The ground is smooth if there is a field, and there are fluids if there
/// are blocks. Each further level has about a quarter of the triangles, and the same border. No piece is empty.
std::vector<Piece> meshRegion(const Region& region, const Field* field, const BlockStore* store, size_t levels);

/// A scene for each level. There must be a piece. Throws `std::runtime_error` past the limit of size.
void writeGltf(std::span<const Piece> pieces, bool isBinary, std::ostream& out);
void writeObj(std::span<const Piece> pieces, size_t level, std::ostream& out);

}  // namespace tuff::mesh
