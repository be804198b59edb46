// Routines that sum a stack of Perlin layers over many rows. Layers are the outer loop, and stay a loop.
#pragma once

#include <optional>

#include "ir/graph.h"
#include "jit/buffer.h"
#include "jit/layer_view.h"

namespace tuff::jit {

PerlinKind kindOf(const ir::Graph& stage, const ir::Node& node);

/// For a thread of a GPU, which has one lane and no rows.
Value sumAtPoint(const Value& layers, size_t count, PerlinKind kind, std::span<const Value> at);

struct PerlinCall {
  /// The stack's first `SeededLayer`.
  Value layers;
  size_t count = 0;
  PerlinKind kind;
  /// Lanes where it is false may get 0.
  std::optional<Buffer> guard;
  Buffer out;
  Value rows;
};

/// For any coordinates. The lanes that a guard leaves are packed into full vectors.
void emitPerlin(const PerlinCall& call, const std::array<Buffer, 3>& coordinates);

/// For ordinary coordinates of which x and z are the same in each row, and y is the same in each lane. The work along x
/// and z is done once, that along y comes from `rowNoise`, and rows in one lattice cell share its gradients.
void emitColumnPerlin(const PerlinCall& call, const Value& x, const Value& z, const Value& rowNoise);

/// The size of a stack's `rowNoise`.
size_t rowNoiseBytes(size_t layers);
/// Fills `rowNoise` for the y coordinates of `rows`, which must be the first so many.
void emitRowNoise(const Value& layers, size_t count, const PerlinKind& kind, const Array& y, const Value& rowNoise,
                  const Value& rows);

}  // namespace tuff::jit
