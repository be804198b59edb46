#include "explain/game_model.h"

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>

#include "explain/places.h"
#include "explain/profile.h"
#include "ir/walk.h"

namespace tuff::explain {
namespace {

using frontend::FunctionType;
using frontend::SourceId;
using frontend::SourceNode;
using enum frontend::FunctionType;

constexpr int kMaxDepth = 2000;
constexpr int64_t kMaxAsksInChunk = 300'000'000;
constexpr size_t kUsualSampleBytes = size_t{256} << 20;
constexpr size_t kMaxSampleBytes = size_t{1} << 30;

/// `old_blended_noise` always takes its selector, and then one stack or both.
constexpr int64_t kSelectorLayers = 8;
constexpr int64_t kBlendedLayers = 16;
/// `end_islands` looks at the 25 by 25 places around it.
constexpr int64_t kIslandSamples = 625;

bool holdsSamples(FunctionType type) { return type == FlatCache || type == Interpolated; }

}  // namespace

bool isMarker(const SourceNode& node) {
  return node.type >= Interpolated && node.type <= CacheAllInCell && node.numbers.empty();
}

std::vector<bool> reachedFrom(const frontend::CanonicalGraph& graph, std::span<const SourceId> roots,
                              const std::function<bool(FunctionType)>& stops) {
  std::vector<bool> isReached(graph.nodes.size());
  for (SourceId root : roots) isReached[root] = true;
  for (size_t id = graph.nodes.size(); id-- > 0;) {
    if (!isReached[id] || stops(graph.nodes[id].type)) continue;
    for (SourceId operand : graph.nodes[id].operands) isReached[operand] = true;
  }
  return isReached;
}

/// The filling of one chunk.
class GameModel::Walk {
 public:
  Walk(const GameModel& model, const ChunkSamples& samples)
      : tallies(model.steps_.size()),
        steps_(model.steps_),
        root_(model.root_),
        cell_(model.cell_),
        chunk_(samples),
        last_(steps_.size()) {}

  void run() {
    const std::vector<SourceId> order =
        ir::postorder({&root_, 1}, [&](SourceId id) { return std::span(steps_[id].operands); });
    const auto fill = [&](SourceId marker, int32_t x, const Extent& ys, int32_t z) {
      const int64_t before = samples;
      for (int32_t row = 0; row < ys.size; ++row) ask(steps_[marker].operands[0], {x, ys[row], z});
      tallies[marker].fillSamples += static_cast<double>(samples - before);
    };
    const auto markers = [&](FunctionType type) {
      return order | std::views::filter([this, type](SourceId id) { return steps_[id].type == type; });
    };
    grid_ = kColumns;
    const Box& columns = chunk_[kColumns].box;
    for (SourceId id : markers(FlatCache))
      forEachColumn({0, columns.z.size}, {0, columns.x.size},
                    [&](int32_t z, int32_t x) { fill(id, columns.x[x], columns.y, columns.z[z]); });
    grid_ = kCorners;
    const Box& corners = chunk_[kCorners].box;
    forEachColumn({0, corners.z.size}, {0, corners.x.size}, [&](int32_t z, int32_t x) {
      for (SourceId id : markers(Interpolated)) fill(id, corners.x[x], corners.y, corners.z[z]);
    });
    // Each column of cells from the top down, and each of its layers by x and then z.
    grid_ = kBlocks;
    const Extent& rows = chunk_[kBlocks].box.y;
    forEachColumn({0, corners.x.size - 1}, {0, corners.z.size - 1}, [&](int32_t cellZ, int32_t cellX) {
      for (int32_t row = rows.size; row-- > 0;)
        forEachColumn({corners.z[cellZ], cell_.width}, {corners.x[cellX], cell_.width},
                      [&](int32_t z, int32_t x) { ask(root_, {x, rows[row], z}); });
    });
  }

  int64_t samples = 0;
  std::vector<Tally> tallies;

 private:
  void ask(SourceId id, Position at) {
    const Step& step = steps_[id];
    if (!step.counts) return;
    if (++asks_ > kMaxAsksInChunk)
      throw Unmodelled(fmt::format("the game would take over {} steps for a chunk", kMaxAsksInChunk));
    const std::optional<Position> last = std::exchange(last_[id], at);
    const bool isSameColumn = last && last->x == at.x && last->z == at.z;
    const bool isSame = isSameColumn && last->y == at.y;
    const bool hits = step.type == FlatCache || (step.type == Interpolated && grid_ == kBlocks) ||
                      (step.type == Cache2d && isSameColumn) ||
                      ((step.type == CacheOnce || step.type == CacheAllInCell) && isSame);
    const int64_t before = samples;
    if (!hits) evaluate(step, at);
    const auto taken = static_cast<double>(samples - before);
    Tally& tally = tallies[id];
    ++tally.asks;
    tally.samples += taken;
    tally.repeated += isSame ? taken : 0;
    tally.repeatedInColumn += isSameColumn ? taken : 0;
    tally.newColumns += isSameColumn ? 0 : 1;
    tally.blockAsks += grid_ == kBlocks ? 1 : 0;
    tally.hits += hits ? 1 : 0;
  }

