#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <cmath>

#include "frontend/resource_id.h"
#include "tools/commands.h"

namespace tuff::tools {
namespace {

/// Columns are searched in squares of this many each way, in rings of squares around the origin.
constexpr int32_t kSearchSide = 32;

/// A squared distance, and a block. Ties go the same way on any number of threads.
using Find = std::pair<int64_t, Position>;
constexpr Find kNothing{INT64_MAX, {}};

int64_t squared(int64_t length) { return length * length; }

class Locator {
 public:
  Locator(const WorldSession& session, BiomeId biome, const LocateOptions& options)
      : finders_(*session.world, session.seed),
        biome_(biome),
        origin_{options.x, options.y.value_or(session.world->facts().seaLevel), options.z},
        radius_(options.radius),
        step_(options.step / kQuartWidth) {
    const Extent rows = cellRowsOf(session.world->facts().shape);
    rows_ = {rows.origin, (rows.size + step_ - 1) / step_, step_};
  }

  Find run() {
    const int64_t width = int64_t{kSearchSide} * step_ * kQuartWidth;
    Find best = kNothing;
    // A block has the biome of a cell that is less than two cells away.
    const auto nearestIn = [&](int32_t ring) { return std::max<int64_t>(0, (ring - 1) * width - 2 * kQuartWidth); };
    for (int32_t ring = 0; nearestIn(ring) <= radius_ && squared(nearestIn(ring)) <= best.first; ++ring) {
      std::vector<std::pair<int32_t, int32_t>> squares;
      for (int32_t z = -ring; z <= ring; ++z) {
        for (int32_t x = -ring; x <= ring; x += std::abs(z) == ring ? 1 : 2 * ring) squares.emplace_back(x, z);
      }
      std::vector<Find> finds(squares.size(), best);
      tbb::parallel_for(size_t{0}, squares.size(),
                        [&](size_t i) { search(squares[i].first, squares[i].second, finds[i]); });
      best = std::ranges::min(finds);
    }
    return best;
  }

 private:
  /// To the nearest block from `first` to `last` along each axis.
  int64_t distanceTo(Position first, Position last) const {
    const auto along = [&](int32_t Position::* axis) {
      return squared(int64_t{std::clamp(origin_.*axis, first.*axis, last.*axis)} - origin_.*axis);
    };
    return along(&Position::x) + along(&Position::y) + along(&Position::z);
  }

  void search(int32_t squareX, int32_t squareZ, Find& best) {
    const auto cellsFrom = [&](int32_t block, int32_t square) {
      return Extent{(block >> 2) + square * kSearchSide * step_, kSearchSide, step_};
    };
    const Box cells{cellsFrom(origin_.x, squareX), rows_, cellsFrom(origin_.z, squareZ)};
    BiomeFinder& finder = finders_.local();
    std::vector<BiomeId> biomes(cells.volume());
    finder.cells->box(cells, biomes);
    for (size_t i = 0; i < biomes.size(); ++i) {
      if (biomes[i] != biome_) continue;
      const auto column = static_cast<int32_t>(i / rows_.size);
      searchAround(
          {cells.x[column % kSearchSide], rows_[static_cast<int32_t>(i % rows_.size)], cells.z[column / kSearchSide]},
          finder, best);
    }
  }

  /// Among the blocks that have the cell's biome because the jitter gives them to it.
  void searchAround(Position cell, BiomeFinder& finder, Find& best) const {
    const WorldShape& shape = finder.shape;
    const Position first{cell.x * kQuartWidth - 2, std::max(cell.y * kQuartWidth - 2, shape.minY),
                         cell.z * kQuartWidth - 2};
    const Position last{first.x + 7, std::min(cell.y * kQuartWidth + 5, shape.minY + shape.height - 1), first.z + 7};
    if (distanceTo(first, last) > best.first) return;

    forEachColumn({first.x, 8}, {first.z, 8}, [&](int32_t x, int32_t z) {
      if (squared(x - origin_.x) + squared(z - origin_.z) > squared(radius_)) return;
      for (Position block{x, first.y, z}; block.y <= last.y; ++block.y) {
        const Find find{distanceTo(block, block), block};
        if (find >= best) continue;
        Position chosen = finder.jitter.cellOf(block);
        chosen.y = nearestCellRow(shape, chosen.y);
        if (chosen == cell) best = find;
      }
    });
  }

  ThreadBiomeFinders finders_;
  BiomeId biome_;
  Position origin_;
  int32_t radius_;
  /// In cells.
  int32_t step_;
  Extent rows_;
};

}  // namespace

void locateCommand(const CommonOptions& common, const LocateOptions& options) {
  constexpr int32_t kMaxStep = 1024;
  if (options.step % kQuartWidth != 0 || options.step > kMaxStep)
    throw UsageError(fmt::format("--step must be a multiple of 4, up to {}", kMaxStep));
  if (int64_t{std::max(std::abs(options.x), std::abs(options.z))} + options.radius + 3 * kSearchSide * options.step >
      kFurthestBlock)
    throw UsageError(fmt::format("the search would reach beyond coordinate {}", kFurthestBlock));
  const std::string id = frontend::readId(options.biome, {});
  const WorldSession session(common, Reach::Biomes);
  const std::span<const std::string> names = session.world->biomeNames();
  const auto known = std::ranges::find(names, id);
  if (known == names.end()) {
    throw frontend::InputError({}, fmt::format("the world has no biome '{}'", id),
                               frontend::suggest(id, names, "another dimension may: see --dimension"));
  }
  const Find find = Locator(session, static_cast<BiomeId>(known - names.begin()), options).run();
  if (find == kNothing)
    throw frontend::InputError({}, fmt::format("found no {} within {} blocks", id, options.radius),
                               "raise --radius, and --step with it");
  const auto [x, y, z] = find.second;
  fmt::print("{} {} {}\n", x, y, z);
  fmt::print(stderr, "{} is {:.0f} blocks away\n", id, std::sqrt(static_cast<double>(find.first)));
}

}  // namespace tuff::tools
