#pragma once

#include <memory>
#include <optional>
#include <string>

#include "ir/pipeline.h"
#include "jit/compiled_program.h"
#include "runtime/gpu_program.h"

namespace tuff {

enum class Backend : uint8_t { Jit, Interpreter, Cuda };

struct EngineOptions {
  Backend backend = Backend::Jit;
  ir::PipelineOptions pipeline;
  /// This processor by default.
  std::optional<jit::Target> target;
  std::optional<jit::KernelCache> cache;
};

/// A function that is ready to be evaluated on one back end, under any seed.
class Engine {
 public:
  Engine(ir::Graph function, const EngineOptions& options);

  /// The engine must outlive it. Several threads may call this at once.
  std::unique_ptr<Sampler> makeSampler(int64_t seed) const;
  bool cameFromCache() const { return cameFromCache_; }

 private:
  ir::Graph function_;
  bool cameFromCache_ = false;
  std::unique_ptr<jit::CompiledProgram> compiled_;
  std::unique_ptr<GpuProgram> onGpu_;
};

}  // namespace tuff
