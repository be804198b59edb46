#pragma once

#include <array>
#include <optional>

#include "ir/builder.h"

namespace tuff::ir {

/// The value in the point view at other x, y and z, which need not be whole. Nothing if it has an op that works only on
/// the block grid: a search or the End's islands.
std::optional<Value> substituteCoordinates(Builder& builder, Value value, const std::array<Value, 3>& coordinates);

}  // namespace tuff::ir
