#include "ir/passes/guards.h"

#include <algorithm>

#include "ir/analysis.h"
#include "ir/passes/demand.h"
#include "ir/passes/value_bounds.h"

namespace tuff::ir {
namespace {

// A guard compares values that are known already with the ranges of those that are not. For an op with this many
// layers it also pays to follow its own range at run time, through so many of the nodes that depend on it.
constexpr size_t kLayersWorthFollowing = 8;
constexpr size_t kFollowedNodes = 24;

using Users = std::vector<std::vector<Id>>;

/// The pure nodes that depend on an op most directly.
std::vector<Id> nodesToFollow(const Graph& graph, const Users& users, Id op) {
  if (graph[op].op == Op::Perlin && graph.tables().stacks[graph[op].attribute].layers.size() < kLayersWorthFollowing) {
    return {};
  }
  std::vector<Id> followed{op};
  for (size_t next = 0; next < followed.size(); ++next) {
    for (Id user : users[followed[next]]) {
      if (followed.size() > kFollowedNodes) return followed;
      if (graph[user].kind() == OpKind::Pure && std::ranges::count(followed, user) == 0) followed.push_back(user);
    }
  }
  return followed;
}

/// Builds the guard of one op.
class GuardBuilder {
 public:
  GuardBuilder(const Graph& graph, const Demand& demand, Builder& builder, std::span<const Value> known,
               std::vector<Id> followed)
      : graph_(graph), demand_(demand), builder_(builder), known_(known), followed_(std::move(followed)) {}

  Value holds(Demand::ScopeId id) {
    if (id == Demand::kAlways) return builder_.constant(1, Type::Bool);
    if (const auto found = scopes_.find(id); found != scopes_.end()) return found->second;
    const Demand::Scope& scope = demand_[id];
    Value result = builder_.constant(0, Type::Bool);
    if (scope.alternatives.empty()) {
      const Value outer = holds(scope.outer);
      result = outer && matters(scope.use);
    }
    for (Demand::ScopeId alternative : scope.alternatives) result = result || holds(alternative);
    return scopes_[id] = result;
  }

 private:
  ValueBounds boundsOf(Id id) {
    const Node& node = graph_[id];
    if (node.op == Op::Constant) return staticBounds(builder_, node);
    if (known_[id].isSet()) return enclosedBounds(node, known_[id], known_[id]);
    if (const auto found = bounds_.find(id); found != bounds_.end()) return found->second;
    if (node.kind() != OpKind::Pure || std::ranges::count(followed_, id) == 0) return staticBounds(builder_, node);
    std::vector<ValueBounds> operands;
    for (Id operand : node.operands) operands.push_back(boundsOf(operand));
    return bounds_[id] = derivedBounds(builder_, node, operands);
  }

  /// Whether the user's value may depend on the operand's.
  Value matters(Use use) {
    const Node& user = graph_[use.user];
    const auto operand = [&](uint32_t number) { return boundsOf(user.operands[number]); };
    switch (user.op) {
      case Op::Select: return use.operand == 1 ? operand(0).hi : !operand(0).lo;
      case Op::And: return operand(1 - use.operand).hi;
      case Op::Or: return !operand(1 - use.operand).lo;
      case Op::MulOrZero: {
        const ValueBounds factor = operand(0);
        return !(equal(factor.lo, 0) && equal(factor.hi, 0) && !factor.wild);
      }
      case Op::Less:
      case Op::LessEqual: {
        const ValueBounds outcome = boundsOf(use.user);
        return outcome.hi && !outcome.lo;
      }
      case Op::Spline: return mattersToSpline(graph_.tables().splines[user.attribute], use.operand, operand(0));
      default: return !losesExtremum(user, use.operand);
    }
  }

  static Value mattersToSpline(const Spline& spline, uint32_t operand, const ValueBounds& coordinate) {
    size_t first = spline.size();
    size_t last = 0;
    for (size_t i = 0; i < spline.size(); ++i) {
      if (spline[i].near.operand != operand && spline[i].far.operand != operand) continue;
      first = std::min(first, i);
      last = i;
    }
    return first > last ? coordinate.lo.truth(false) : bounds::mayReach(spline, first, last, coordinate);
  }

  /// Ties do not count, because they decide the sign of a zero.
  Value losesExtremum(const Node& user, uint32_t operand) {
    const bool lowWins = user.op == Op::Min || user.op == Op::Lesser;
    const auto beats = [&](const ValueBounds& a, const ValueBounds& b) {
      return lowWins ? bounds::ofComparison(Op::Less, a, b) : bounds::ofComparison(Op::Less, b, a);
    };
    const ValueBounds rival = boundsOf(user.operands[1 - operand]);
    const ValueBounds own = boundsOf(user.operands[operand]);
    const Value loses = beats(rival, own).lo;
    if (user.op == Op::Lesser || user.op == Op::Greater) return loses;

    const ValueBounds& first = operand == 0 ? own : rival;
    const Value end = known_[user.operands[2]];
    const Value surelyBeyond = !first.wild && (lowWins ? first.hi < end : first.lo > end);
    const Value possiblyBeyond = lowWins ? first.lo < end : first.hi > end;
    return operand == 0 ? loses && !possiblyBeyond : loses || surelyBeyond;
  }

  const Graph& graph_;
  const Demand& demand_;
  Builder& builder_;
  std::span<const Value> known_;
  std::vector<Id> followed_;
  std::unordered_map<Demand::ScopeId, Value> scopes_;
  std::unordered_map<Id, ValueBounds> bounds_;
};

}  // namespace

Graph guardCostlyOps(const Graph& graph) {
  const Demand demand(graph);
  const std::vector<bool> isCostly = dependsOn(graph, OpKind::Guarded);
  Users users(graph.size());
  for (Id id : graph.ids()) {
    for (Id operand : graph[id].operands) users[operand].push_back(id);
  }
  Builder builder(graph.emptySibling(), Folding::On);
  std::vector<Value> known(graph.size());
  // Whatever is cheap throughout can serve every guard, wherever it stands.
  for (bool costly : {false, true}) {
    for (Id id : graph.ids()) {
      if (isCostly[id] != costly) continue;
      const Node& node = graph[id];
      std::vector<Value> operands = mapOperands(node, known);
      if (node.kind() == OpKind::Guarded) {
        operands[0] =
            GuardBuilder(graph, demand, builder, known, nodesToFollow(graph, users, id)).holds(demand.scopeOf(id));
      }
      known[id] = builder.copy(node, operands);
    }
  }
  return builder.finish(mapOperands({.operands = graph.results}, known));
}

}  // namespace tuff::ir
