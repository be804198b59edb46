#pragma once

#include "jit/gpu/launch_view.h"
#include "jit/linkage.h"

namespace tuff::jit {

using PortReader = std::function<Value(const ir::Node& port)>;

/// Emits a stage for one position, and gives its results. Values stay in registers, and a guard is a branch.
std::vector<Value> evaluateInThread(Linkage& linkage, const LaunchView& launch, const ir::Graph& stage,
                                    const PortReader& read);

}  // namespace tuff::jit
