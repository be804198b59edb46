// Density functions in the game's own terms, as JSON or Lua wrote them. Nothing here is folded, because that would
// change the ranges that the functions declare, and with them the game's results.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "frontend/diagnostic.h"
#include "ir/op.h"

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
  // From 26.3.
  Sub, Div, Negate, Sqrt, Log, Sign, Pow, Lerp, Floor, Ceil, Truncate, Round, Gradient, DistanceToPoint, Slice,
  EndOuterIslands,
  // The game has none of these, and only scripts can build them.
  BlockX, BlockZ, At, Warp,
  // Nor these, which the library is built of. A term is one op of the IR, and its numbers are in `TermNumber`'s order.
  // Only terms, `At` and `Library` use one. `Library` makes a function of it, and has the name that the author called
  // and the ends of its range. The number of a `Derivative` is its axis.
  Term, Library, Derivative,
  // Stands for what could not be read. Its number is that of its fault.
  Invalid,
};
// clang-format on

enum TermNumber : uint8_t { kTermOp, kTermType, kTermConstant };
/// What a coordinate's term has in place of a constant. All but the first are members of a `DriftingCoordinate`.
enum class CoordinatePart : uint8_t { Whole, Steady, Drift, Factor };

using SourceId = uint32_t;

/// Fields are in the order of the type's schema. A spline's operands are its coordinate and then its values, which are
/// constants or splines; its numbers are a location and a slope for each point. A `CacheOnce` with two numbers holds a
/// modded type, and they are the range that it declares. An `Interpolated` with none has the cells of its world.
struct SourceNode {
  FunctionType type = FunctionType::Constant;
  /// A reference gains its target when it is linked.
  std::vector<SourceId> operands;
  std::vector<double> numbers;
  /// The id of a reference's target, of a noise or of a term's seed, or the path of its image.
  std::string name;
  Location location;
  /// Where the id of a noise was written, if that is known.
  std::shared_ptr<const Location> nameLocation;
};

/// The axes that a node depends on, given those of its operands.
ir::Axes axesOf(const SourceNode& node, std::span<const ir::Axes> operands);

/// Whether a node's value depends on y by itself, whatever its operands do.
bool readsY(const SourceNode& node);

/// Whether the node's `name` is that of a noise.
inline bool namesNoise(const SourceNode& node) {
  return node.type != FunctionType::Reference && node.type != FunctionType::Term &&
         node.type != FunctionType::Library && !node.name.empty();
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

  /// A fault stops only what depends on it. The node keeps the operands and the noise of `remains`, which are what was
  /// sound in it, so that their own faults are found too.
  SourceId addFault(const InputError& fault, SourceNode remains = {}) {
    remains.type = FunctionType::Invalid;
    remains.numbers = {static_cast<double>(faults_.size())};
    faults_.push_back(fault);
    return add(std::move(remains));
  }
  std::span<const Diagnostic> faultsOf(const SourceNode& invalid) const {
    return faults_[static_cast<size_t>(invalid.numbers[0])].diagnostics();
  }

  /// What has been read that Tuff can evaluate, and the game would reject.
  std::vector<Diagnostic> objections;

 private:
  std::vector<InputError> faults_;
  std::deque<SourceNode> nodes_;
};

}  // namespace tuff::frontend
