#pragma once

#include <string>

#include "ir/schedule.h"

namespace tuff::ir {

/// A line for each value, with its axes and range. Constants stand where they are used.
/// The text depends only on the graph's structure, and not on how it was built.
std::string print(const Graph& graph);
std::string print(const Schedule& schedule);

}  // namespace tuff::ir
