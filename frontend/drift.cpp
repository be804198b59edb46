#include "frontend/drift.h"
#include <ranges>
#include "frontend/place.h"

namespace tuff::frontend {

using ir::Op;
using ir::Value;

DriftingCoordinate separateDrift(Value coordinate) {
  std::vector<Value> steps;
  for (;
       coordinate.node().op == Op::Add || (coordinate.node().op == Op::Mul && coordinate.operand(1).node().constant());
       coordinate = coordinate.operand(0))
    steps.push_back(coordinate);

  Value drift = narrowed(coordinate).like(0);
  double factor = 0;
  for (Value step : steps | std::views::reverse) {
    const Value other = step.operand(1);
    if (step.node().op == Op::Add && other.node().op == Op::Cache && other.node().attribute == kDriftMark) {
      const Value distance = narrowed(other.operand(0));
      drift = factor == 0 ? distance : Value::apply(Op::MulAdd, {drift, drift.like(factor), distance});
      factor = 1;
      continue;
    }
    coordinate = Value::apply(step.node().op, {coordinate, other});
    if (step.node().op == Op::Mul && factor != 0) factor *= other.node().constant().value_or(1);
  }
  return {coordinate, drift, coordinate.like(factor)};
}

}  // namespace tuff::frontend
