// Measures where Tuff's kernels spend their time on a function's solid blocks.
#pragma once

#include "engine/engine.h"
#include "runtime/chunk.h"

namespace tuff::explain {

/// For each chunk.
struct Cost {
  double seconds = 0;
  double samples = 0;
  /// The samples that a guard spared.
  double skipped = 0;
};

struct Profile {
  ir::Schedule schedule;
  /// By stage and node. A loop's time is shared evenly among its nodes.
  PerStage<std::vector<Cost>> costs;
  /// The time between kernels.
  double drivingSeconds = 0;
};

Profile profileSolid(const ir::Graph& function, const WorldShape& shape, int64_t seed, const EngineOptions& options);

/// The chunks that are measured lie far apart, to meet all kinds of terrain. This is the x and z of one.
constexpr std::pair<int32_t, int32_t> sampledChunk(int32_t number) {
  return {(number % 3 - 1) * 148, (number / 3 - 1) * 172};
}
constexpr int32_t kSampledPlaces = 9;

}  // namespace tuff::explain