  void evaluate(const Step& step, Position at) {
    samples += step.samples;
    const auto askFor = [&](size_t operand) { ask(step.operands[operand], at); };
    if (step.slot == kNoSlot) {
      for (SourceId operand : step.operands) ask(operand, at);
      return;
    }
    const double value = valueAt(step.slot, at);
    if (step.type == OldBlendedNoise) {
      samples += (value >= 1 ? 0 : kBlendedLayers) + (value <= 0 ? 0 : kBlendedLayers);
      return;
    }
    if (step.type == FindTopSurface) return search(step, at, value);
    askFor(0);
    const std::vector<double>& numbers = step.numbers;
    switch (step.type) {
      case RangeChoice: return askFor(value >= numbers[0] && value < numbers[1] ? 1 : 2);
      case IntervalSelect:
        return askFor(1 + (std::ranges::find_if(numbers, [&](double end) { return value < end; }) - numbers.begin()));
      case Spline: {
        const size_t points = numbers.size() / 2;
        const auto isPassed = [&](size_t point) { return !(ir::toF32(value) < ir::toF32(numbers[2 * point])); };
        const size_t passed = *std::ranges::partition_point(std::views::iota(size_t{0}, points), isPassed);
        if (passed > 0) askFor(passed);
        if (passed < points) askFor(passed + 1);
        return;
      }
      default:
        if (!(step.type == Mul ? value == 0 : step.type == Min ? value < step.shortcut : value > step.shortcut))
          askFor(1);
    }
  }

  void search(const Step& step, Position at, double upperBound) {
    ask(step.operands[1], at);
    const auto stride = static_cast<int32_t>(step.numbers[1]);
    const auto top = static_cast<int32_t>(ir::searchStart(upperBound, stride));
    for (int32_t y = top; top > step.numbers[0] && y >= valueAt(step.slot + 1, at); y -= stride)
      ask(step.operands[0], {at.x, y, at.z});
  }

  /// A search leaves the grid, and is then decided by the nearest row.
  double valueAt(size_t slot, Position at) const {
    const auto& [box, values] = chunk_[grid_];
    const auto place = [](const Extent& axis, int32_t coordinate) {
      return std::clamp((coordinate - axis.origin) / axis.step, 0, axis.size - 1);
    };
    return values[((slot * box.z.size + place(box.z, at.z)) * box.x.size + place(box.x, at.x)) * box.y.size +
                  place(box.y, at.y)];
  }

