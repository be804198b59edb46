#pragma once

#include "ir/schedule.h"
#include "jit/linkage.h"

namespace tuff::jit {

/// Defines the kernels that runtime/gpu_frame.h describes.
///
/// Threads are plentiful and turns between kernels are dear, so all corners are evaluated, under their guards, and only
/// the last test of cells is made.
void defineGpuKernels(Linkage& linkage, const ir::Schedule& schedule);

}  // namespace tuff::jit
