#include "ir/passes/fold.h"

#include <algorithm>

#include "ir/number.h"

namespace tuff::ir {
namespace {

const Range& range(Value value) { return value.node().range; }
bool same(Value a, Value b) { return a.id() == b.id(); }
bool isNeverZero(Value value) { return range(value).lo > 0 || range(value).hi < 0; }
/// A wild range is infinite both ways, so this is false if either may be NaN.
bool isAlwaysBelow(Value a, Value b) { return range(a).hi < range(b).lo; }

/// Adding -0 changes nothing. Adding +0 turns -0 into +0.
bool addsNothing(Value addend, Value other) { return addend.is(-0.0) || (addend.is(0.0) && isNeverZero(other)); }

bool hasExactReciprocal(Value divisor) {
  const double constant = divisor.node().constant().value_or(0);
  int exponent = 0;
  return std::abs(std::frexp(constant, &exponent)) == 0.5 && std::abs(exponent) < 100;
}

/// Doubling a tame number rounds nothing, so it can be left to a later constant factor. Octaves are made so.
Value mergeScalings(Value product, Value factor) {
  if (product.node().op != Op::Mul || !product.node().isTame() || !factor.node().constant()) return {};
  const Value first = product.operand(1);
  if (!hasExactReciprocal(first) || range(first).lo < 1) return {};
  const Value both = first * factor;
  return both.node().isTame() ? product.operand(0) * both : Value{};
}

Value evaluateConstants(Builder& builder, const Node& node, std::span<const Value> operands) {
  std::vector<double> constants;
  for (Value operand : operands) {
    const auto constant = operand.node().constant();
    if (!constant) return {};
    constants.push_back(*constant);
  }
  if (node.kind() == OpKind::Pure) return builder.constant(evaluate(node.op, node.type, constants), node.type);
  switch (node.op) {
    case Op::Spline:
      return builder.constant(evaluate(builder.graph().tables().splines[node.attribute], constants), node.type);
    case Op::FlatCache: return operands[0];
    // Mixing equal corners adds t * (c - c), which is the same for every t.
    case Op::Interpolated: return mix(operands[0].like(0), operands[0], operands[0]);
    default: return {};
  }
}

Value simplifyExtremum(Op op, Value a, Value b, Value declared) {
  const bool isMin = op == Op::Min;
  const auto alwaysBeats = [&](Value p, Value q) { return isMin ? isAlwaysBelow(p, q) : isAlwaysBelow(q, p); };
  if (same(a, b) || alwaysBeats(a, b) || alwaysBeats(a, declared)) return a;

  const double never = isMin ? -kInfinity : kInfinity;
  if (declared.is(never)) return alwaysBeats(b, a) ? b : Value{};
  // The shortcut is harmless if it is never taken, or if the declared end is a true one.
  const double end = declared.node().constant().value_or(-never);
  const auto staysWithin = [&](Value v) {
    return v.node().isTame() && (isMin ? range(v).lo >= end : range(v).hi <= end);
  };
  if (std::isnan(end) || staysWithin(a) || staysWithin(b)) return Value::apply(op, {a, b, a.like(never)});
  return {};
}

Value simplifyLogic(Op op, Value a, Value b) {
  const double neutral = op == Op::And ? 1 : 0;
  if (b.is(neutral) || a.is(1 - neutral) || same(a, b)) return a;
  if (a.is(neutral) || b.is(1 - neutral)) return b;
  const auto negates = [](Value p, Value q) { return p.node().op == Op::Not && same(p.operand(0), q); };
  return negates(a, b) || negates(b, a) ? a.like(1 - neutral) : Value{};
}

}  // namespace

Value simplify(Builder& builder, const Node& node, std::span<const Value> operands) {
  if (operands.empty()) return {};
  if (const Value constant = evaluateConstants(builder, node, operands); constant.isSet()) return constant;

  const Value a = operands[0];
  const Value b = operands.size() > 1 ? operands[1] : Value{};
  const Value none;
  switch (node.op) {
    case Op::Add: return addsNothing(b, a) ? a : addsNothing(a, b) ? b : none;
    case Op::IntAdd:
    case Op::Sub: return b.is(0.0) ? a : none;
    case Op::IntMul: return b.is(1) ? a : none;
    case Op::Mul: return b.is(1) ? a : a.is(1) ? b : mergeScalings(a, b);
    case Op::MulOrZero: return a.is(0.0) || a.is(-0.0) ? a.like(0) : isNeverZero(a) ? a * b : none;
    case Op::Div: return hasExactReciprocal(b) ? a * (1 / b) : none;
    case Op::Abs: return range(a).lo > 0 || a.node().op == Op::Abs ? a : none;
    case Op::Lesser: return same(a, b) || isAlwaysBelow(a, b) || b.is(kInfinity) ? a : isAlwaysBelow(b, a) ? b : none;
    case Op::Greater: return same(a, b) || isAlwaysBelow(b, a) || b.is(-kInfinity) ? a : isAlwaysBelow(a, b) ? b : none;
    case Op::Min:
    case Op::Max: return simplifyExtremum(node.op, a, b, operands[2]);
    case Op::AddRepeated: return range(operands[2]).hi <= 0 ? a : none;
    case Op::Convert: {
      const bool undoesWidening =
          a.node().op == Op::Convert && a.type() == Type::F64 && a.operand(0).type() == node.type;
      return undoesWidening ? a.operand(0) : none;
    }
    case Op::Less: return a.is(kInfinity) || b.is(-kInfinity) ? a.truth(false) : none;
    case Op::And:
    case Op::Or: return simplifyLogic(node.op, a, b);
    case Op::Neg:
    case Op::Not: return a.node().op == node.op ? a.operand(0) : none;
    case Op::Select: return a.is(1) || same(b, operands[2]) ? b : a.is(0) ? operands[2] : none;
    default: return none;
  }
}

Value foldByRange(Value value) {
  // A range does not know which zero it holds.
  const bool isPinned = range(value).lo == range(value).hi && (value.type() == Type::Bool || range(value).lo != 0);
  return isPinned ? value.like(range(value).lo) : value;
}

Graph fold(const Graph& graph) {
  return rewrite(graph, [](Builder& builder, const Node& node, const std::vector<Value>& operands) {
    return builder.copy(node, operands);
  });
}

}  // namespace tuff::ir