  std::span<const Step> steps_;
  SourceId root_;
  CellShape cell_;
  const ChunkSamples& chunk_;
  Grid grid_ = kBlocks;
  std::vector<std::optional<Position>> last_;
  int64_t asks_ = 0;
};

GameModel::GameModel(const frontend::Subject& subject, int64_t seed, const EngineOptions& options)
    : root_(subject.graph.roots[0]), cell_(subject.shape.cell) {
  describeSteps(subject);
  const std::unique_ptr<frontend::Lowering> lowering = frontend::makeBinary64Lowering(subject);
  std::vector<ir::Value> deciders{lowering->builder().constant(0)};
  const std::vector<bool> isAtBlocks = reachedFrom(subject.graph, {&root_, 1}, holdsSamples);
  const auto addDeciders = [&](bool atBlocks) {
    for (SourceId id = 0; id < steps_.size(); ++id) {
      if (isAtBlocks[id] == atBlocks) addDecider(id, *lowering, deciders);
    }
    EngineOptions forValues = options;
    forValues.pipeline.goal = Goal::Values;
    return std::pair(Engine(lowering->builder().finish(deciders), forValues), deciders.size());
  };
  const auto [forBlocks, blockSlots] = addDeciders(true);
  const auto [forOthers, allSlots] = addDeciders(false);

  const size_t bytes = sizeof(double) * (blockSlots * subject.shape.chunks(0, 0).volume() +
                                         allSlots * kFlatColumns * (subject.shape.height / cell_.height + 2));
  if (bytes > kMaxSampleBytes) throw Unmodelled("it makes too many choices at each block");
  std::vector<ChunkSamples> chunks(std::clamp<size_t>(kUsualSampleBytes / bytes, 1, kSampledPlaces));
  for (int32_t number = 0; ChunkSamples & chunk : chunks) {
    const auto [chunkX, chunkZ] = sampledChunk(number++);
    const Box blocks = subject.shape.chunks(chunkX, chunkZ);
    const auto ends = [](const Extent& all, int32_t step) { return Extent{all.origin, all.size / step + 1, step}; };
    chunk = {{{blocks},
              {{ends(blocks.x, cell_.width), ends(blocks.y, cell_.height), ends(blocks.z, cell_.width)}},
              {{ends(blocks.x, kQuartWidth), {0}, ends(blocks.z, kQuartWidth)}}}};
    for (auto& [box, values] : chunk) {
      const bool isBlocks = &box == &chunk[kBlocks].box;
      values.resize(box.volume() * (isBlocks ? blockSlots : allSlots));
      (isBlocks ? forBlocks : forOthers).makeSampler(seed)->values(box, values);
    }
  }
  chunks_ = std::make_shared<const std::vector<ChunkSamples>>(std::move(chunks));
}

void GameModel::describeSteps(const frontend::Subject& subject) {
  const std::vector<bool> isUsed = reachedFrom(subject.graph, {&root_, 1}, [](FunctionType) { return false; });
  std::vector<int> depths;
  for (const SourceNode& node : subject.graph.nodes) {
    Step step{node.type == CacheOnce && !isMarker(node) ? Reference : node.type, node.operands, node.numbers};
    int depth = 1;
    if (isUsed[steps_.size()]) {
      if (node.type >= At)
        throw Unmodelled("no game has df.at, Tuff's library or a modded type that moves its argument");
      if (namesNoise(node)) {
        for (const NoiseStack& half : subject.noises.normal(node.name, node.location).halves)
          step.samples += std::ssize(half.layers);
      }
      step.samples += node.type == OldBlendedNoise ? kSelectorLayers : node.type == EndIslands ? kIslandSamples : 0;
      step.counts = step.samples > 0 || isMarker(node) ||
                    std::ranges::any_of(node.operands, [&](SourceId id) { return steps_[id].counts; });
      for (SourceId operand : node.operands) depth = std::max(depth, depths[operand] + 1);
      if (depth > kMaxDepth) throw Unmodelled(fmt::format("it nests over {} deep", kMaxDepth));
    }
    depths.push_back(depth);
    steps_.push_back(std::move(step));
  }
}

void GameModel::addDecider(SourceId id, frontend::Lowering& lowering, std::vector<ir::Value>& deciders) {
  Step& step = steps_[id];
  if (!step.counts) return;
  const auto decideBy = [&](ir::Value value) {
    step.slot = deciders.size();
    deciders.push_back(value);
  };
  if (step.type == OldBlendedNoise) {
    const ir::Value mix = lowering.lower(id).operand(0);
    check(mix.node().op == ir::Op::ClampedMix, "blended noise is a scaled mix");
    return decideBy(mix.operand(0));
  }
  if (step.type == FindTopSurface) {
    decideBy(lowering.lower(step.operands[1]));
    return deciders.push_back(lowering.lower(id));
  }
  const bool chooses = step.type == Min || step.type == Max || step.type == RangeChoice ||
                       step.type == IntervalSelect || step.type == Spline ||
                       (step.type == Mul && !lowering.declared(step.operands[0]).isLiteral);
  if (!chooses || std::none_of(step.operands.begin() + 1, step.operands.end(),
                               [&](SourceId other) { return steps_[other].counts; }))
    return;
  const frontend::Declared& second = lowering.declared(step.operands[1]);
  step.shortcut = step.type == Min ? second.lo : second.hi;
  decideBy(lowering.lower(step.operands[0]));
}

void GameModel::wrap(SourceId id, FunctionType marker) {
  steps_.push_back(steps_[id]);
  steps_[id] = {.type = marker, .operands = {static_cast<SourceId>(steps_.size() - 1)}, .counts = true};
}

Replay GameModel::replay() const {
  std::vector<Walk> walks;
  for (const ChunkSamples& chunk : *chunks_) walks.emplace_back(*this, chunk);
  tbb::parallel_for_each(walks, [](Walk& walk) { walk.run(); });
  Replay mean{.tallies = std::vector<Tally>(steps_.size())};
  const auto count = static_cast<double>(walks.size());
  for (const Walk& walk : walks) mean.samples += static_cast<double>(walk.samples);
  mean.samples /= count;
  for (size_t id = 0; id < steps_.size(); ++id) {
    for (auto member : {&Tally::asks, &Tally::samples, &Tally::repeated, &Tally::repeatedInColumn, &Tally::newColumns,
                        &Tally::blockAsks, &Tally::hits, &Tally::fillSamples}) {
      for (const Walk& walk : walks) mean.tallies[id].*member += walk.tallies[id].*member;
      mean.tallies[id].*member /= count;
    }
  }
  return mean;
}

}  // namespace tuff::explain
