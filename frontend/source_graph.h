// Density functions in the game's own terms, as JSON or Lua wrote them. Nothing here is folded, because that would
// change the ranges that the functions declare, and with them the game's results.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "frontend/diagnostic.h"

namespace tuff::frontend {

// clang-format off
enum class FunctionType : uint8_t {
  Reference, Constant,
  Add, Mul, Min, Max,
  Abs, Square, Cube, Invert, HalfNegative, QuarterNegative, Squeeze, Clamp,
  RangeChoice, IntervalSelect, YClampedGradient, Spline, FindTopSurface,
  Noise, ShiftedNoise, Shift, ShiftA, ShiftB, WeirdScaledSampler, OldBlendedNoise, EndIslands,
  BlendAlpha, BlendOffset, BlendDensity, Beardifier,
  Interpolated, FlatCache, Cache2d, CacheOnce, CacheAllInCell,
  // The game has none of these, and only scripts can build them.
  BlockX, BlockZ, Sqrt, At,
};
// clang-format on

using SourceId = uint32_t;

/// Fields are in the order of the type's schema. A spline's operands are its coordinate and then its values, which are
/// constants or splines; its numbers are a location and a slope for each point.
struct SourceNode {
  FunctionType type = FunctionType::Constant;
  /// A reference gains its target when it is linked.
  std::vector<SourceId> operands;
  std::vector<double> numbers;
  /// The id of a reference's target, or of a noise.
  std::string name;
  Location location;
};

/// Whether a node depends on y by itself, whatever its operands do.
inline bool readsY(const SourceNode& node) {
  using enum FunctionType;
  if (node.type == Noise || node.type == ShiftedNoise) return node.numbers[1] != 0;
  return node.type == YClampedGradient || node.type == Shift || node.type == WeirdScaledSampler ||
         node.type == OldBlendedNoise;
}

class SourceGraph {
 public:
  SourceId add(SourceNode node) {
    nodes_.push_back(std::move(node));
    return static_cast<SourceId>(nodes_.size() - 1);
  }
  /// Stays valid while the graph grows.
  SourceNode& operator[](SourceId id) { return nodes_[id]; }
  const SourceNode& operator[](SourceId id) const { return nodes_[id]; }
  size_t size() const { return nodes_.size(); }

 private:
  std::deque<SourceNode> nodes_;
};

}  // namespace tuff::frontend
