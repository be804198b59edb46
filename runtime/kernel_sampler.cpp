#include "runtime/kernel_sampler.h"

#include <algorithm>

#include "runtime/check.h"

namespace tuff {
namespace {

/// Cells along a tile's edge. Neighbouring tiles repeat the corners between them, and a larger tile leaves the cache.
constexpr int32_t kTileCells = 16;
constexpr int32_t kMaxTileColumns = 256;

}  // namespace

void KernelSampler::coverRows(const Extent& rows) {
  if (heights_ == rows) return;
  heights_.reset();
  bands_.clear();
  for (int32_t first = 0; first < rows.size; first += bands_.back().blockRows())
    bands_.emplace_back(machine_, rows, first);
  std::ranges::reverse(bands_);
  heights_ = rows;
}

template <class Visit>
void KernelSampler::forEachVolume(const Box& box, Visit visit) {
  coverRows(box.y);
  const Layout& layout = machine_.layout();
  const int32_t size =
      std::min(kMaxTileColumns, kTileCells * std::max(1, layout.cell.width / std::max(box.x.step, box.z.step)));
  const auto tileFrom = [&](const Extent& all, int32_t first) {
    const int32_t leftInChunk = (kChunkWidth - 1 - cellOffset(all[first], kChunkWidth)) / all.step + 1;
    // A box is often a tile with a margin, which would make a poor tile of its own.
    const int32_t withMargin = size + size / 4;
    return all.slice(first, layout.readsChunk ? leftInChunk : all.size - first <= withMargin ? withMargin : size);
  };
  for (int32_t z = 0; z < box.z.size; z += tileFrom(box.z, z).size) {
    for (int32_t x = 0; x < box.x.size; x += tileFrom(box.x, x).size) {
      tile_.enter(box, tileFrom(box.x, x), tileFrom(box.z, z));
      for (Band& band : bands_) visit(band);
    }
  }
}

void KernelSampler::points(std::span<const Position> positions, std::span<double> out) {
  check(machine_.layout().goal == Goal::Points, "the program was compiled for points");
  const size_t results = machine_.kernel(machine_.has(Stage::Points) ? Stage::Points : Stage::Blocks).results;
  check(out.size() == results * positions.size(), "there are results for each position");
  if (!machine_.has(Stage::Points)) return pointsByChunk(positions, out);
  const size_t batch = machine_.pointsInCall();
  chunks_.reshape(kFirstFreeSlot, batch);
  for (size_t first = 0; first < positions.size(); first += batch) {
    const std::span some = positions.subspan(first, std::min(batch, positions.size() - first));
    for (size_t i = 0; machine_.layout().readsChunk && i < some.size(); ++i) {
      chunks_[kSlotChunkX][i] = roundDown(some[i].x, kChunkWidth);
      chunks_[kSlotChunkZ][i] = roundDown(some[i].z, kChunkWidth);
    }
    machine_.runPoints(some, chunks_, 0, &out[first], positions.size());
  }
}

Band& KernelSampler::bandFor(const Extent& heights) {
  constexpr size_t kMaxKept = 32;
  if (pointBands_.size() == kMaxKept && !pointBands_.contains(heights.origin)) pointBands_.clear();
  return pointBands_.try_emplace(heights.origin, machine_, heights, 0).first->second;
}

/// Markers reach to other positions, which only a box provides. Positions that are near one another share one.
void KernelSampler::pointsByChunk(std::span<const Position> positions, std::span<double> out) {
  const int32_t cellHeight = machine_.layout().cell.height;
  const int32_t bandHeight = cellHeight * std::clamp(256 / cellHeight, 1, 32);
  std::vector<std::pair<Position, size_t>> order;
  for (const auto& [x, y, z] : positions) {
    check(Box{{x}, {y}, {z}}.isValid(), "the position is within the limits");
    order.push_back({{roundDown(x, kChunkWidth), roundDown(y, bandHeight), roundDown(z, kChunkWidth)}, order.size()});
  }
  std::ranges::sort(order);

  std::vector<Position> near;
  const size_t results = machine_.kernel(Stage::Blocks).results;
  for (size_t first = 0; first < order.size(); first += near.size()) {
    near.clear();
    for (size_t i = first; i < order.size() && order[i].first == order[first].first; ++i)
      near.push_back(positions[order[i].second]);
    const Box box{extentOf(near, &Position::x), {order[first].first.y, bandHeight}, extentOf(near, &Position::z)};
    chunkValues_.resize(std::max(chunkValues_.size(), results * box.volume()));
    tile_.enter(box, box.x, box.z);
    volume_.someValues(bandFor(box.y), box, near, chunkValues_);
    for (size_t i = 0; i < near.size(); ++i) {
      const size_t block = box.columnOf(near[i].x, near[i].z) * bandHeight + (near[i].y - box.y.origin);
      for (size_t number = 0; number < results; ++number)
        out[number * positions.size() + order[first + i].second] = chunkValues_[number * box.volume() + block];
    }
  }
}

void KernelSampler::evaluate(std::span<const Position> positions, Table& inputs, Table& results) {
  check(machine_.has(Stage::Points), "the function has no markers, and was compiled for points");
  results.reshape(machine_.kernel(Stage::Points).results, positions.size());
  for (size_t first = 0; first < positions.size(); first += machine_.pointsInCall()) {
    machine_.runPoints(positions.subspan(first, std::min(machine_.pointsInCall(), positions.size() - first)), inputs,
                       first, results[0] + first, results.pitch());
  }
}

void KernelSampler::checkValues(const Box& box, std::span<const double> out) const {
  check(machine_.layout().goal == Goal::Values, "the program was compiled for values");
  check(box.isValid() && out.size() == machine_.kernel(Stage::Blocks).results * box.volume(),
        "there is a result for each block of a valid box");
}

void KernelSampler::values(const Box& box, std::span<double> out) {
  checkValues(box, out);
  if (!machine_.layout().isSheet) return forEachVolume(box, [&](Band& band) { volume_.values(band, box, out); });
  coverRows(box.z);
  sheet_.values(bands_, box, out);
}

void KernelSampler::wantedValues(const Box& box, std::span<const uint64_t> wanted, std::span<double> out) {
  if (machine_.layout().isSheet) return values(box, out);
  checkValues(box, out);
  check(wanted.size() == box.columns() * box.wordsPerColumn(), "there is a mask for each column");
  forEachVolume(box, [&](Band& band) { volume_.wantedValues(band, box, wanted, out); });
}

void KernelSampler::solid(const Box& box, std::span<uint64_t> out) {
  check(machine_.layout().goal == Goal::Solid, "the program was compiled for solid blocks");
  check(box.isValid() && out.size() == box.columns() * box.wordsPerColumn(), "there is a mask for each column");
  std::ranges::fill(out, 0);
  forEachVolume(box, [&](Band& band) { volume_.solid(band, box, out); });
}

void KernelSampler::heights(const Box& box, std::span<int32_t> out) {
  check(machine_.layout().goal == Goal::Solid, "the program was compiled for solid blocks");
  check(box.isValid() && out.size() == box.columns(), "there is a height for each column");
  std::ranges::fill(out, kNoHeight);
  forEachVolume(box, [&](Band& band) { volume_.heights(band, box, out); });
}

}  // namespace tuff
