#pragma once

#include "jit/codegen.h"
#include "jit/kernel_cache.h"

namespace tuff::jit {

/// A function's kernels, ready to be loaded or linked.
struct ObjectCode {
  /// Its entry points start with `prefix`.
  static ObjectCode of(const ir::Schedule& schedule, const Target& target, const std::optional<KernelCache>& cache,
                       const std::string& prefix = "tuff", Probe* probe = nullptr);

  /// Complete, except for the kernels' entry points.
  Program program;
  std::vector<EntryPoint> entryPoints;
  /// For a GPU, PTX.
  std::string bytes;
  bool cameFromCache = false;
};

}  // namespace tuff::jit
