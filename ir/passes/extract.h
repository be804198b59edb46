#pragma once

#include <functional>
#include <span>

#include "ir/builder.h"

namespace tuff::ir {

/// Gives the value that stands for a node in a piece cut out of its graph, or an unset one to copy the node.
using Boundary = std::function<Value(Builder& builder, Id id)>;

/// Copies into the empty graph `piece` what `results` need, down to the boundary.
Graph extract(const Graph& graph, std::span<const Id> results, Graph piece, const Boundary& boundary);

/// Gives consecutive slots to the values that cross a boundary.
class Slots {
 public:
  uint32_t slotOf(Id id);
  const std::vector<Id>& ids() const { return ids_; }

 private:
  std::vector<Id> ids_;
  std::unordered_map<Id, uint32_t> slots_;
};

}  // namespace tuff::ir
