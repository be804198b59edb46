#pragma once

#include "ir/formulas/arithmetic.h"
#include "jit/buffer.h"

namespace tuff::jit {

/// The start of one corner of the cells in a row, among the results of the corner stage.
Array cornerRow(const FrameView& frame, const Value& slot, const Value& row, int corner);

/// Mixes the corners around each block, a cell at a time.
void emitInterpolation(const FrameView& frame, ir::MixOrder order, size_t slot, const Buffer& out, const Value& rows);

}  // namespace tuff::jit
