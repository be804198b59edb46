#include "ir/number.h"

#include <algorithm>
#include <array>

namespace tuff::ir {
namespace {

constexpr size_t kMaxPureOperands = 3;

template <class F>
double arithmetic(Op op, std::span<const double> wide) {
  std::array<F, kMaxPureOperands> in{};
  std::ranges::transform(wide, in.begin(), [](double value) { return static_cast<F>(value); });
  switch (op) {
    case Op::Convert: return in[0];
    case Op::Add: return in[0] + in[1];
    case Op::Sub: return in[0] - in[1];
    case Op::Mul: return in[0] * in[1];
    case Op::Div: return in[0] / in[1];
    case Op::MulAdd: return std::fma(in[0], in[1], in[2]);
    case Op::Neg: return -in[0];
    case Op::Sqrt: return sqrt(in[0]);
    case Op::Floor: return floor(in[0]);
    case Op::Abs: return abs(in[0]);
    default: return composite<F>(op, in);
  }
}

uint32_t integerArithmetic(Op op, std::span<const double> operands) {
  if (op == Op::Word && std::isnan(operands[0])) return 0;
  if (op == Op::Word) return static_cast<uint32_t>(std::bit_cast<uint64_t>(wordCarrier(operands[0])));
  if (op == Op::IntMulHigh) return static_cast<int64_t>(operands[0]) * static_cast<int64_t>(operands[1]) >> 32;
  const auto a = static_cast<uint32_t>(static_cast<int32_t>(operands[0]));
  const auto b = static_cast<uint32_t>(static_cast<int32_t>(operands[1]));
  return op == Op::IntAdd ? a + b : op == Op::IntMul ? a * b : op == Op::Xor ? a ^ b : a >> b % 32;
}

double truth(bool holds) { return holds ? 1 : 0; }

}  // namespace

double evaluate(Op op, Type type, std::span<const double> operands) {
  switch (op) {
    case Op::Less: return truth(operands[0] < operands[1]);
    case Op::LessEqual: return truth(operands[0] <= operands[1]);
    case Op::Equal: return truth(operands[0] == operands[1]);
    case Op::And: return truth(operands[0] != 0 && operands[1] != 0);
    case Op::Or: return truth(operands[0] != 0 || operands[1] != 0);
    case Op::Not: return truth(operands[0] == 0);
    case Op::Select: return operands[0] != 0 ? operands[1] : operands[2];
    default: break;
  }
  if (type == Type::I32) return static_cast<int32_t>(integerArithmetic(op, operands));
  return type == Type::F32 ? arithmetic<float>(op, operands) : arithmetic<double>(op, operands);
}

double evaluate(const Spline& spline, std::span<const double> operands) {
  const float coordinate = toF32(operands[0]);
  const SplinePiece& piece = *std::prev(std::ranges::upper_bound(spline, coordinate, {}, &SplinePiece::from));
  const auto valueOf = [&](SplineValue value) {
    return value.operand == 0 ? value.constant : toF32(operands[value.operand]);
  };
  return evaluatePiece(piece.shape, valueOf(piece.near), valueOf(piece.far), coordinate);
}

Number::Number(Type type, double value) : type_(type), value_(type == Type::F32 ? toF32(value) : value) {}

Number Number::apply(Op op, std::initializer_list<Number> operands) {
  std::array<double, kMaxPureOperands> values{};
  std::ranges::transform(operands, values.begin(), &Number::value);
  const Type type = resultType(op, std::prev(operands.end())->type());
  return {type, evaluate(op, type, values)};
}

}  // namespace tuff::ir
