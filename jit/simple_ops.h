// The ops that are a few instructions on any target.
#pragma once

#include <limits>

#include "ir/graph.h"
#include "jit/function.h"

namespace tuff::jit {

inline Value wordOf(const ir::Node& operand, const Value& value) {
  const bool fits = operand.isTame() && operand.range.lo >= INT32_MIN && operand.range.hi <= INT32_MAX;
  if (fits && operand.type == ir::Type::F32)
    return (operand.op == ir::Op::Floor ? value : floor(value)).to(value.function().i32());
  // The low bits of a NaN depend on the processor and on where it came from.
  return Value::apply(ir::Op::Word, {toF64(operand.isTame() ? value : select(equal(value, value), value, 0))});
}

inline Value applyPure(const ir::Graph& stage, const ir::Node& node, std::span<const Value> in) {
  if (node.op == ir::Op::Convert) return in[0].to(in[0].function().typeOf(node.type));
  if (node.op == ir::Op::Word) return wordOf(stage[node.operands[0]], in[0]);
  if (in.size() == 1) return Value::apply(node.op, {in[0]});
  return in.size() == 2 ? Value::apply(node.op, {in[0], in[1]}) : Value::apply(node.op, {in[0], in[1], in[2]});
}

/// As a sampler gives it, with a single NaN.
inline Value finalValue(const ir::Node& node, const Value& value) {
  return node.isTame() ? toF64(value)
                       : select(equal(value, value), toF64(value), std::numeric_limits<double>::quiet_NaN());
}

inline Value seedWord(const Value& layers) {
  Function& f = layers.function();
  return Array(layers, f.byte()).fixed().field(offsetof(SeededLayer, word), f.i32())[0].splat(f.lanes());
}

inline Value lookUp(const Array& samples, const Value& size, const Value& places) {
  return samples.gather(select(places >= 0 && places < size, places, size - 1));
}

}  // namespace tuff::jit
