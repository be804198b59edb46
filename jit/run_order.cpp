#include "jit/run_order.h"

#include <algorithm>

namespace tuff::jit {
namespace {

using ir::Id;
using ir::Op;
using Places = std::map<Id, size_t>;

/// Gives each node that has no place in `fixed` the last one that its users allow.
Places placeLate(const ir::Graph& stage, const RunPlan& runs, std::span<const Id> round, const Places& fixed) {
  Places places;
  for (Id id : round) places[id] = fixed.contains(id) ? fixed.at(id) : runs.all.size();
  const auto needBy = [&](Id id, size_t place) {
    if (places.contains(id) && !fixed.contains(id)) places[id] = std::min(places[id], place);
  };
  std::set<size_t> numbers;
  for (Id id : round) {
    if (const std::optional<size_t> number = runs.numberOf[id]; number && numbers.insert(*number).second) {
      for (Id key : runs.all[*number].keys) needBy(key, *number);
    }
  }
  for (Id id : round | std::views::reverse) {
    for (Id operand : stage[id].operands) needBy(operand, places[id]);
  }
  return places;
}

bool givesFraction(const ir::Graph& stage, const ir::Node& node) {
  return (node.op == Op::Convert ? stage[node.operands[0]] : node).op == Op::Fraction;
}

}  // namespace

Places placeAmongRuns(const ir::Graph& stage, const RunPlan& runs, std::span<const Id> round) {
  Places fixed;
  // A noise ends by scaling and bounding its sum.
  std::set<Id> endings;
  for (Id id : round) {
    if (const std::optional<size_t> number = runs.numberOf[id]) fixed[id] = *number;
    if (stage[id].op == Op::Bounded) endings.insert(stage[id].operands[0]);
  }
  const auto after = [&](const Places& places, Id id) {
    return places.contains(id) ? places.at(id) + (runs.numberOf[id] ? 1 : 0) : 0;
  };

  const Places deadlines = placeLate(stage, runs, round, fixed);
  for (Id id : round) {
    size_t earliest = 0;
    for (Id operand : stage[id].operands) earliest = std::max(earliest, after(fixed, operand));
    if (earliest > 0) fixed.emplace(id, std::min(deadlines.at(id), earliest + endings.count(id)));
  }

  Places places = placeLate(stage, runs, round, fixed);
  for (Id id : round) {
    // It shares a floor with its cell.
    if (!runs.numberOf[id] && givesFraction(stage, stage[id]) && places.contains(stage[id].operands[0]))
      places[id] = after(places, stage[id].operands[0]);
  }
  return places;
}

}  // namespace tuff::jit
