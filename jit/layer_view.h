// Reads a `SeededLayer` from generated code, and looks up its gradients.
#pragma once

#include <array>

#include "ir/formulas/perlin.h"
#include "jit/function.h"

namespace tuff::jit {

/// For each corner of a lattice cell, the components of each lane's gradient.
using Gradients = std::array<std::array<Value, 3>, 8>;

/// What the routines for a stack of layers can rely on.
struct PerlinKind {
  ir::Type type = ir::Type::F64;
  bool ordinary = true;
  bool smeared = false;
  /// Which of y and z is a constant, if a patch can use that.
  int levelAxis = -1;
  /// Whether every amplitude is 1 and every weight a power of two from 1 up, so that scaling a sample rounds nothing.
  bool scalesExactly = false;
  /// As in `NoiseLayer`.
  int slopeAxis = -1;
};

struct LocatedAxis {
  /// Modulo 256, as 32-bit lanes.
  Value cell;
  ir::AxisWeights<Value> weights;
  /// The offset before any smear.
  Value within;
};

/// Cells along one axis, as whole numbers in binary64. They hold only if no coordinate is wrapped.
struct CellRange {
  Value first;
  Value count;
  Value isUnwrapped;
};

class LayerView {
 public:
  /// Layer number `number` of an array of them.
  LayerView(const Value& layers, const Value& number, const PerlinKind& kind);

  LocatedAxis locate(const Value& coordinate, int axis) const;
  /// The cells of the scalar coordinates from `least` to `greatest`.
  CellRange cellsBetween(const Value& least, const Value& greatest, int axis) const;
  /// A cell's number plus the offset in it, for a coordinate that is not wrapped.
  Value unwrappedPosition(const Value& coordinate, int axis) const;
  Value accumulate(const Value& total, const Value& sample) const;

  Array permutation() const;
  /// Each argument holds a lane's cell number modulo 256 as a 64-bit scalar.
  Gradients gradients(std::span<const Value> x, std::span<const Value> y, std::span<const Value> z) const;
  /// The same when all lanes are in one cell.
  Gradients sharedGradients(const Value& x, const Value& y, const Value& z) const;
  /// That of one corner, as an array of its components.
  Array gradientOf(const Value& x, const Value& y, const Value& z, int corner) const;

 private:
  /// A field of the `NoiseLayer`, by its offset.
  Value parameter(size_t offset, llvm::Type* element) const;
  Value scale(const Value& coordinate, int axis) const;
  Value origin(int axis) const;
  std::array<Value, 4> edges(const Value& x, const Value& y) const;
  Gradients wideGradients(std::span<const Value> x, std::span<const Value> y, std::span<const Value> z) const;
  Gradients narrowGradients(std::span<const Value> x, std::span<const Value> y, std::span<const Value> z) const;

  Array bytes_;
  PerlinKind kind_;
  llvm::Type* real_;
};

/// The cell numbers modulo 256, as 32-bit lanes.
Value wrapCells(const Value& cells);
/// A vector's lanes as 64-bit scalars.
std::vector<Value> splitLanes(const Value& vector);

}  // namespace tuff::jit
