#include "runtime/volume.h"

#include <algorithm>
#include <array>
#include <bit>

#include "runtime/column_bits.h"

namespace tuff {
namespace {

// A height map descends this many undecided cells, then one, and then twice as many each time. Each descent sets every
// noise up again, and each cell below the surface is wasted.
constexpr int kFirstDescent = 2;
/// Tests pay only in the air above the surface, so a height map makes them for this many cells at a time.
constexpr int kJudgedCells = 8;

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

/// Copies each lane of some rows to its column.
template <size_t Lanes>
void scatterRows(const double* in, RowMask rows, const int32_t* columns, double* out, int64_t rowPitch) {
  for (; rows != 0; rows &= rows - 1) {
    const int row = std::countr_zero(rows);
    for (size_t lane = 0; lane < Lanes; ++lane) out[row * rowPitch + columns[lane]] = in[row * Lanes + lane];
  }
}

}  // namespace

void Volume::begin(Band& band) {
  const size_t columns = roundUp(tile_.cornerColumns(), kMaxLanes);
  verdicts_.assign(columns, {});
  for (Stage stage : {Stage::Corners, Stage::Estimates}) knownCorners_[stage].assign(columns, 0);
  blocks_.reshape(std::max<size_t>(2, machine_.kernel(Stage::Blocks).results), kMaxRows * machine_.lanes());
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

/// With `isGrouped`, the test judges each group of cells as if it were one.
void Volume::settleCells(Stage stage, const Band& band, bool isGrouped) {
  if (!machine_.has(stage)) return;
  const size_t lanes = machine_.lanes();
  std::array<std::array<RowMask, kMaxLanes>, kCellSlotCount> results{};
  band.bindCells(frame_, isGrouped);
  frame_.results = results.data();
  frame_.resultPitch = kMaxLanes;
  for (size_t first = 0; first < tile_.cornerColumns(); first += lanes) {
    const std::span verdicts(&verdicts_[first], lanes);
    RowMask rows = 0;
    for (const Verdict& verdict : verdicts) rows |= verdict.open;
    if (rows == 0) continue;
    tile_.bindCells(frame_, first);
    frame_.corners = stage != Stage::CoarseCells ? corners_.at(first) : nullptr;
    machine_.kernel(stage).run(&frame_, isGrouped ? band.groups() : rows);
    const RowMask spread = firstRows(isGrouped ? Band::kGroupCells : 1);
    for (size_t lane = 0; lane < lanes; ++lane) {
      const RowMask solid = results[kSurelySolid][lane] * spread;
      verdicts[lane].solid |= verdicts[lane].open & solid;
      verdicts[lane].open &= results[kPossiblySolid][lane] * spread & ~solid;
      verdicts[lane].onlyBase = results[kOnlyBase][lane];
    }
  }
}

void Volume::evaluateCornersOfOpenCells(Stage stage, Band& band) {
  if (!machine_.has(stage)) return;
  const int32_t stepX = tile_.cornerStepX();
  const int32_t stepZ = tile_.cornerStepZ();
  wantedCorners_.assign(verdicts_.size(), 0);
  for (const Tile::CellColumn& cell : tile_.cellColumns()) {
    const RowMask open = verdicts_[cell.corner].open;
    if (open == 0) continue;
    for (int32_t step : {0, stepX, stepZ, stepX + stepZ}) wantedCorners_[cell.corner + step] |= open | (open << 1);
  }

  packed_.clear();
  for (int32_t column : tile_.cornersByNearness()) {
    wantedCorners_[column] &= ~knownCorners_[stage][column];
    if (wantedCorners_[column] != 0) packed_.push_back(column);
  }
  // Spare lanes repeat the last column, so that they take no branch of their own.
  while (packed_.size() % machine_.lanes() != 0) packed_.push_back(packed_.back());
  band.bindCorners(frame_, stage);
  for (size_t first = 0; first < packed_.size(); first += machine_.lanes()) {
    evaluateCorners(stage, std::span(packed_).subspan(first, machine_.lanes()));
  }
}

/// Moving a vector's inputs and results costs far less than a lane of noise that is idle or far from the others.
void Volume::evaluateCorners(Stage stage, std::span<const int32_t> columns) {
  const Kernel& kernel = machine_.kernel(stage);
  const size_t lanes = machine_.lanes();
  RowMask rows = 0;
  for (int32_t column : columns) rows |= wantedCorners_[column];
  for (int32_t column : columns) knownCorners_[stage][column] |= rows;

  tile_.gatherCorners(columns, kernel.columnSlots, packedInputs_);
  packedResults_.reshape(kernel.results, kMaxRows * lanes);
  frame_.columns = packedInputs_.at(0);
  frame_.columnPitch = packedInputs_.pitch();
  frame_.results = packedResults_[0];
  frame_.resultPitch = packedResults_.pitch();
  frame_.resultRowPitch = static_cast<int64_t>(lanes);
  kernel.run(&frame_, rows);

  const size_t firstSlot = stage == Stage::Corners ? 0 : machine_.kernel(Stage::Corners).results;
  const auto scatter = lanes == 2 ? scatterRows<2> : lanes == 4 ? scatterRows<4> : scatterRows<kMaxLanes>;
  for (size_t slot = 0; slot < kernel.results; ++slot) {
    scatter(packedResults_[slot], rows, columns.data(), corners_[firstSlot + slot], frame_.cornerRowPitch);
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

/// What holds for any of the strip's lanes.
Volume::Verdict Volume::cellsOf(const Tile::Strip& strip) const {
  Verdict any;
  for (size_t lane = 0; lane < machine_.lanes(); ++lane) {
    const Verdict& verdict = verdicts_[tile_.cellOf(strip.first + lane)];
    any.solid |= verdict.solid;
    any.open |= verdict.open;
  }
  return any;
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
  frame_.resultPitch = blocks_.pitch();
  frame_.resultRowPitch = static_cast<int64_t>(machine_.lanes());
  for (size_t first = strip.first; first < strip.end; first += machine_.lanes()) {
    const auto run = [&](Stage stage, RowMask rows, size_t slot) {
      const Kernel& kernel = machine_.kernel(stage);
      tile_.bindBlocks(frame_, first);
      band.bindBlocks(frame_, stage, slab);
      frame_.results = blocks_[slot];
      if (kernel.mixFaces != nullptr && (first == strip.first || !machine_.layout().sharesFaces))
        kernel.mixFaces(&frame_, rows);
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
    const Verdict cells = cellsOf(strip);
    const RowMask notAir = cells.solid | cells.open;
    if (notAir == 0) continue;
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

void Volume::storeOpenCells(Band& band, const Box& box, std::span<double> out) {
  refineOpenCells(band);
  const size_t results = machine_.kernel(Stage::Blocks).results;
  for (const Tile::Strip& strip : tile_.strips()) {
    const RowMask open = cellsOf(strip).open;
    for (Slab& slab : band.slabs()) {
      if ((open & slab.cells) == 0) continue;
      const RowMask rows = slab.rowsOf(open);
      evaluateBlocks(band, slab, strip, spreadToBlocks(strip, slab), [&](size_t first, size_t count, RowMask /*base*/) {
        forEachRun(rows, [&](int lowest, int height) {
          for (size_t number = 0; number < results; ++number) {
            double* const start = &out[number * box.volume() + slab.firstInBox + lowest];
            const auto destination = [&](size_t lane) {
              return lane < count ? start + tile_.columnInBox(first + lane) * box.y.size : spare_.data();
            };
            for (size_t lane = 0; lane < count; lane += 2) {
              splitColumns(blocks_[number] + lowest * machine_.lanes() + lane, machine_.lanes(), height,
                           destination(lane), destination(lane + 1));
            }
          }
        });
      });
    }
  }
}

void Volume::values(Band& band, const Box& box, std::span<double> out) {
  begin(band);
  openAllCells(band);
  storeOpenCells(band, box, out);
}

void Volume::wantedValues(Band& band, const Box& box, std::span<const uint64_t> wanted, std::span<double> out) {
  begin(band);
  for (const Tile::CellColumn& cell : tile_.cellColumns()) {
    for (const Slab& slab : band.slabs()) {
      const auto first = static_cast<size_t>(slab.firstInBox);
      RowMask rows = 0;
      for (int32_t column = cell.first; column < cell.first + cell.count; ++column)
        rows |= wanted[tile_.columnInBox(column) * box.wordsPerColumn() + first / kMaxRows];
      for (rows = rows >> first % kMaxRows & firstRows(slab.count); rows != 0;) {
        const int row = slab.cellOfRow[std::countr_zero(rows)];
        verdicts_[cell.corner].open |= RowMask{1} << row;
        rows &= ~slab.rowsOfCell[row];
      }
    }
  }
  storeOpenCells(band, box, out);
}

void Volume::someValues(Band& band, const Box& box, std::span<const Position> blocks, std::span<double> out) {
  begin(band);
  const CellShape cell = machine_.layout().cell;
  const auto indexOf = [](int32_t block, const Extent& all, int32_t size) {
    return floorDivide(block, size) - floorDivide(all.origin, size);
  };
  for (const auto& [x, y, z] : blocks) {
    const int32_t corner = indexOf(z, box.z, cell.width) * tile_.cornersAcross() + indexOf(x, box.x, cell.width);
    verdicts_[corner].open |= RowMask{1} << indexOf(y, box.y, cell.height);
  }
  storeOpenCells(band, box, out);
}

void Volume::solid(Band& band, const Box& box, std::span<uint64_t> out) {
  begin(band);
  openAllCells(band);
  settleCells(Stage::CoarseCells, band, /*isGrouped=*/true);
  settleCells(Stage::CoarseCells, band);
  estimateOpenCells(band);
  refineOpenCells(band);
  findSolidBlocks(band, [out, words = box.wordsPerColumn()](size_t column, const Slab& slab, RowMask solid) {
    const auto first = static_cast<size_t>(slab.firstInBox);
    out[column * words + first / kMaxRows] |= solid << (first % kMaxRows);
  });
}

/// Runs the tests that need no corners on the highest cells that have not had them, in the columns that are about to
/// descend into those. Returns whether there were any.
bool Volume::judgeNextCells(Band& band, int descent) {
  bool any = false;
  for (Search& search : searches_) {
    const RowMask unjudged = search.open & ~search.judged;
    const bool isDue = (unjudged & downToHighest(search.open, descent)) != 0;
    const RowMask next = isDue ? unjudged & downToHighest(unjudged, kJudgedCells) : 0;
    verdicts_[search.cell.corner] = {.open = next};
    search.judged |= next;
    search.open &= ~next;
    any |= isDue;
  }
  if (!any) return false;
  settleCells(Stage::CoarseCells, band);
  estimateOpenCells(band);
  for (Search& search : searches_) {
    const Verdict& verdict = verdicts_[search.cell.corner];
    search.solid = std::bit_floor(search.solid | verdict.solid);
    search.open = (search.open | verdict.open) & downToHighest(search.solid, 1);
  }
  return true;
}

void Volume::descend(Band& band, int descent, const Box& box, std::span<int32_t> out) {
  for (Search& search : searches_) {
    const RowMask next = downToHighest(search.solid | search.open, descent);
    verdicts_[search.cell.corner] = {search.solid & next, search.open & next};
    search.solid &= ~next;
    search.open &= ~next;
  }
  refineOpenCells(band);
  for (const Search& search : searches_) {
    Verdict& verdict = verdicts_[search.cell.corner];
    verdict.open &= downToHighest(verdict.solid, 1);
  }
  findSolidBlocks(band, [out, ys = box.y](size_t column, const Slab& slab, RowMask solid) {
    const int32_t height = solid != 0 ? ys[slab.firstInBox + kMaxRows - 1 - std::countl_zero(solid)] : kNoHeight;
    out[column] = std::max(out[column], height);
  });
}

void Volume::heights(Band& band, const Box& box, std::span<int32_t> out) {
  const auto isFinished = [&](const Tile::CellColumn& cell) {
    for (int32_t column = cell.first; column < cell.first + cell.count; ++column) {
      if (out[tile_.columnInBox(column)] == kNoHeight) return false;
    }
    return true;
  };
  begin(band);
  for (const Tile::CellColumn& cell : tile_.cellColumns()) {
    if (!isFinished(cell)) verdicts_[cell.corner].open = band.cells();
  }
  settleCells(Stage::CoarseCells, band, /*isGrouped=*/true);
  searches_.clear();
  for (const Tile::CellColumn& cell : tile_.cellColumns()) {
    const Verdict& verdict = verdicts_[cell.corner];
    searches_.push_back({cell, std::bit_floor(verdict.solid), verdict.open & downToHighest(verdict.solid, 1)});
  }

  for (int descent = kFirstDescent, later = 1; !searches_.empty();
       descent = later, later = std::min(2 * later, kMaxRows)) {
    while (judgeNextCells(band, descent)) continue;
    descend(band, descent, box, out);
    std::erase_if(searches_, [&](const Search& search) {
      verdicts_[search.cell.corner] = {};
      return (search.solid | search.open) == 0 || isFinished(search.cell);
    });
  }
}

}  // namespace tuff
