#include "ir/passes/derivative.h"

#include <utility>

#include "ir/formulas/elementary.h"
#include "ir/walk.h"

namespace tuff::ir {
namespace {

// A slope that is unset is 0, which keeps whatever ignores the variable out of the result.

Value plus(Value a, Value b) { return !a.isSet() ? b : b.isSet() ? a + b : a; }
Value negated(Value slope) { return slope.isSet() ? -slope : slope; }
Value times(Value slope, Value factor) { return slope.isSet() ? slope * factor : slope; }

Value choose(Value test, Value yes, Value no) {
  if (!yes.isSet() && !no.isSet()) return {};
  return select(test, yes.isSet() ? yes : no.like(0), no.isSet() ? no : yes.like(0));
}

/// For whichever of two values is less.
Value ofLesser(Value a, Value b, Value slopeA, Value slopeB) {
  return choose(a < b, slopeA, choose(b < a, slopeB, times(plus(slopeA, slopeB), a.like(0.5))));
}

/// Adding a constant that leaves no bit for a fraction is how the library rounds.
bool rounds(Value addend) {
  return std::abs(addend.node().constant().value_or(0)) == (addend.type() == Type::F32 ? 0x1p23 : 0x1p52);
}

class Differentiator {
 public:
  Differentiator(Builder& builder, Value variable) : builder_(builder), variable_(variable) {
    slopes_[variable.id()] = variable.like(1);
  }

  Value slopeOf(Value value) {
    const Id root = value.id();
    const auto operandsOf = [&](Id id) {
      return id <= variable_.id() || slopes_.contains(id) ? std::span<const Id>()
                                                          : std::span(builder_.graph()[id].operands);
    };
    for (Id id : postorder({&root, 1}, operandsOf)) {
      if (!slopes_.contains(id)) slopes_.emplace(id, id < variable_.id() ? Value() : derive({builder_, id}));
    }
    return slopes_.at(root);
  }

  bool needsCurvature = false;

 private:
  /// For a truth value, this gives what holds around the position: two values that vary are equal nowhere else.
  Value derive(Value value) {
    const Node& node = value.node();
    std::vector<Value> in;
    std::vector<Value> slopes;
    for (Id operand : node.operands) {
      in.emplace_back(builder_, operand);
      slopes.push_back(slopes_.at(operand));
    }
    if (node.type == Type::I32 || std::ranges::none_of(slopes, &Value::isSet)) return {};
    const auto test = [&](size_t number) { return slopes[number].isSet() ? slopes[number] : in[number]; };
    switch (node.op) {
      case Op::Equal: return in[0].id() == in[1].id() ? Value() : value.truth(false);
      case Op::Not: return !test(0);
      case Op::And:
      case Op::Or: return Value::apply(node.op, {test(0), test(1)});
      case Op::Select:
        return node.type == Type::Bool ? select(test(0), test(1), test(2)) : choose(test(0), slopes[1], slopes[2]);
      case Op::Spline: return slopeOf(expandSpline(builder_.graph().tables().splines[node.attribute], in));
      case Op::Perlin: return ofPerlin(node, in, slopes);
      default: return ofArithmetic(value, in, slopes);
    }
  }

  Value ofArithmetic(Value value, std::span<const Value> in, std::span<const Value> slopes) {
    const Value a = in[0];
    switch (value.node().op) {
      case Op::Cache:
      case Op::Fraction: return slopes[0];
      case Op::Convert: return a.type() == Type::Bool ? Value() : slopes[0].to(value.type());
      case Op::Neg: return -slopes[0];
      case Op::Add:
      case Op::Sub:
        if (rounds(in[1])) return {};
        return plus(slopes[0], value.node().op == Op::Add ? slopes[1] : negated(slopes[1]));
      case Op::MulOrZero:
      case Op::Mul: return plus(times(slopes[0], in[1]), times(slopes[1], a));
      case Op::MulAdd: return plus(plus(times(slopes[0], in[1]), times(slopes[1], a)), slopes[2]);
      case Op::Div: return plus(slopes[0], negated(times(slopes[1], value))) / in[1];
      case Op::Square: return slopes[0] * (a + a);
      case Op::Abs: return slopes[0] * signOf(a);
      // At the tip of a cone the operand's slope is 0 too.
      case Op::Sqrt: return slopes[0] / greater(value + value, 0x1p-60);
      case Op::Lesser:
      case Op::Greater:
        return value.node().op == Op::Lesser ? ofLesser(a, in[1], slopes[0], slopes[1])
                                             : ofLesser(in[1], a, slopes[0], slopes[1]);
      case Op::Min: return choose(a < in[2], slopes[0], ofLesser(a, in[1], slopes[0], slopes[1]));
      case Op::Max: return choose(a > in[2], slopes[0], ofLesser(in[1], a, slopes[0], slopes[1]));
      case Op::Bounded: return choose(in[1] <= a && a <= in[2], slopes[0], {});
      case Op::ClampedMix: return slopeOf(mix(clamp(a, 0, 1), in[1], in[2]));
      case Op::AddRepeated: return plus(slopes[0], times(slopes[1], in[2]));
      case Op::Squeeze: return times(slopeOf(clamp(a, -1, 1)), 0.5 - clamp(a, -1, 1) * clamp(a, -1, 1) / 8);
      default: return {};
    }
  }

  static Value expandSpline(const Spline& spline, std::span<const Value> in) {
    const auto valueOf = [&](SplineValue value) {
      return value.operand == 0 ? in[0].like(value.constant) : in[value.operand];
    };
    Value all;
    for (const auto& [from, shape, near, far] : spline) {
      const PieceShape<Value> constants{in[0].like(shape.start), in[0].like(shape.width), in[0].like(shape.nearTangent),
                                        in[0].like(shape.farTangent)};
      const Value piece = evaluatePiece(constants, valueOf(near), valueOf(far), in[0]);
      all = all.isSet() ? select(in[0] < from, all, piece) : piece;
    }
    return all;
  }

  Value ofPerlin(const Node& node, std::span<const Value> in, std::span<const Value> slopes) {
    Value sum;
    for (int axis = 0; axis < 3; ++axis) {
      if (!slopes[1 + axis].isSet()) continue;
      NoiseStack stack = builder_.graph().tables().stacks[node.attribute];
      for (NoiseLayer& layer : stack.layers) {
        needsCurvature |= std::exchange(layer.slopeAxis, axis) >= 0;
        layer.amplitude *= layer.frequencies[axis];
      }
      sum = plus(sum, builder_.perlin(stack, in[1], in[2], in[3], node.type) * slopes[1 + axis].to(node.type));
    }
    return sum;
  }

  Builder& builder_;
  Value variable_;
  std::unordered_map<Id, Value> slopes_;
};

}  // namespace

std::optional<Value> differentiate(Builder& builder, Value value, Value variable) {
  Differentiator differentiator(builder, variable);
  const Value slope = differentiator.slopeOf(value);
  if (differentiator.needsCurvature) return std::nullopt;
  return slope.isSet() ? slope : value.like(0);
}

}  // namespace tuff::ir
