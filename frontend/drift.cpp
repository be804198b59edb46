#include "frontend/drift.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "frontend/place.h"

namespace tuff::frontend {

using ir::Op;
using ir::Value;

namespace {

/// Beyond this a drift could overflow binary32, so it is left in the coordinate.
constexpr double kMaxGrowth = 0x1p40;

bool addsDrift(Value step) {
  const ir::Node& other = step.operand(1).node();
  return step.node().op == Op::Add && other.op == Op::Cache && other.attribute == kDriftMark;
}

bool isLinearStep(Value step) {
  return step.node().op == Op::Add || (step.node().op == Op::Mul && step.operand(1).node().constant());
}

double factorOf(Value step) { return step.node().op == Op::Mul ? step.operand(1).node().constant().value_or(1) : 1; }

}  // namespace

DriftingCoordinate separateDrift(Value coordinate) {
  std::vector<Value> steps;
  for (Value step = coordinate; isLinearStep(step); step = step.operand(0)) steps.push_back(step);
  while (!steps.empty() && !addsDrift(steps.back())) steps.pop_back();

  double growth = 1;
  for (Value step : steps) growth *= std::max(1.0, std::abs(factorOf(step)));
  if (growth > kMaxGrowth) steps.clear();

  Value steady = steps.empty() ? coordinate : steps.back().operand(0);
  Value drift = narrowed(steady).like(0);
  double factor = 0;
  for (Value step : steps | std::views::reverse) {
    const Value other = step.operand(1);
    if (addsDrift(step)) {
      const Value distance = narrowed(other.operand(0));
      drift = factor == 0 ? distance : Value::apply(Op::MulAdd, {drift, drift.like(factor), distance});
      factor = 1;
    } else {
      steady = Value::apply(step.node().op, {steady, other});
      factor *= factorOf(step);
    }
  }
  return {steady, drift, steady.like(factor)};
}

}  // namespace tuff::frontend
