// The ranges that the game declares. They decide when `min` and `max` ignore their second operand, so their mistakes
// are part of the result, and are reproduced here. No optimisation may rely on them.
#pragma once

#include <span>

#include "frontend/noises.h"
#include "frontend/source_graph.h"

namespace tuff::frontend {

struct Declared {
  double lo = 0;
  double hi = 0;
  /// A number or a `constant`, perhaps behind references. The game multiplies by one without a test for zero.
  bool isLiteral = false;
};

Declared declaredRange(const SourceNode& node, std::span<const Declared> operands, Noises& noises);

/// The factor between the block coordinates and the scale fields of `old_blended_noise`.
constexpr double kBlendedBaseScale = 684.412;

}  // namespace tuff::frontend
