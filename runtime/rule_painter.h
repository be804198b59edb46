#pragma once

#include "runtime/batch.h"
#include "runtime/biome_area.h"
#include "runtime/landmarks.h"
#include "runtime/veins.h"

namespace tuff {

/// What a surface rule can ask of a whole column.
struct RuleColumn {
  double secondaryNoise = 0;
  int32_t depth = 0;
  /// Blocks from here up are near the ground.
  int32_t ground = 0;
  bool isSteep = false;
  /// How far its top is above its lowest neighbour's.
  int32_t rise = 0;
};

using RuleColumns = std::array<RuleColumn, kChunkColumns>;

struct PaintedBlocks {
  Sight sight = Sight::All;
  /// For `Sight::Exposed`.
  const ChunkBits* exposed = nullptr;
};

struct Painting {
  /// Whether it may have put air or fluid anywhere.
  bool hasOpened = false;
  bool hasReadSlope = false;
};

/// Applies the compiled rule to a chunk. Where the outcome is foregone, as it is for most of the rock, whole runs are
/// painted at once. The other blocks are gathered, and evaluated together.
class RulePainter {
 public:
  /// `world` and `biomes` must outlive it.
  RulePainter(const WorldRecipe& world, int64_t seed, const SamplerFactory& samplers, BiomeArea& biomes);

  void survey(const Box& area);
  Painting paint(const Box& chunk, PaintedBlocks wanted, const RuleColumns& columns, Canvas& canvas);

 private:
  /// Rows of a column that are in one word.
  struct Run {
    int column = 0;
    int first = 0;
    int count = 0;
  };

  /// Blocks that wait for one of the recipe's rules.
  struct Queue {
    /// It is made when it is first needed.
    std::unique_ptr<Sampler> rule;
    Batch batch;
    std::vector<Run> runs;
  };

  /// The rules that some columns may be under, near the ground or far from it.
  struct Contest {
    /// Each rule, with the rows where it may apply.
    std::vector<std::pair<size_t, std::vector<RowMask>>> rules;
    /// The rows that have more than one.
    std::vector<RowMask> mixed;
    /// Those that all of them surely leave alone, where blocks are not buried and where they are.
    std::array<std::vector<RowMask>, 2> idle;
    bool mayOpen = false;
  };

  /// Some rows of a column, in one word.
  struct Stretch {
    int32_t x = 0;
    int32_t z = 0;
    const RuleColumn& column;
    size_t word = 0;
    RowMask buried = 0;
  };

  void findVeins(const Box& chunk);
  void holdContest(bool isNear);
  RowMask buriedRows(ConstColumnBits hard, size_t word, int32_t depth) const;
  void paintColumns(const Box& chunk, const ChunkBits* wanted, const RuleColumns& columns);
  void paintColumn(int32_t x, int32_t z, const ChunkBits* wanted, const RuleColumn& column);
  void paintTop(int32_t x, int32_t z, const RuleColumn& column);
  void paintContested(const Stretch& stretch, RowMask rows, bool isNear);
  void paintByRule(const Stretch& stretch, RowMask rows, size_t rule);
  void describeStone(Batch& batch, int column, int first, int count) const;
  void gatherRun(const Stretch& stretch, size_t rule, int first, int count);
  void flush(size_t rule);
  void replace(int column, size_t word, RowMask rows, BlockId block);

  const WorldRecipe& world_;
  const SurfaceRecipe& recipe_;
  BiomeArea& biomes_;
  SamplerFactory samplers_;

  std::vector<RandomFamily> gradientDraws_;
  std::vector<Vein> veins_;
  ClayBands bands_;

  Canvas* canvas_ = nullptr;
  Position asker_;
  /// As they were before any was painted.
  ChunkBits hard_;
  ChunkBits filled_;
  ChunkBits veined_;
  std::vector<std::map<Position, BlockId>> veinBlocks_;
  std::vector<BiomeArea::Candidate> candidates_;
  std::array<Contest, 2> contests_;
  std::vector<Queue> queues_;
  Painting painting_;
};

}  // namespace tuff
