// Reads a `SeededLayer` from generated code, and looks up its gradients.
#pragma once

#include <array>

#include "ir/formulas/perlin.h"
#include "jit/function.h"

namespace tuff::jit {

/// For each corner of a lattice cell, the components of each lane's gradient.
using Gradients = std::array<std::array<Value, 3>, 8>;

class LayerView {
 public:
  /// Layer number `number` of an array of them.
  LayerView(const Value& layers, const Value& number);

  /// A field of the `NoiseLayer`, by its offset, in every lane.
  Value parameter(size_t offset) const;
  ir::LatticeAxis<Value> locate(const Value& coordinate, int axis, bool ordinary) const;
  /// The same along y, with the smear applied if the layer has one.
  ir::LatticeAxis<Value> locateY(const Value& coordinate, bool ordinary, bool smeared) const;
  Value accumulate(const Value& total, const Value& sample, bool scalesExactly = false) const;

  Array permutation() const;
  /// Each argument holds a lane's cell number modulo 256 as a 64-bit scalar.
  Gradients gradients(std::span<const Value> x, std::span<const Value> y, std::span<const Value> z) const;
  /// The same when all lanes are in one cell.
  Gradients sharedGradients(const Value& x, const Value& y, const Value& z) const;

 private:
  std::array<Value, 4> edges(const Value& x, const Value& y) const;

  Array bytes_;
};

/// The cell numbers modulo 256, as 32-bit lanes.
Value wrapCells(const Value& cells);
/// A vector's lanes as 64-bit scalars.
std::vector<Value> splitLanes(const Value& vector);

}  // namespace tuff::jit
