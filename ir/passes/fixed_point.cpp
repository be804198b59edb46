#include "ir/passes/fixed_point.h"

#include "ir/builder.h"

namespace tuff::ir {
namespace {

/// An integer times `units` of 2^-32.
struct FixedProduct {
  Value integer;
  Value units;
};

/// With up to 22 significant bits in the factor, binary64 holds the whole product. The units must be even, since a
/// fraction is converted as a signed number.
std::optional<FixedProduct> asFixedProduct(Value scaled) {
  if (scaled.node().op != Op::Mul || scaled.type() != Type::F64) return std::nullopt;
  const Value widened = scaled.operand(0);
  const double units = scaled.operand(1).node().constant().value_or(0) * 0x1p32;
  if (widened.node().op != Op::Convert || widened.operand(0).type() != Type::I32 || !(units > 0 && units < 0x1p31))
    return std::nullopt;
  const auto whole = static_cast<uint32_t>(units);
  if (whole != units || whole % 2 != 0 || whole >> std::countr_zero(whole) >= 1U << 22) return std::nullopt;
  return FixedProduct{widened.operand(0), widened.operand(0).like(units)};
}

}  // namespace

Graph locateInFixedPoint(const Graph& graph) {
  return rewrite(graph, [](Builder& builder, const Node& node, const std::vector<Value>& operands) {
    const bool isFraction = node.op == Op::Convert && operands[0].node().op == Op::Fraction;
    const std::optional product = isFraction            ? asFixedProduct(operands[0].operand(0))
                                  : node.op == Op::Word ? asFixedProduct(operands[0])
                                                        : std::nullopt;
    if (!product) return builder.copy(node, operands);
    const auto& [integer, units] = *product;
    if (!isFraction) return Value::apply(Op::IntMulHigh, {integer, units});
    const Value low = Value::apply(Op::IntMul, {integer, units});
    return Value::apply(Op::ShiftRight, {low, low.like(1)}).to(node.type) * 0x1p-31;
  });
}

}  // namespace tuff::ir
