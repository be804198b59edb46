#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_set>
#include <utility>
#include <vector>

namespace tuff::ir {

/// The nodes of an acyclic graph that `roots` reach, each after its operands, and those from left to right.
/// `operandsOf(id)` gives a span. Graphs can be very deep, so this keeps its own stack.
template <class OperandsOf>
std::vector<uint32_t> postorder(std::span<const uint32_t> roots, OperandsOf operandsOf) {
  std::vector<uint32_t> order;
  std::unordered_set<uint32_t> seen;
  std::vector<std::pair<uint32_t, std::span<const uint32_t>>> stack{{0, roots}};
  while (true) {
    auto& [id, remaining] = stack.back();
    if (!remaining.empty()) {
      const uint32_t next = remaining.front();
      remaining = remaining.subspan(1);
      if (seen.insert(next).second) stack.emplace_back(next, operandsOf(next));
    } else if (stack.size() > 1) {
      order.push_back(id);
      stack.pop_back();
    } else {
      return order;
    }
  }
}

}  // namespace tuff::ir
