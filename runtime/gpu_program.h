#pragma once

#include <mutex>
#include <optional>
#include "runtime/cuda.h"

namespace tuff {

struct GpuCode {
  /// A stage has a kernel if it has results.
  Program program;
  std::string ptx;
};

/// A function on the GPU, which threads may share. Its members throw `Unavailable`.
class GpuProgram {
 public:
  struct Loaded {
    cuda::Module module;
    PerStage<void*> kernels{};
    void* heights = nullptr;
  };

  explicit GpuProgram(GpuCode code) : code_(std::move(code)) {}

  const Program& program() const { return code_.program; }
  /// The first call waits for the driver to translate the kernels.
  const Loaded& load() const;
  /// The program must outlive it.
  std::unique_ptr<Sampler> makeSampler(int64_t seed) const;

 private:
  GpuCode code_;
  mutable std::mutex mutex_;
  mutable std::optional<Loaded> loaded_;
};

}  // namespace tuff
