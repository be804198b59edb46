#pragma once

#include <mutex>

#include "engine/engine.h"
#include "frontend/plan.h"
#include "runtime/world_source.h"

namespace tuff {

/// A world on one back end. Each function is compiled when it is first needed.
class WorldEngine final : public RecipeWorld {
 public:
  WorldEngine(frontend::WorldPlan plan, EngineOptions options);

  /// On all cores.
  bool prepareForChunks(bool includesRules) const override;
  std::string processor() const override {
    return options_.target ? options_.target->cpu : jit::Target::runnable().cpu;
  }

 private:
  struct Slot {
    std::once_flag once;
    std::optional<Engine> engine;
  };

  const Engine& engineOf(FunctionId id) const;
  std::unique_ptr<Sampler> samplerOf(FunctionId id, int64_t seed) const override {
    return engineOf(id).makeSampler(seed);
  }

  std::vector<frontend::WorldPlan::Function> functions_;
  EngineOptions options_;
  mutable std::vector<Slot> slots_;
};

}  // namespace tuff
