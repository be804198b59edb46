#include "ir/pipeline.h"

#include "ir/passes/cell_tests.h"
#include "ir/passes/extrema.h"
#include "ir/passes/fixed_point.h"
#include "ir/passes/fold.h"
#include "ir/passes/guards.h"
#include "ir/passes/markers.h"
#include "ir/passes/outline.h"
#include "ir/passes/staging.h"
#include "ir/passes/threshold.h"
#include "ir/printer.h"
#include "ir/verifier.h"

namespace tuff::ir {

namespace {

/// Hashed noise has a precision of its own, and outweighs the arithmetic around it.
Type precisionOf(const Graph& function) {
  int narrowLead = 0;
  for (Id id : function.ids()) {
    if (function[id].op == Op::Convert && function[function[id].operands[0]].op == Op::IntMul)
      narrowLead += function[id].type == Type::F32 ? 1 : -1;
  }
  return narrowLead > 0 ? Type::F32 : function[function.results[0]].type;
}

}  // namespace

Schedule runPasses(const Graph& function, const PipelineOptions& options) {
  const auto* pass = kPassNames.begin();
  const auto finished = [&](const auto& result) {
    verify(result);
    if (options.observer) options.observer(*pass, print(result));
    ++pass;
  };
  const bool asksSolid = options.goal == Goal::Solid;

  finished(function);
  Graph graph = resolveMarkers(function);
  finished(graph);
  if (options.optimise) graph = fold(graph);
  finished(graph);
  if (asksSolid) graph = testAboveZero(graph, options.optimise ? Folding::On : Folding::Off);
  finished(graph);
  graph = outlineSearches(graph, options.optimise);
  finished(graph);

  Schedule schedule = cutIntoStages(graph, options.goal);
  schedule.precision = precisionOf(function);
  finished(schedule);
  if (options.optimise && schedule.stages[Stage::Blocks].results.size() == 1) addCellTests(schedule);
  finished(schedule);
  if (options.optimise) {
    for (Graph& stage : schedule.stages) stage = relaxExtrema(guardCostlyOps(stage));
    schedule.stages[Stage::Points] = locateInFixedPoint(schedule.stages[Stage::Points]);
  }
  finished(schedule);
  return schedule;
}

}  // namespace tuff::ir
