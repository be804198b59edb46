// The contract between generated code and the runtime that drives it.
//
// A kernel evaluates one stage on up to 64 rows, each a vector of lanes. In a flat stage the rows are consecutive runs
// of a list of positions. In a volume stage each lane is a column, and each row a height. Values pass between stages in
// tables of doubles, a numbered slot for each value.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "runtime/geometry.h"
#include "runtime/noise.h"
#include "runtime/sampler.h"

namespace tuff {

/// A set of rows, a bit for each.
using RowMask = uint64_t;
constexpr int kMaxRows = 64;
constexpr int kMaxLanes = 8;

enum class Stage : uint8_t {
  Points,         ///< Flat: a whole function that has no markers.
  QuartColumns,   ///< Flat: what `flat_cache` holds for blocks.
  CornerColumns,  ///< Flat: what corners need that ignores y.
  CornerRows,     ///< Flat: what corners need that depends only on y.
  Estimates,      ///< Volume: the heaviest layers of the corners' noises.
  Corners,        ///< Volume: the arguments of `interpolated`.
  BlockColumns,   ///< Flat: what blocks need that ignores y.
  BlockRows,      ///< Flat: what blocks need that depends only on y.
  CoarseCells,    ///< Volume: what can be told of a whole cell without its corners.
  MediumCells,    ///< Volume: the same, from their estimates.
  FineCells,      ///< Volume: the same, from the corners.
  Blocks,         ///< Volume: the function, or whether it is above 0.
  BaseBlocks,     ///< Volume: a part of `Blocks` that is all of it in most cells.
};
constexpr size_t kStageCount = 13;

template <class T>
struct PerStage : std::array<T, kStageCount> {
  constexpr T& operator[](Stage stage) { return this->at(static_cast<size_t>(stage)); }
  constexpr const T& operator[](Stage stage) const { return this->at(static_cast<size_t>(stage)); }
};

/// The input slots of a flat stage. After them `BlockColumns` finds the results of `QuartColumns`, and `Points` the
/// function's inputs.
enum FlatSlot : uint8_t { kSlotX, kSlotY, kSlotZ, kSlotChunkX, kSlotChunkZ, kFirstFreeSlot };
/// The results of a cell stage.
enum CellSlot : uint8_t { kSurelySolid, kPossiblySolid, kOnlyBase, kCellSlotCount };

/// A kernel's arguments. Pitches count elements.
struct Frame {
  const SeededLayer* layers = nullptr;
  /// The samples of each of `Program::images`.
  const float* const* images = nullptr;
  std::byte* scratch = nullptr;

  /// For `Stage::Points`, in place of the first three inputs.
  const Position* positions = nullptr;

  /// A flat stage's inputs at its first position, or a volume stage's per-column inputs at its first lane.
  const double* columns = nullptr;
  int64_t columnPitch = 0;
  /// A volume stage's per-row inputs.
  const double* rows = nullptr;
  int64_t rowPitch = 0;
  /// What depends only on the rows, which `Kernel::prepare` writes: their part of noise, and their runs.
  std::byte* rowNoise = nullptr;

  /// Doubles, or for a volume stage's truth values a `RowMask` per lane.
  void* results = nullptr;
  int64_t resultPitch = 0;
  int64_t resultRowPitch = 0;

  /// The results of `Stage::Corners`, and then those of `Stage::Estimates`.
  /// A cell goes by the column and row of its lowest corner.
  const double* corners = nullptr;
  int64_t cornerPitch = 0;
  int64_t cornerRowPitch = 0;
  int64_t cornerStepX = 0;
  int64_t cornerStepZ = 0;

  /// Where blocks are in their cells.
  const int32_t* cellOfLane = nullptr;
  const uint8_t* cellOfRow = nullptr;  ///< Has all 64 entries.
  const double* offsetX = nullptr;
  const double* offsetY = nullptr;
  const double* offsetZ = nullptr;
};

struct Kernel {
  /// `rows` may not be empty.
  using Entry = void (*)(const Frame* frame, RowMask rows);

  /// Null when the function has no work for this stage.
  Entry run = nullptr;
  /// To be called whenever the seed or the heights of the rows change, with all the rows. May be null.
  Entry prepare = nullptr;
  /// Begins to interpolate, into scratch memory that `run` reads. Null if the stage reads nothing that is interpolated.
  Entry mixFaces = nullptr;
  size_t results = 0;
  /// It reads only so many of the per-column inputs.
  size_t columnSlots = 0;
  size_t rowNoiseBytes = 0;
};

/// A result of a column or row stage. Cell stages read its least and greatest value over a cell, in two slots.
struct HullSource {
  Stage stage = Stage::BlockColumns;
  uint32_t slot = 0;

  bool operator==(const HullSource&) const = default;
};

/// How the stages of a function fit together.
struct Layout {
  Goal goal = Goal::Values;
  CellShape cell;
  std::vector<HullSource> columnHulls;
  std::vector<HullSource> rowHulls;
  /// False if a corner whose weight is 0 is proven unable to change a result.
  bool needsWeightlessCorners = true;
  /// Whether one call of `Kernel::mixFaces` serves every vector of columns that differs only in where along z it is in
  /// its cells.
  bool sharesFaces = true;
  /// Whether values depend on which chunk asks for them, so that chunks can share no corners.
  bool readsChunk = false;
  size_t inputs = 0;
  /// Whether the function ignores y and has no markers. Its lanes are then along x, and its rows along z, which
  /// `Stage::BlockRows` takes in place of y.
  bool isSheet = false;
};

/// Finite numbers, of which there is at least one.
struct Image {
  std::vector<float> samples;
  float least = 0;
  float greatest = 0;
};

/// A compiled function. It holds nothing of any seed.
struct Program {
  Layout layout;
  int lanes = 1;
  size_t scratchBytes = 0;
  PerStage<Kernel> kernels{};
  /// The stacks whose layers `Frame::layers` holds.
  std::vector<NoiseStack> noise;
  std::vector<std::shared_ptr<Image>> images;
};

}  // namespace tuff
