// Under which conditions a node's value is needed, as a structure that does not yet say how to test them.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/graph.h"

namespace tuff::ir {

/// An operand of a node.
struct Use {
  Id user = 0;
  uint32_t operand = 0;
};

class Demand {
 public:
  using ScopeId = uint32_t;
  static constexpr ScopeId kAlways = 0;

  /// Holds if any alternative does or, without alternatives, if `outer` holds and `use` matters to its user.
  struct Scope {
    /// A scope that this one implies.
    ScopeId outer = kAlways;
    Use use;
    std::vector<ScopeId> alternatives;
    /// The number of uses to test, those of `outer` included.
    uint32_t tests = 0;
  };

  explicit Demand(const Graph& graph);

  /// Holds at least wherever the node is needed.
  ScopeId scopeOf(Id id) const { return scopeOfNode_[id]; }
  const Scope& operator[](ScopeId scope) const { return scopes_[scope]; }

 private:
  ScopeId narrow(ScopeId outer, Use use);
  ScopeId join(std::vector<ScopeId> scopes);
  ScopeId commonOuter(ScopeId a, ScopeId b) const;

  std::vector<Scope> scopes_;
  std::vector<ScopeId> scopeOfNode_;
};

}  // namespace tuff::ir
