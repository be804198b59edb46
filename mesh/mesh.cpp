#include "mesh/mesh.h"

#include <fmt/format.h>
#include <meshoptimizer.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <cmath>

namespace tuff::mesh {
namespace {

constexpr int32_t kPieceWidth = 64;

void addLevels(Piece& piece, size_t levels) {
  while (piece.levels.size() < levels) {
    const std::vector<uint32_t>& finer = piece.levels.back();
    // Each level may stray twice as far as the last, starting at a block.
    const float error = std::ldexp(0.5F, static_cast<int>(piece.levels.size())) /
                        meshopt_simplifyScale(piece.vertices[0].position.data(), piece.vertices.size(), sizeof(Vertex));
    std::vector<uint32_t> coarser(finer.size());
    coarser.resize(meshopt_simplify(coarser.data(), finer.data(), finer.size(), piece.vertices[0].position.data(),
                                    piece.vertices.size(), sizeof(Vertex), finer.size() / 12 * 3, error,
                                    meshopt_SimplifyLockBorder, nullptr));
    piece.levels.push_back(coarser.empty() ? std::vector(finer) : std::move(coarser));
  }
}

}  // namespace

std::vector<Piece> meshRegion(const Region& region, const Field* field, const BlockStore* store, size_t levels) {
  const std::vector<Box> parts = squaresOf(region.blocks, kPieceWidth);
  std::vector<Piece> pieces(2 * parts.size());
  tbb::enumerable_thread_specific<std::vector<double>> scratch;
  tbb::parallel_for(size_t{0}, parts.size(), [&](size_t number) {
    Box part = parts[number];
    // One row of the sky is kept, for the surface below it.
    if (store != nullptr) part.y = part.y.slice(0, std::max(0, store->ceilingOf(part) - part.y.origin) + 1);
    const std::span own = std::span(pieces).subspan(2 * number, 2);
    if (store != nullptr) std::ranges::move(blockFaces(region, part, *store, field == nullptr), own.begin());
    if (field != nullptr) own[0] = smoothGround(region, part, *field, store, scratch.local());
    for (Piece& piece : own) {
      piece.name = fmt::format("{}_{}_{}", piece.isFluid ? "fluid" : "ground", part.x.origin, part.z.origin);
      if (!piece.vertices.empty()) addLevels(piece, levels);
    }
  });
  std::erase_if(pieces, [](const Piece& piece) { return piece.vertices.empty(); });
  return pieces;
}

}  // namespace tuff::mesh
