#include "jit/step_buffers.h"

#include <algorithm>
#include <map>
#include <utility>

#include "runtime/program.h"

namespace tuff::jit {
namespace {

using ir::Id;

/// For each node, the last step that reads it from a buffer, or 0 for none.
std::vector<size_t> findLastReads(const ir::Graph& stage, const StepPlan& plan) {
  const std::vector<Step>& steps = plan.steps;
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
    if (step.watchedRuns) std::ranges::for_each(plan.runs.all[*step.watchedRuns].keys, readInLoop);
    for (size_t result : step.results) readInLoop(stage.results[result]);
  }
  return lastRead;
}

class BufferAssigner {
 public:
  BufferAssigner(const ir::Graph& stage, StepPlan& plan)
      : stage_(stage), plan_(plan), lastRead_(findLastReads(stage, plan)), lastReadIn_(plan.steps.size()) {}

  void assign() {
    plan_.bufferOf.assign(stage_.size(), StepPlan::kNoBuffer);
    plan_.bufferCount = (plan_.runs.all.size() + kMaxRows - 1) / kMaxRows;
    for (size_t number = 0; number < plan_.steps.size(); ++number) {
      const Step& step = plan_.steps[number];
      if (step.routine) allocate(*step.routine);
      for (Id id : step.nodes) {
        // Rows that go together may be one and the same.
        if (!step.visitedRuns && plan_.rowsTogether == 1) vacateOperands(id, lastReadIn_[number]);
        allocate(id);
      }
      for (Id id : lastReadIn_[number]) free_.push_back(plan_.bufferOf[id]);
      for (auto& [type, buffers] : std::exchange(vacated_, {}))
        free_.insert(free_.end(), buffers.begin(), buffers.end());
    }
  }

 private:
  /// A loop reads a value once in each row. It may then write another in its place, which is in the cache.
  void vacateOperands(Id id, std::set<Id>& lastRead) {
    for (Id operand : stage_[id].operands) {
      if (!plan_.runs.numberOf[operand] && lastRead.erase(operand) != 0)
        vacated_[stage_[operand].type].push_back(plan_.bufferOf[operand]);
    }
  }

  void allocate(Id id) {
    if (lastRead_[id] == 0) return;
    std::vector<size_t>& buffers = vacated_[stage_[id].type].empty() ? free_ : vacated_[stage_[id].type];
    if (buffers.empty()) buffers.push_back(plan_.bufferCount++);
    plan_.bufferOf[id] = buffers.back();
    buffers.pop_back();
    lastReadIn_[lastRead_[id]].insert(id);
  }

  const ir::Graph& stage_;
  StepPlan& plan_;
  std::vector<size_t> lastRead_;
  /// By step.
  std::vector<std::set<Id>> lastReadIn_;
  std::vector<size_t> free_;
  /// Those that the current loop has done with. Only values of the same type have their rows in the same places.
  std::map<ir::Type, std::vector<size_t>> vacated_;
};

}  // namespace

void assignBuffers(const ir::Graph& stage, StepPlan& plan) { BufferAssigner(stage, plan).assign(); }

}  // namespace tuff::jit
