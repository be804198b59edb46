#pragma once

#include "runtime/aquifer_grid.h"
#include "runtime/beard.h"
#include "runtime/canvas.h"

namespace tuff {

/// Fills the blocks that are not solid: with the sea and lava, or with what aquifers hold and the barriers between
/// them.
class Fluids {
 public:
  /// `world`, `ground` and `beard` must outlive it. The ground is needed only for aquifers, and the beard may be null.
  Fluids(const WorldRecipe& world, int64_t seed, const SamplerFactory& samplers, const Ground* ground,
         const Beard* beard);

  /// For a part of one chunk, whose solid blocks are on the canvas. The ground must have entered it.
  void fill(const Box& piece, Canvas& canvas);

 private:
  /// The blocks of a chunk that have one neighbourhood of cells across, at every height.
  struct Quarter {
    Extent xs;
    Extent zs;
    /// The rows in which any column is open.
    std::vector<RowMask> open;
    /// The rows that each liquid fills wherever they are open.
    std::vector<RowMask> sea;
    std::vector<RowMask> lava;
  };

  /// A block that is barrier if the density and the noise there say so.
  struct Doubt {
    Position at;
    Liquid liquid = Liquid::None;
    std::array<double, 3> weights{};
    std::array<Pressure, 3> pressures;

    /// The most that any pair of pools adds to the density.
    double lift(double noise) const;
  };

  using Candidates = std::array<const AquiferGrid::Cell*, AquiferGrid::kCandidates>;

  void cutQuarters(const Box& piece);
  template <class Visit>
  void forEachNeighbourhood(int32_t firstY, int32_t endY, Visit visit);
  void fillNeighbourhood(Quarter& quarter, Position neighbourhood, int32_t firstY, RowMask rows);
  void fillBlocks(const Quarter& quarter, const Candidates& cells, int32_t firstY, RowMask rows);
  void fillBlock(Position at, const Candidates& cells, const std::array<int, 3>& nearest);
  void settleDoubts();
  void fillRow(Quarter& quarter, int32_t y, Liquid liquid) const;
  void put(Position at, Liquid liquid, bool isBarrier);

  const WorldRecipe& world_;
  OpenAir open_;
  const Ground* ground_;
  const Beard* beard_;
  /// In the piece. NaN if nothing is known.
  double leastDensity_ = 0;
  std::optional<AquiferGrid> grid_;
  std::unique_ptr<Sampler> barrier_;
  std::unique_ptr<Sampler> density_;
  std::vector<Quarter> quarters_;
  std::vector<Doubt> doubts_;
  ChunkBits* stone_ = nullptr;
  ChunkBits sea_;
  ChunkBits lava_;
};

}  // namespace tuff
