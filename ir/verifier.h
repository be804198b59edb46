#pragma once

#include "ir/schedule.h"

namespace tuff::ir {

/// Throws `InternalError` unless every node agrees with the op table.
void verify(const Graph& graph);
/// The same, and that each stage has only the ops that it can run, and reads only results that exist.
void verify(const Schedule& schedule);

bool fitsSignature(Op op, Type type, std::span<const Type> operands);

}  // namespace tuff::ir
