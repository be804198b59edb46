#include "runtime/volume.h"

#include <algorithm>
#include <array>
#include <bit>

namespace tuff {
namespace {

// A height map descends this many undecided cells at a time. Each descent sets every noise up again, and each cell
// below the surface is wasted.
constexpr int kFirstDescent = 7;
constexpr int kLaterDescent = 3;

/// The rows from the `count`th highest one of `rows` upwards.
RowMask downToHighest(RowMask rows, int count) {
  for (int i = 1; i < count && rows != 0; ++i) rows ^= std::bit_floor(rows);
  return rows == 0 ? ~RowMask{0} : ~(std::bit_floor(rows) - 1);
}

}  // namespace

void Volume::begin(Band& band) {
  const size_t columns = roundUp(tile_.cornerColumns(), kMaxLanes);
  verdicts_.assign(columns, {});
  knownCorners_.assign(columns / machine_.lanes(), 0);
  // Cell stages run on whole vectors, so they read the far corners of cells that do not exist.
  corners_.reshape(machine_.kernel(Stage::Corners).results, columns * band.cornerRows(),
                   tile_.cornerStepZ() + tile_.cornerStepX());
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
  std::array<std::array<RowMask, kMaxLanes>, 2> results{};
  band.bindCells(frame_);
  frame_.results = results.data();
  frame_.resultPitch = kMaxLanes;
  for (size_t first = 0; first < tile_.cornerColumns(); first += lanes) {
    const std::span verdicts(&verdicts_[first], lanes);
    RowMask rows = 0;
    for (const Verdict& verdict : verdicts) rows |= verdict.open;
    if (rows == 0) continue;
    tile_.bindCells(frame_, first);
    frame_.corners = stage == Stage::FineCells ? corners_.at(first) : nullptr;
    machine_.kernel(stage).run(&frame_, rows);
    for (size_t lane = 0; lane < lanes; ++lane) {
      verdicts[lane].solid |= verdicts[lane].open & results[kSurelySolid][lane];
      verdicts[lane].open &= results[kPossiblySolid][lane] & ~results[kSurelySolid][lane];
    }
  }
}

void Volume::evaluateCornersOfOpenCells(Band& band) {
  if (!machine_.has(Stage::Corners)) return;
  const size_t lanes = machine_.lanes();
  const int32_t stepX = tile_.cornerStepX();
  const int32_t stepZ = tile_.cornerStepZ();
  wantedCorners_.assign(verdicts_.size(), 0);
  for (const Tile::CellColumn& cell : tile_.cellColumns()) {
    const RowMask open = verdicts_[cell.corner].open;
    for (int32_t step : {0, stepX, stepZ, stepX + stepZ}) wantedCorners_[cell.corner + step] |= open | (open << 1);
  }

  band.bindCorners(frame_);
  frame_.resultPitch = frame_.cornerPitch;
  frame_.resultRowPitch = frame_.cornerRowPitch;
  for (size_t first = 0; first < tile_.cornerColumns(); first += lanes) {
    RowMask& known = knownCorners_[first / lanes];
    RowMask rows = 0;
    for (RowMask wanted : std::span(&wantedCorners_[first], lanes)) rows |= wanted & ~known;
    if (rows == 0) continue;
    known |= rows;
    tile_.bindCorners(frame_, first);
    frame_.results = corners_[0] + first;
    machine_.kernel(Stage::Corners).run(&frame_, rows);
  }
}

void Volume::refineOpenCells(Band& band) {
  evaluateCornersOfOpenCells(band);
  settleCells(Stage::FineCells, band);
}

/// Evaluates the blocks of open cells, and calls `sink(column in box, slab, its solid rows)`.
template <class Sink>
void Volume::findSolidBlocks(Band& band, Sink sink) {
  const size_t lanes = machine_.lanes();
  const std::vector<Slab>& slabs = band.slabs();
  std::array<RowMask, kMaxLanes> results{};
  std::array<int32_t, kMaxLanes> cellInLane{};
  cellInLane.fill(-1);
  blockVerdicts_.resize(slabs.size() * lanes);
  frame_.corners = corners_.at(0);
  frame_.results = results.data();

  for (size_t first = 0; first < tile_.blockColumns(); first += lanes) {
    RowMask notAir = 0;
    for (size_t lane = 0; lane < lanes; ++lane) {
      const int32_t cell = tile_.cellOf(first + lane);
      const Verdict verdict = verdicts_[cell];
      notAir |= verdict.solid | verdict.open;
      if (cell == cellInLane[lane]) continue;
      cellInLane[lane] = cell;
      for (size_t slab = 0; slab < slabs.size(); ++slab) {
        Verdict* spread = &blockVerdicts_[slab * lanes + lane];
        *spread = lane > 0 && cell == cellInLane[lane - 1]
                      ? spread[-1]
                      : Verdict{slabs[slab].rowsOf(verdict.solid), slabs[slab].rowsOf(verdict.open)};
      }
    }

    tile_.bindBlocks(frame_, first);
    const size_t usedLanes = std::min(lanes, tile_.blockColumns() - first);
    for (size_t slab = 0; slab < slabs.size(); ++slab) {
      if ((notAir & slabs[slab].cells) == 0) continue;
      const std::span verdicts(&blockVerdicts_[slab * lanes], usedLanes);
      RowMask open = 0;
      for (const Verdict& verdict : verdicts) open |= verdict.open;
      if (open != 0) {
        band.bindBlocks(frame_, slab);
        machine_.kernel(Stage::Blocks).run(&frame_, open);
      }
      for (size_t lane = 0; lane < usedLanes; ++lane) {
        sink(tile_.columnInBox(first + lane), slabs[slab],
             verdicts[lane].solid | (verdicts[lane].open & results[lane]));
      }
    }
  }
}

void Volume::values(Band& band, const Box& box, std::span<double> out) {
  begin(band);
  openAllCells(band);
  evaluateCornersOfOpenCells(band);

  const size_t lanes = machine_.lanes();
  alignas(64) std::array<double, size_t{kMaxRows} * kMaxLanes> results;
  frame_.corners = corners_.at(0);
  frame_.results = results.data();
  frame_.resultRowPitch = static_cast<int64_t>(lanes);
  for (size_t first = 0; first < tile_.blockColumns(); first += lanes) {
    tile_.bindBlocks(frame_, first);
    for (size_t index = 0; index < band.slabs().size(); ++index) {
      const Slab& slab = band.slabs()[index];
      band.bindBlocks(frame_, index);
      machine_.kernel(Stage::Blocks).run(&frame_, firstRows(slab.count));
      for (size_t lane = 0; lane < std::min(lanes, tile_.blockColumns() - first); ++lane) {
        double* column = &out[tile_.columnInBox(first + lane) * box.y.size + slab.firstInBox];
        for (int32_t row = 0; row < slab.count; ++row) column[row] = results[row * lanes + lane];
      }
    }
  }
}

void Volume::solid(Band& band, const Box& box, std::span<uint64_t> out) {
  begin(band);
  openAllCells(band);
  settleCells(Stage::CoarseCells, band);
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
