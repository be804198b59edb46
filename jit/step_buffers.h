#pragma once

#include "jit/steps.h"

namespace tuff::jit {

/// Gives a buffer to each node that a later step reads.
void assignBuffers(const ir::Graph& stage, StepPlan& plan);

}  // namespace tuff::jit
