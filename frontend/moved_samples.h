#pragma once

#include "frontend/canonical.h"

namespace tuff::frontend {

/// Rewrites `at` in the game's own types where that keeps every bit and every declared range: when only y is replaced,
/// and y is read only by noises and by gradients whose division is exact, such as `df.y`. Any other `at` stays.
CanonicalGraph expandMovedSamples(const CanonicalGraph& graph);

}  // namespace tuff::frontend
