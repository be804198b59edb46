#include "jit/steps.h"

#include <algorithm>
#include <set>

#include "ir/analysis.h"

namespace tuff::jit {
namespace {

using ir::Id;
using ir::Op;

/// LLVM's time grows faster than a function's size.
constexpr size_t kMaxLoopNodes = 160;
/// Noise that finds its cell in each row has many values live at once, which a cut sends through memory.
constexpr size_t kMaxLocatingLoopNodes = 400;

/// Such noise ends in a long chain, behind which a second row finds idle units. That gains a tenth and doubles the
/// code, so it is for stages that are quick to compile.
constexpr size_t kMaxInterleavedNodes = 2048;

bool isRoutine(const ir::Node& node) { return node.kind() != ir::OpKind::Pure && !isLeaf(node); }

bool findsCell(const ir::Node& node) { return node.op == Op::Word || node.op == Op::IntMulHigh; }

/// In binary64, or as `locateInFixedPoint` leaves it.
bool isFraction(const ir::Graph& stage, Id id) {
  const auto first = [&](Id user) { return stage[user].operands[0]; };
  return stage[id].op == Op::Fraction ||
         (stage[id].op == Op::ShiftRight && stage[first(id)].op == Op::IntMul && isLeaf(stage[first(first(id))]));
}

/// The operands that a routine takes from buffers.
std::span<const Id> bufferedOperands(const ir::Graph& stage, const ir::Node& routine) {
  std::span<const Id> operands = routine.operands;
  if (isColumnPerlin(stage, routine)) operands = operands.first(1);
  return routine.kind() == ir::OpKind::Guarded && !hasGuard(stage, routine) ? operands.subspan(1) : operands;
}

/// Round n is a loop and then some routines. Routines run as early as they can, which makes the rounds few. Other nodes
/// run as late as they can, which keeps most of them in registers. A node that no step needs has no round.
std::vector<std::optional<size_t>> assignRounds(const ir::Graph& stage) {
  std::vector<size_t> earliest(stage.size());
  for (Id id : stage.ids()) {
    for (Id operand : stage[id].operands) {
      earliest[id] = std::max(earliest[id], earliest[operand] + (isRoutine(stage[operand]) ? 1 : 0));
    }
  }
  std::vector<std::optional<size_t>> rounds(stage.size());
  const auto needBy = [&](Id id, size_t round) { rounds[id] = std::min(rounds[id].value_or(round), round); };
  const size_t lastRound = std::ranges::max(earliest) + 1;
  for (Id result : stage.results) {
    if (!isLeaf(stage[result])) needBy(result, lastRound);
  }
  for (Id id : stage.ids() | std::views::reverse) {
    const ir::Node& node = stage[id];
    if (isRoutine(node)) rounds[id] = earliest[id];
    const std::optional<size_t> round = rounds[id];
    if (!round) continue;
    for (Id operand : isRoutine(node) ? bufferedOperands(stage, node) : node.operands) {
      if (isRoutine(node) || !isLeaf(stage[operand])) needBy(operand, *round);
    }
  }
  return rounds;
}

/// For each node, the one integer row input on which alone it varies from row to row, if there is such. What a routine
/// or a result reads is needed in every row.
std::vector<std::optional<Id>> findRuns(const ir::Graph& stage) {
  std::vector<bool> isExposed(stage.size());
  for (Id id : stage.results) isExposed[id] = true;
  for (Id id : stage.ids()) {
    for (Id operand : stage[id].operands) isExposed[operand] = isExposed[operand] || isRoutine(stage[id]);
  }
  std::vector<std::optional<Id>> runs(stage.size());
  for (Id id : stage.ids()) {
    if (stage[id].kind() != ir::OpKind::Pure || isExposed[id]) continue;
    std::set<std::optional<Id>> followed;
    for (Id operand : stage[id].operands) {
      const ir::Node& node = stage[operand];
      if (node.op == Op::Constant || node.op == Op::ColumnInput) continue;
      followed.insert(node.op == Op::RowInput && node.type == ir::Type::I32 ? operand : runs[operand]);
    }
    if (followed.size() == 1) runs[id] = *followed.begin();
  }
  return runs;
}

/// Finding a noise's cell is one long chain of slow instructions, and the noise another. Apart, each loop is short
/// enough for the processor to overlap its rows. Moves the first kind to the front, and returns how many they are.
size_t putLocatingFirst(const ir::Graph& stage, std::span<Id> loop) {
  std::set<Id> locating;
  for (Id id : loop | std::views::reverse) {
    const ir::Node& node = stage[id];
    if (findsCell(node) || (node.op == Op::Convert && isFraction(stage, node.operands[0]))) locating.insert(id);
    if (locating.contains(id)) locating.insert(node.operands.begin(), node.operands.end());
  }
  return std::ranges::stable_partition(loop, [&](Id id) { return locating.contains(id); }).begin() - loop.begin();
}

std::vector<Step> orderSteps(const ir::Graph& stage, std::span<const std::optional<Id>> runs) {
  std::map<Id, std::vector<Id>> byRuns;
  std::map<std::pair<size_t, bool>, std::vector<Id>> groups;
  const std::vector<std::optional<size_t>> rounds = assignRounds(stage);
  for (Id id : stage.ids()) {
    if (const std::optional<size_t> round = rounds[id])
      (runs[id] ? byRuns[*runs[id]] : groups[{*round, isRoutine(stage[id])}]).push_back(id);
  }

  std::vector<Step> steps;
  for (const auto& [input, ids] : byRuns) {
    for (size_t i = 0; i < ids.size(); ++i) {
      if (i % kMaxLoopNodes == 0) steps.push_back({.runsOf = input});
      steps.back().nodes.push_back(ids[i]);
    }
  }
  std::unordered_map<Id, size_t> loopOf;
  for (auto& [key, ids] : groups) {
    const bool locates = std::ranges::any_of(ids, [&](Id id) { return findsCell(stage[id]); });
    const size_t most = locates ? kMaxLocatingLoopNodes : kMaxLoopNodes;
    size_t cut = 0;
    for (size_t i = 0; i < ids.size(); ++i) {
      if (key.second) {
        steps.push_back({.routine = ids[i]});
        continue;
      }
      if (i % most == 0) cut = i + putLocatingFirst(stage, std::span(ids).subspan(i, std::min(most, ids.size() - i)));
      if (i % most == 0 || i == cut) steps.emplace_back();
      steps.back().nodes.push_back(ids[i]);
      loopOf[ids[i]] = steps.size() - 1;
    }
  }
  for (size_t number = 0; number < stage.results.size(); ++number) {
    if (const auto loop = loopOf.find(stage.results[number]); loop != loopOf.end()) {
      steps[loop->second].results.push_back(number);
      continue;
    }
    if (steps.empty() || steps.back().routine || steps.back().runsOf || steps.back().results.size() >= kMaxLoopNodes)
      steps.emplace_back();
    steps.back().results.push_back(number);
  }
  return steps;
}

/// For each node, the last step that reads it from a buffer, or 0 for none.
std::vector<size_t> findLastReads(const ir::Graph& stage, const std::vector<Step>& steps) {
  std::vector<size_t> lastRead(stage.size());
  std::vector<size_t> writtenBy(stage.size());
  for (size_t number = 0; number < steps.size(); ++number) {
    const Step& step = steps[number];
    if (step.routine) {
      writtenBy[*step.routine] = number;
      for (Id operand : bufferedOperands(stage, stage[*step.routine])) lastRead[operand] = number;
    }
    const auto readInLoop = [&](Id id) {
      if (!isLeaf(stage[id]) && writtenBy[id] != number) lastRead[id] = number;
    };
    for (Id id : step.nodes) {
      writtenBy[id] = number;
      std::ranges::for_each(stage[id].operands, readInLoop);
    }
    for (size_t result : step.results) readInLoop(stage.results[result]);
  }
  return lastRead;
}

}  // namespace

bool hasGuard(const ir::Graph& stage, const ir::Node& node) { return stage[node.operands[0]].constant() != 1.0; }

StepPlan planSteps(const ir::Graph& stage, bool usesRuns) {
  StepPlan plan{.bufferOf = std::vector(stage.size(), StepPlan::kNoBuffer),
                .runsOf = usesRuns ? findRuns(stage) : std::vector<std::optional<Id>>(stage.size())};
  plan.steps = orderSteps(stage, plan.runsOf);
  if (stage.size() <= kMaxInterleavedNodes &&
      std::ranges::any_of(stage.ids(), [&](Id id) { return findsCell(stage[id]); }))
    plan.rowsTogether = 2;
  const std::vector<size_t> lastRead = findLastReads(stage, plan.steps);
  std::vector<std::vector<size_t>> freedAfter(plan.steps.size());
  std::vector<size_t> free;
  const auto allocate = [&](Id id) {
    if (lastRead[id] == 0) return;
    if (free.empty()) free.push_back(plan.bufferCount++);
    plan.bufferOf[id] = free.back();
    free.pop_back();
    freedAfter[lastRead[id]].push_back(plan.bufferOf[id]);
  };
  for (size_t number = 0; number < plan.steps.size(); ++number) {
    const Step& step = plan.steps[number];
    if (step.routine) allocate(*step.routine);
    std::ranges::for_each(step.nodes, allocate);
    free.insert(free.end(), freedAfter[number].begin(), freedAfter[number].end());
  }
  return plan;
}

}  // namespace tuff::jit
