#pragma once

#include "ir/builder.h"

namespace tuff::ir {

/// The derivative of `value` by `variable`, an earlier node of the same graph, with no markers acting between them.
/// At a crease it is the mean of the two sides, and steps count as level. Nothing if it would take the second
/// derivative of the game's noise.
std::optional<Value> differentiate(Builder& builder, Value value, Value variable);

}  // namespace tuff::ir
