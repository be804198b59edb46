#include "runtime/volume.h"

#include <algorithm>
#include <array>
#include <bit>

namespace tuff {
namespace {

// A height map descends this many undecided cells at a time. Each descent sets every noise up again, and each cell
// below the surface is wasted.
constexpr int kFirstDescent = 3;
/// Estimates pay only in the air above the surface, so a height map makes them for this many of the highest cells.
constexpr int kEstimatedCells = 8;
constexpr int kLaterDescent = 2;

/// The rows from the `count`th highest one of `rows` upwards.
RowMask downToHighest(RowMask rows, int count) {
  for (int i = 1; i < count && rows != 0; ++i) rows ^= std::bit_floor(rows);
  return rows == 0 ? ~RowMask{0} : ~(std::bit_floor(rows) - 1);
}

/// Copies two neighbouring lanes of each row to a column each. Taking two rows at a time halves the stores.
void splitColumns(const double* in, size_t pitch, size_t rows, double* first, double* second) {
  using Pair = double __attribute__((vector_size(16), aligned(8), may_alias));
  size_t row = 0;
  for (; row + 1 < rows; row += 2) {
    const Pair lower = *reinterpret_cast<const Pair*>(in + row * pitch);
    const Pair upper = *reinterpret_cast<const Pair*>(in + (row + 1) * pitch);
    *reinterpret_cast<Pair*>(first + row) = Pair{lower[0], upper[0]};
    *reinterpret_cast<Pair*>(second + row) = Pair{lower[1], upper[1]};
  }
  if (row < rows) {
    first[row] = in[row * pitch];
    second[row] = in[row * pitch + 1];
  }
}

}  // namespace

void Volume::begin(Band& band) {
  const size_t columns = roundUp(tile_.cornerColumns(), kMaxLanes);
  verdicts_.assign(columns, {});
  for (std::vector<RowMask>& known : knownCorners_) known.assign(columns / machine_.lanes(), 0);
  blocks_.reshape(2, kMaxRows * machine_.lanes());
  // Cell stages run on whole vectors, so they read the far corners of cells that do not exist.
  corners_.reshape(machine_.kernel(Stage::Corners).results + machine_.kernel(Stage::Estimates).results,
                   columns * band.cornerRows(), tile_.cornerStepZ() + tile_.cornerStepX());
  frame_ = machine_.frame();
  frame_.cornerPitch = corners_.pitch();
  frame_.cornerRowPitch = static_cast<int64_t>(columns);
  frame_.cornerStepX = tile_.cornerStepX();
  frame_.cornerStepZ = tile_.cornerStepZ();
}

void Volume::openAllCells(const Band& band) {
  for (const Tile::CellColumn& cell : tile_.cellColumns()) verdicts_[cell.corner].open = band.cells();
}

void Volume::settleCells(Stage stage, const Band& band) {
  if (!machine_.has(stage)) return;
  const size_t lanes = machine_.lanes();
  std::array<std::array<RowMask, kMaxLanes>, kCellSlotCount> results{};
  band.bindCells(frame_);
  frame_.results = results.data();
  frame_.resultPitch = kMaxLanes;
  for (size_t first = 0; first < tile_.cornerColumns(); first += lanes) {
    const std::span verdicts(&verdicts_[first], lanes);
    RowMask rows = 0;
    for (const Verdict& verdict : verdicts) rows |= verdict.open;
    if (rows == 0) continue;
    tile_.bindCells(frame_, first);
    frame_.corners = stage != Stage::CoarseCells ? corners_.at(first) : nullptr;
    machine_.kernel(stage).run(&frame_, rows);
    for (size_t lane = 0; lane < lanes; ++lane) {
      verdicts[lane].solid |= verdicts[lane].open & results[kSurelySolid][lane];
      verdicts[lane].open &= results[kPossiblySolid][lane] & ~results[kSurelySolid][lane];
      verdicts[lane].onlyBase = results[kOnlyBase][lane];
    }
  }
}

void Volume::evaluateCornersOfOpenCells(Stage stage, Band& band) {
  if (!machine_.has(stage)) return;
  const bool isExact = stage == Stage::Corners;
  const size_t lanes = machine_.lanes();
  const int32_t stepX = tile_.cornerStepX();
  const int32_t stepZ = tile_.cornerStepZ();
  wantedCorners_.assign(verdicts_.size(), 0);
  for (const Tile::CellColumn& cell : tile_.cellColumns()) {
    const RowMask open = verdicts_[cell.corner].open;
    for (int32_t step : {0, stepX, stepZ, stepX + stepZ}) wantedCorners_[cell.corner + step] |= open | (open << 1);
  }

  band.bindCorners(frame_, stage);
  frame_.resultPitch = frame_.cornerPitch;
  frame_.resultRowPitch = frame_.cornerRowPitch;
  for (size_t first = 0; first < tile_.cornerColumns(); first += lanes) {
    RowMask& known = knownCorners_[isExact ? 0 : 1][first / lanes];
    RowMask rows = 0;
    for (RowMask wanted : std::span(&wantedCorners_[first], lanes)) rows |= wanted & ~known;
    if (rows == 0) continue;
    known |= rows;
    tile_.bindCorners(frame_, first);
    frame_.results = corners_[isExact ? 0 : machine_.kernel(Stage::Corners).results] + first;
    machine_.kernel(stage).run(&frame_, rows);
  }
}

void Volume::estimateOpenCells(Band& band) {
  evaluateCornersOfOpenCells(Stage::Estimates, band);
  settleCells(Stage::MediumCells, band);
}

void Volume::refineOpenCells(Band& band) {
  evaluateCornersOfOpenCells(Stage::Corners, band);
  settleCells(Stage::FineCells, band);
}

Volume::Lanes Volume::spreadToBlocks(const Tile::Strip& strip, const Slab& slab) const {
  Lanes blocks;
  for (size_t lane = 0; lane < machine_.lanes(); ++lane) {
    const int32_t cell = tile_.cellOf(strip.first + lane);
    const Verdict& cells = verdicts_[cell];
    const bool repeats = lane > 0 && cell == tile_.cellOf(strip.first + lane - 1);
    blocks[lane] =
        repeats ? blocks[lane - 1]
                : Verdict{slab.rowsOf(cells.solid), slab.rowsOf(cells.open), slab.rowsOf(cells.open & cells.onlyBase)};
  }
  return blocks;
}

/// Evaluates the open rows of each vector of a strip, and then calls `take(first column, count, rows of the base)`.
template <class Take>
void Volume::evaluateBlocks(Band& band, Slab& slab, const Tile::Strip& strip, const Lanes& blocks, Take take) {
  RowMask open = 0;
  RowMask whole = 0;
  for (const Verdict& lane : std::span(blocks).first(machine_.lanes())) {
    open |= lane.open;
    whole |= lane.open & ~lane.onlyBase;
  }
  const RowMask base = open & ~whole;
  frame_.corners = corners_.at(0);
  frame_.resultRowPitch = static_cast<int64_t>(machine_.lanes());
  for (size_t first = strip.first; first < strip.end; first += machine_.lanes()) {
    const auto run = [&](Stage stage, RowMask rows, size_t slot) {
      const Kernel& kernel = machine_.kernel(stage);
      tile_.bindBlocks(frame_, first);
      band.bindBlocks(frame_, stage, slab);
      frame_.results = blocks_[slot];
      if (first == strip.first && kernel.mixFaces != nullptr) kernel.mixFaces(&frame_, rows);
      kernel.run(&frame_, rows);
    };
    if (whole != 0) run(Stage::Blocks, whole, 0);
    if (base != 0) run(Stage::BaseBlocks, base, machine_.layout().goal == Goal::Solid ? 1 : 0);
    take(first, std::min(machine_.lanes(), strip.end - first), base);
  }
}

/// Evaluates the blocks of open cells, and calls `sink(column in box, slab, its solid rows)`.
template <class Sink>
void Volume::findSolidBlocks(Band& band, Sink sink) {
  const auto maskIn = [&](size_t slot, size_t lane) { return std::bit_cast<RowMask>(blocks_[slot][lane]); };
  for (const Tile::Strip& strip : tile_.strips()) {
    RowMask notAir = 0;
    for (size_t lane = 0; lane < machine_.lanes(); ++lane) {
      const Verdict& verdict = verdicts_[tile_.cellOf(strip.first + lane)];
      notAir |= verdict.solid | verdict.open;
    }
    for (Slab& slab : band.slabs()) {
      if ((notAir & slab.cells) == 0) continue;
      const Lanes blocks = spreadToBlocks(strip, slab);
      evaluateBlocks(band, slab, strip, blocks, [&](size_t first, size_t count, RowMask base) {
        for (size_t lane = 0; lane < count; ++lane) {
          const RowMask found = (maskIn(0, lane) & ~base) | (maskIn(1, lane) & base);
          sink(tile_.columnInBox(first + lane), slab, blocks[lane].solid | (blocks[lane].open & found));
        }
      });
    }
  }
}

void Volume::values(Band& band, const Box& box, std::span<double> out) {
  begin(band);
  openAllCells(band);
  refineOpenCells(band);
  for (const Tile::Strip& strip : tile_.strips()) {
    for (Slab& slab : band.slabs()) {
      evaluateBlocks(band, slab, strip, spreadToBlocks(strip, slab), [&](size_t first, size_t count, RowMask /*base*/) {
        const auto destination = [&](size_t lane) {
          return lane < count ? &out[tile_.columnInBox(first + lane) * box.y.size + slab.firstInBox] : spare_.data();
        };
        for (size_t lane = 0; lane < count; lane += 2) {
          splitColumns(blocks_[0] + lane, machine_.lanes(), slab.count, destination(lane), destination(lane + 1));
        }
      });
    }
  }
}

void Volume::solid(Band& band, const Box& box, std::span<uint64_t> out) {
  begin(band);
  openAllCells(band);
  settleCells(Stage::CoarseCells, band);
  estimateOpenCells(band);
  refineOpenCells(band);
  findSolidBlocks(band, [out, words = box.wordsPerColumn()](size_t column, const Slab& slab, RowMask solid) {
    const auto first = static_cast<size_t>(slab.firstInBox);
    out[column * words + first / kMaxRows] |= solid << (first % kMaxRows);
  });
}

void Volume::heights(Band& band, const Box& box, std::span<int32_t> out) {
  const auto isFinished = [&](const Tile::CellColumn& cell) {
    for (int32_t column = cell.first; column < cell.first + cell.count; ++column) {
      if (out[tile_.columnInBox(column)] == kNoHeight) return false;
    }
    return true;
  };
  const auto dropHiddenCells = [&] {
    for (Verdict& verdict : verdicts_) {
      verdict.open &= downToHighest(verdict.solid, 1);
      verdict.solid = std::bit_floor(verdict.solid);
    }
  };

  begin(band);
  for (const Tile::CellColumn& cell : tile_.cellColumns()) {
    if (!isFinished(cell)) verdicts_[cell.corner].open = band.cells();
  }
  settleCells(Stage::CoarseCells, band);
  dropHiddenCells();
  unexplored_ = verdicts_;
  for (size_t cell = 0; cell < verdicts_.size(); ++cell) {
    verdicts_[cell].open &= downToHighest(verdicts_[cell].open, kEstimatedCells);
    unexplored_[cell].open &= ~verdicts_[cell].open;
  }
  estimateOpenCells(band);
  for (size_t cell = 0; cell < verdicts_.size(); ++cell) verdicts_[cell].open |= unexplored_[cell].open;
  dropHiddenCells();
  unexplored_ = verdicts_;

  for (int descent = kFirstDescent;; descent = kLaterDescent) {
    bool anyLeft = false;
    for (const Tile::CellColumn& cell : tile_.cellColumns()) {
      Verdict& rest = unexplored_[cell.corner];
      if (isFinished(cell)) rest = {};
      const RowMask next = downToHighest(rest.solid | rest.open, descent);
      anyLeft |= (rest.solid | rest.open) != 0;
      verdicts_[cell.corner] = {rest.solid & next, rest.open & next};
      rest = {rest.solid & ~next, rest.open & ~next};
    }
    if (!anyLeft) return;
    refineOpenCells(band);
    dropHiddenCells();
    findSolidBlocks(band, [&](size_t column, const Slab& slab, RowMask solid) {
      if (solid == 0) return;
      out[column] = std::max(out[column], box.y[slab.firstInBox + kMaxRows - 1 - std::countl_zero(solid)]);
    });
  }
}

}  // namespace tuff
