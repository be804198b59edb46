#pragma once

#include <initializer_list>
#include <span>

#include "ir/formulas/spline.h"

namespace tuff::ir {

/// Evaluates a pure op. A double holds a value of any type exactly, with 0 and 1 for truth values.
double evaluate(Op op, Type type, std::span<const double> operands);
double evaluate(const Spline& spline, std::span<const double> operands);

/// The type of a pure op other than `Convert`, given that of its last operand.
constexpr Type resultType(Op op, Type last) { return infoOf(op).signature[0] == 'b' ? Type::Bool : last; }

/// A term that is evaluated on the spot, at its own precision.
class Number : public TermBase {
 public:
  Number(Type type, double value);

  static Number apply(Op op, std::initializer_list<Number> operands);
  Number like(double constant) const { return {type_, constant}; }
  Number to(Type type) const { return {type, value_}; }
  Number truth(bool holds) const { return {Type::Bool, holds ? 1.0 : 0.0}; }
  Type type() const { return type_; }
  double value() const { return value_; }

 private:
  Type type_;
  double value_;
};

}  // namespace tuff::ir
