#include "jit/steps.h"

#include <algorithm>
#include <set>

#include "ir/analysis.h"
#include "jit/run_order.h"
#include "jit/step_buffers.h"

namespace tuff::jit {
namespace {

using ir::Id;
using ir::Op;

/// LLVM's time grows faster than a function's size.
constexpr size_t kMaxLoopNodes = 160;
/// Noise that finds its cell in each row has many values live at once, which a cut sends through memory.
constexpr size_t kMaxLocatingLoopNodes = 400;

/// Such noise ends in a long chain, behind which a second row finds idle units. That gains a tenth and doubles the
/// code, so it is for stages that are quick to compile, and that do not overlap their noises as `placeAmongRuns` does.
constexpr size_t kMaxInterleavedNodes = 2048;

bool isRoutine(const ir::Node& node) { return node.kind() != ir::OpKind::Pure && !isLeaf(node); }

bool findsCell(const ir::Node& node) { return node.op == Op::Word || node.op == Op::IntMulHigh; }

/// In binary64, or as `locateInFixedPoint` leaves it.
bool isFraction(const ir::Graph& stage, Id id) {
  const auto first = [&](Id user) { return stage[user].operands[0]; };
  return stage[id].op == Op::Fraction ||
         (stage[id].op == Op::ShiftRight && stage[first(id)].op == Op::IntMul && isLeaf(stage[first(first(id))]));
}

/// Round n is a loop and then some routines. Routines run as early as they can, which makes the rounds few. Other nodes
/// run as late as they can, which keeps most of them in registers. A node that no step needs has no round.
Rounds assignRounds(const ir::Graph& stage) {
  std::vector<size_t> earliest(stage.size());
  for (Id id : stage.ids()) {
    for (Id operand : stage[id].operands) {
      earliest[id] = std::max(earliest[id], earliest[operand] + (isRoutine(stage[operand]) ? 1 : 0));
    }
  }
  Rounds rounds(stage.size());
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

class StepOrder {
 public:
  StepOrder(const ir::Graph& stage, const RunPlan& runs) : stage_(stage), runs_(runs) {}

  std::vector<Step> make(const Rounds& rounds) && {
    std::map<size_t, std::vector<Id>> prepared;
    std::map<size_t, std::pair<std::vector<Id>, std::vector<Id>>> byRound;
    for (Id id : stage_.ids()) {
      const std::optional<size_t> round = rounds[id];
      if (!round) continue;
      auto& [fused, routines] = byRound[*round];
      const std::optional<size_t> number = runs_.numberOf[id];
      const bool isPrepared = number && runs_.all[*number].keys.empty();
      (isPrepared ? prepared[*number] : isRoutine(stage_[id]) ? routines : fused).push_back(id);
    }
    for (const auto& [number, ids] : prepared) addVisits(number, ids);
    for (const auto& [fused, routines] : std::views::values(byRound)) {
      addRound(fused);
      for (Id id : routines) steps_.push_back({.routine = id});
    }
    addResults();
    return std::move(steps_);
  }

 private:
  void addRound(std::span<const Id> ids) {
    std::map<size_t, std::pair<std::vector<Id>, std::vector<Id>>> parts;
    for (const auto& [id, place] : placeAmongRuns(stage_, runs_, ids))
      (runs_.numberOf[id] ? parts[place].second : parts[place].first).push_back(id);
    for (auto& [place, part] : parts) {
      auto& [before, followers] = part;
      addLoops(before, /*splitsLocating=*/followers.empty());
      if (followers.empty()) continue;
      if (!endsInPlainLoop()) steps_.emplace_back();
      steps_.back().watchedRuns = place;
      addVisits(place, followers);
    }
  }

  void addLoops(std::span<Id> ids, bool splitsLocating) {
    const bool locates = std::ranges::any_of(ids, [&](Id id) { return findsCell(stage_[id]); });
    const size_t most = locates ? kMaxLocatingLoopNodes : kMaxLoopNodes;
    size_t cut = 0;
    for (size_t i = 0; i < ids.size(); ++i) {
      if (i % most == 0 && splitsLocating)
        cut = i + putLocatingFirst(stage_, ids.subspan(i, std::min(most, ids.size() - i)));
      if (i % most == 0 || i == cut) steps_.emplace_back();
      steps_.back().nodes.push_back(ids[i]);
      loopOf_[ids[i]] = steps_.size() - 1;
    }
  }

  void addVisits(size_t number, std::span<const Id> ids) {
    for (size_t i = 0; i < ids.size(); ++i) {
      if (i % kMaxLoopNodes == 0) steps_.push_back({.visitedRuns = number});
      steps_.back().nodes.push_back(ids[i]);
    }
  }

  void addResults() {
    for (size_t number = 0; number < stage_.results.size(); ++number) {
      if (const auto loop = loopOf_.find(stage_.results[number]); loop != loopOf_.end()) {
        steps_[loop->second].results.push_back(number);
        continue;
      }
      if (!endsInPlainLoop() || steps_.back().results.size() >= kMaxLoopNodes) steps_.emplace_back();
      steps_.back().results.push_back(number);
    }
  }

  bool endsInPlainLoop() const { return !steps_.empty() && !steps_.back().routine && !steps_.back().visitedRuns; }

  const ir::Graph& stage_;
  const RunPlan& runs_;
  std::vector<Step> steps_;
  std::unordered_map<Id, size_t> loopOf_;
};

}  // namespace

bool hasGuard(const ir::Graph& stage, const ir::Node& node) { return stage[node.operands[0]].constant() != 1.0; }

std::span<const Id> bufferedOperands(const ir::Graph& stage, const ir::Node& routine) {
  std::span<const Id> operands = routine.operands;
  if (isColumnPerlin(stage, routine)) operands = operands.first(1);
  return routine.kind() == ir::OpKind::Guarded && !hasGuard(stage, routine) ? operands.subspan(1) : operands;
}

StepPlan planSteps(const ir::Graph& stage, bool usesRuns) {
  const Rounds rounds = assignRounds(stage);
  StepPlan plan{.runs = usesRuns ? findRuns(stage, rounds) : RunPlan(stage.size())};
  plan.steps = StepOrder(stage, plan.runs).make(rounds);

  const bool watches = std::ranges::any_of(plan.steps, [](const Step& step) { return step.watchedRuns.has_value(); });
  if (stage.size() <= kMaxInterleavedNodes && !watches &&
      std::ranges::any_of(stage.ids(), [&](Id id) { return findsCell(stage[id]); }))
    plan.rowsTogether = 2;
  assignBuffers(stage, plan);
  return plan;
}

}  // namespace tuff::jit
