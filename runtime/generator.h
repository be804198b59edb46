#pragma once

#include "runtime/fluids.h"
#include "runtime/surface.h"

namespace tuff {

/// Chunks and biomes look around them, so they end a little before `kCoordinateLimit`.
constexpr int32_t kFurthestBlock = kCoordinateLimit - 1000;

inline Box chunksAround(const Box& columns) {
  return {columns.x.widened(0, kChunkWidth), columns.y, columns.z.widened(0, kChunkWidth)};
}

/// Generates the chunks of one world under one seed. Each thread needs its own.
class ChunkSource {
 public:
  /// Chunks that are asked for together share work, most at about this many each way.
  static constexpr int32_t kUsualSide = 4;

  virtual ~ChunkSource() = default;

  /// Calls `take` with each chunk of an area, which must be whole chunks.
  virtual void generate(const Box& area, const std::function<void(const Chunk&)>& take) = 0;
  /// The same for the chunks that some columns lie in. Their other columns may hold anything, and may list no biomes.
  virtual void generateColumns(const Box& columns, const std::function<void(const Chunk&)>& take) {
    generate(chunksAround(columns), take);
  }
  /// For later calls. It may do all the work even so.
  virtual void limitTo(Sight /*sight*/) {}
};

class Generator final : public ChunkSource {
 public:
  /// By default it goes as far as the recipe does. `world`, and `beard` if there is one, must outlive it.
  Generator(const WorldRecipe& world, int64_t seed, const SamplerFactory& samplers, std::optional<Reach> stage = {},
            const Beard* beard = nullptr);
  Generator(const Generator&) = delete;
  Generator& operator=(const Generator&) = delete;

  /// By z and then x. The noise stage can also do part of a chunk, as the game does for a single column.
  void generate(const Box& area, const std::function<void(const Chunk&)>& take) override;
  void generateColumns(const Box& columns, const std::function<void(const Chunk&)>& take) override;
  void limitTo(Sight sight) override { sight_ = sight; }

 private:
  /// Makes `area`, which is within `chunks`, of which only `wanted` is in sight.
  void make(const Box& chunks, const Box& area, const Box& wanted, const std::function<void(const Chunk&)>& take);
  void build(const Box& area, const Box& piece);
  void findExposed(const Box& area, const Box& wanted);
  void noteSolid(const ChunkBits& solid);

  const WorldRecipe& world_;
  const Beard* beard_;
  std::unique_ptr<Sampler> solid_;
  std::unique_ptr<Ground> ground_;
  std::optional<Fluids> fluids_;
  std::vector<Vein> veins_;
  std::optional<Surface> surface_;
  std::vector<RowMask> solidBlocks_;
  Sight sight_ = Sight::All;
  std::vector<RowMask> exposedBlocks_;
  ChunkBits exposed_;
  Canvas canvas_;
  Chunk chunk_;
};

}  // namespace tuff
