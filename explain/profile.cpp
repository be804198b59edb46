#include "explain/profile.h"

#include <algorithm>
#include <chrono>

#include "jit/object_code.h"
#include "runtime/kernel_sampler.h"

namespace tuff::explain {
namespace {

using Clock = std::chrono::steady_clock;

class Timer final : public jit::Probe {
 public:
  struct Total {
    Clock::duration time{};
    int64_t marks = 0;
    int64_t rows = 0;
    /// Where there is a guard.
    int64_t neededLanes = -1;
  };

  void restart() {
    totals.assign(sites.size(), {});
    last_ = Clock::now();
  }

  void mark(size_t site, RowMask rows, const uint8_t* guard) noexcept override {
    Total& total = totals[site];
    total.time += Clock::now() - last_;
    ++total.marks;
    total.rows += std::popcount(rows);
    if (guard != nullptr) total.neededLanes = std::max<int64_t>(total.neededLanes, 0);
    for (; guard != nullptr && rows != 0; rows &= rows - 1)
      total.neededLanes += std::popcount(guard[std::countr_zero(rows)]);
    last_ = Clock::now();
  }

  /// What reading the clock adds to a step.
  Clock::duration overhead() {
    Clock::duration least = Clock::duration::max();
    for (int round = 0; round < 10; ++round) {
      constexpr int kMarks = 1000;
      restart();
      for (int i = 0; i < kMarks; ++i) mark(0, 0, nullptr);
      least = std::min(least, totals[0].time / kMarks);
    }
    return least;
  }

  std::vector<Total> totals;

 private:
  Clock::time_point last_;
};

}  // namespace

Profile profileSolid(const ir::Graph& function, const WorldShape& shape, int64_t seed, const EngineOptions& options) {
  constexpr int32_t kSide = 4;
  constexpr double kChunks = kSampledPlaces * kSide * kSide;
  Profile profile{ir::runPasses(function, {Goal::Solid, options.pipeline.optimise})};
  Timer timer;
  const jit::CompiledProgram compiled(
      jit::ObjectCode::of(profile.schedule, options.target.value(), {}, "tuff", &timer));
  KernelSampler sampler(compiled.program(), seed);

  // Each step keeps its best time, which is the one that the machine disturbed least.
  std::vector best(timer.sites.size(), Clock::duration::max());
  const Clock::duration overhead = timer.overhead();
  for (int round = 0; round < 4; ++round) {
    timer.restart();
    for (int32_t place = 0; place < kSampledPlaces; ++place) {
      const Box box = shape.chunks(sampledChunk(place).first, sampledChunk(place).second, kSide, kSide);
      std::vector<uint64_t> bits(box.columns() * box.wordsPerColumn());
      sampler.solid(box, bits);
    }
    for (size_t site = 0; site < best.size(); ++site)
      best[site] = std::clamp(timer.totals[site].time - timer.totals[site].marks * overhead, {}, best[site]);
  }

  const auto secondsAt = [&](size_t site) { return std::chrono::duration<double>(best[site]).count() / kChunks; };
  profile.drivingSeconds = secondsAt(0);
  for (Stage stage : ir::allStages()) profile.costs[stage].resize(profile.schedule.stages[stage].size());
  for (size_t site = 1; site < best.size(); ++site) {
    const auto& [stage, nodes] = timer.sites[site];
    const Timer::Total& total = timer.totals[site];
    const double offered = static_cast<double>(total.rows * compiled.program().lanes) / kChunks;
    const double samples = total.neededLanes < 0 ? offered : static_cast<double>(total.neededLanes) / kChunks;
    if (nodes.empty()) profile.drivingSeconds += secondsAt(site);
    for (ir::Id id : nodes)
      profile.costs.at(stage - profile.schedule.stages.data())[id] = {
          secondsAt(site) / static_cast<double>(nodes.size()), samples, offered - samples};
  }
  return profile;
}

}  // namespace tuff::explain
