// Interpolation, split by axis: a cell's two faces are mixed along x and y once, and each block finishes along z.
#pragma once

#include "ir/formulas/arithmetic.h"
#include "jit/buffer.h"

namespace tuff::jit {

/// The first of the two buffers that hold the faces of a result of the corner stage.
constexpr size_t faceBuffer(size_t slot) { return kZeroBuffer + 1 + 2 * slot; }

/// Defines `Kernel::mixFaces`, for the first so many results of the corner stage.
void defineFaceKernel(const Unit& unit, const std::string& name, ir::MixOrder order, size_t slots);
Value loadInterpolated(const FrameView& frame, size_t slot, const Value& row);

/// The start of one corner of the cells in a row, among the results of the corner stage.
Array cornerRow(const FrameView& frame, const Value& slot, const Value& row, int corner);

}  // namespace tuff::jit
