#pragma once

#include <span>

#include "ir/formulas/spline.h"
#include "jit/buffer.h"

namespace tuff::jit {

/// One routine serves every spline from a table, since packs have hundreds and LLVM's time is the author's wait.
/// `operands` are the numbers of their buffers.
void emitSpline(const FrameView& frame, const ir::Spline& spline, std::span<const size_t> operands, const Buffer& out,
                const Value& rows);

/// For a thread of a GPU.
Value splineAtPoint(const ir::Spline& spline, std::span<const Value> operands);

}  // namespace tuff::jit
