#pragma once

#include <memory>
#include <optional>

#include "ir/schedule.h"
#include "jit/kernel_cache.h"
#include "jit/target.h"

namespace llvm::orc {
class LLJIT;
}

namespace tuff::jit {

/// A program whose kernels are loaded into this process.
class CompiledProgram {
 public:
  CompiledProgram(const ir::Schedule& schedule, const Target& target, const std::optional<KernelCache>& cache = {});
  ~CompiledProgram();

  const Program& program() const { return program_; }
  bool cameFromCache() const { return cameFromCache_; }

 private:
  std::unique_ptr<llvm::orc::LLJIT> jit_;
  Program program_;
  bool cameFromCache_ = false;
};

}  // namespace tuff::jit
