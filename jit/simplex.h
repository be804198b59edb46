#pragma once

#include "jit/buffer.h"

namespace tuff::jit {

/// For simplex noise and the ops that are made of it. Evaluates the `wanted` ones of `rows`, and gives the rest 0.
void emitSimplex(const Value& lattice, ir::Op op, const Buffer& x, const Buffer& z, const Buffer& out,
                 const Value& rows, const Value& wanted);

/// For a thread of a GPU.
Value simplexAtPoint(const Value& lattice, ir::Op op, const Value& x, const Value& z);

}  // namespace tuff::jit
