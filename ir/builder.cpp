#include "ir/builder.h"

#include "ir/number.h"
#include "ir/passes/dead_code.h"
#include "ir/passes/fold.h"

namespace tuff::ir {

Value Value::apply(Op op, std::initializer_list<Value> operands) {
  const Value last = *std::prev(operands.end());
  return last.builder_->make(op, resultType(op, last.type()), operands);
}

Value Value::like(double constant) const { return builder_->constant(constant, type()); }
Value Value::to(Type type) const { return type == this->type() ? *this : builder_->make(Op::Convert, type, {*this}); }
Value Value::truth(bool holds) const { return builder_->constant(holds ? 1 : 0, Type::Bool); }

Value Builder::make(Op op, Type type, std::span<const Value> operands, uint64_t attribute) {
  Node node{.op = op, .type = type, .attribute = attribute, .origin = origin_};
  if (folding_ == Folding::On) {
    if (const Value simpler = simplify(*this, node, operands); simpler.isSet()) return simpler;
  }
  node.operands.reserve(operands.size());
  for (Value operand : operands) node.operands.push_back(operand.id());
  const Value made(*this, graph_.add(std::move(node)));
  return folding_ == Folding::On ? foldByRange(made) : made;
}

Value Builder::copy(const Node& node, std::span<const Value> operands) {
  origin_ = node.origin;
  if (node.kind() == OpKind::Port) return port(node.op, node.attribute, node.type, node.range);
  return make(node.op, node.type, operands, node.attribute);
}

Value Builder::constant(double value, Type type) {
  const double held = std::isnan(value) ? std::numeric_limits<double>::quiet_NaN() : Number(type, value).value();
  return {*this, graph_.add({.op = Op::Constant, .type = type, .attribute = std::bit_cast<uint64_t>(held)})};
}

Value Builder::port(Op op, uint64_t slot, Type type, const Range& range) {
  return {*this, graph_.add({.op = op, .type = type, .attribute = slot, .range = range})};
}

Value Builder::spline(Value coordinate, std::span<const SplinePoint> points, std::span<const Value> values) {
  std::vector<SplinePoint> bound(points.begin(), points.end());
  std::vector<Value> operands{coordinate};
  for (size_t i = 0; i < bound.size(); ++i) {
    if (const auto constant = values[i].node().constant()) {
      bound[i].value = {.constant = toF32(*constant)};
    } else {
      bound[i].value = {.operand = static_cast<uint32_t>(operands.size())};
      operands.push_back(values[i]);
    }
  }
  const Spline pieces = piecesOf(bound);
  const std::string bytes(reinterpret_cast<const char*>(pieces.data()), std::span(pieces).size_bytes());
  return make(Op::Spline, Type::F32, operands, graph_.tables().splines.intern(pieces, bytes));
}

Value Builder::perlin(const NoiseStack& stack, Value x, Value y, Value z, Type type) {
  if (stack.layers.empty()) return constant(0, type);
  return make(Op::Perlin, type, {x.truth(true), x, y, z}, graph_.tables().stacks.intern(stack));
}

Graph Builder::finish(std::span<const Value> results) const {
  std::vector<Id> roots;
  for (Value result : results) roots.push_back(result.id());
  return keepLive(graph_, roots);
}

std::vector<Value> mapOperands(const Node& node, std::span<const Value> mapped) {
  std::vector<Value> operands;
  operands.reserve(node.operands.size());
  for (Id operand : node.operands) operands.push_back(mapped[operand]);
  return operands;
}

}  // namespace tuff::ir
