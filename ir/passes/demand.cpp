#include "ir/passes/demand.h"

#include <algorithm>

#include "ir/analysis.h"

namespace tuff::ir {
namespace {

// Beyond these a scope is replaced by a wider one, which keeps guards cheap and their total size linear.
constexpr uint32_t kMaxTests = 32;
constexpr size_t kMaxAlternatives = 4;

/// Whether a node can ever do without an operand.
bool canIgnore(Op user, uint32_t operand) {
  switch (user) {
    case Op::Select:
    case Op::MulOrZero:
    case Op::Spline: return operand > 0;
    case Op::And:
    case Op::Or:
    case Op::Less:
    case Op::LessEqual:
    case Op::Lesser:
    case Op::Greater:
    case Op::Min:
    case Op::Max: return true;
    default: return false;
  }
}

}  // namespace

Demand::Demand(const Graph& graph) : scopes_(1), scopeOfNode_(graph.size()) {
  const std::vector<bool> isCostly = dependsOn(graph, OpKind::Guarded);
  std::vector<std::vector<ScopeId>> scopesOfUses(graph.size());
  for (Id result : graph.results) scopesOfUses[result].push_back(kAlways);
  for (Id id : graph.ids() | std::views::reverse) {
    if (!isCostly[id]) continue;
    const ScopeId scope = scopeOfNode_[id] = join(std::move(scopesOfUses[id]));
    const Node& node = graph[id];
    for (uint32_t i = 0; i < node.operands.size(); ++i) {
      if (!isCostly[node.operands[i]]) continue;
      scopesOfUses[node.operands[i]].push_back(canIgnore(node.op, i) ? narrow(scope, {id, i}) : scope);
    }
  }
}

Demand::ScopeId Demand::narrow(ScopeId outer, Use use) {
  if (scopes_[outer].tests >= kMaxTests) return outer;
  scopes_.push_back({.outer = outer, .use = use, .tests = scopes_[outer].tests + 1});
  return static_cast<ScopeId>(scopes_.size() - 1);
}

Demand::ScopeId Demand::join(std::vector<ScopeId> scopes) {
  std::ranges::sort(scopes);
  scopes.erase(std::ranges::unique(scopes).begin(), scopes.end());
  ScopeId outer = scopes.at(0);
  for (ScopeId scope : scopes) outer = commonOuter(outer, scope);
  if (outer == scopes.front() || scopes.size() > kMaxAlternatives) return outer;

  uint32_t tests = scopes_[outer].tests;
  for (ScopeId scope : scopes) tests += scopes_[scope].tests - scopes_[outer].tests;
  if (tests > kMaxTests) return outer;
  scopes_.push_back({.outer = outer, .alternatives = std::move(scopes), .tests = tests});
  return static_cast<ScopeId>(scopes_.size() - 1);
}

/// A scope is made after its outer one, and so has a higher number.
Demand::ScopeId Demand::commonOuter(ScopeId a, ScopeId b) const {
  while (a != b) {
    if (a < b) std::swap(a, b);
    a = scopes_[a].outer;
  }
  return a;
}

}  // namespace tuff::ir
