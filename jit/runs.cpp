#include "jit/runs.h"

#include <llvm/ADT/IntEqClasses.h>

#include <algorithm>
#include <map>

namespace tuff::jit {
namespace {

using ir::Id;
using ir::Op;

/// Less work than this would not pay for comparing keys, and for a loop of its own.
constexpr size_t kMinNodesForKeys = 12;

enum class Role : uint8_t {
  Other,
  /// The same in every row.
  Uniform,
  /// A row input or a key.
  Cell,
  /// Varies with cells alone.
  Follower,
};

class RunFinder {
 public:
  RunFinder(const ir::Graph& stage, const Rounds& rounds)
      : stage_(stage), rounds_(rounds), roles_(stage.size()), depths_(stage.size()), noises_(stage.size()) {}

  RunPlan find() {
    classify();
    std::map<std::pair<size_t, Id>, std::vector<Id>> members;
    for (Id id : stage_.ids()) {
      if (roles_[id] >= Role::Cell) members[{depths_[id], noises_.findLeader(id)}].push_back(id);
    }
    RunPlan plan(stage_.size());
    std::map<Id, Runs> byLeader;
    for (const auto& [place, ids] : members) {
      const Runs& runs = byLeader[place.second] = runsOf(ids, byLeader);
      auto followers = ids | std::views::filter([&](Id id) { return roles_[id] == Role::Follower; });
      if (static_cast<size_t>(std::ranges::distance(followers)) < (runs.keys.empty() ? 1 : kMinNodesForKeys)) continue;
      for (Id id : followers) plan.numberOf[id] = plan.all.size();
      plan.all.push_back(runs);
    }
    return plan;
  }

 private:
  void classify() {
    // What a routine or a result reads is needed in every row.
    std::vector<bool> isExposed(stage_.size());
    for (Id id : stage_.results) isExposed[id] = true;
    for (Id id : stage_.ids()) {
      for (Id operand : stage_[id].operands)
        isExposed[operand] = isExposed[operand] || stage_[id].kind() != ir::OpKind::Pure;
    }
    for (Id id : stage_.ids()) {
      const ir::Node& node = stage_[id];
      for (Id operand : node.operands) depths_[id] = std::max(depths_[id], depths_[operand]);
      if (node.op == Op::Constant || node.op == Op::ColumnInput) {
        roles_[id] = Role::Uniform;
      } else if (node.op == Op::RowInput && node.type == ir::Type::I32) {
        roles_[id] = Role::Cell;
      } else if (!isExposed[id] && followsCells(id)) {
        roles_[id] = Role::Follower;
        for (Id operand : node.operands) {
          if (roles_[operand] >= Role::Cell && depths_[operand] == depths_[id]) noises_.join(id, operand);
        }
      } else if (node.op == Op::Word || node.op == Op::Floor) {
        roles_[id] = Role::Cell;
        ++depths_[id];
      }
    }
  }

  bool followsCells(Id id) const {
    const auto allows = [&](Id operand) {
      return roles_[operand] != Role::Other && (depths_[operand] == 0 || rounds_[operand] == rounds_[id]);
    };
    const std::vector<Id>& operands = stage_[id].operands;
    return stage_[id].kind() == ir::OpKind::Pure && rounds_[id] && std::ranges::all_of(operands, allows) &&
           std::ranges::any_of(operands, [&](Id operand) { return roles_[operand] != Role::Uniform; });
  }

  /// A noise's own cells, and those of the earlier ones whose work it reads.
  Runs runsOf(std::span<const Id> noise, const std::map<Id, Runs>& earlier) const {
    Runs runs;
    for (Id id : noise) {
      if (roles_[id] == Role::Cell) {
        (depths_[id] == 0 ? runs.rowInputs : runs.keys).insert(id);
        continue;
      }
      for (Id operand : stage_[id].operands) {
        if (roles_[operand] < Role::Cell || depths_[operand] == depths_[id]) continue;
        const Runs& read = earlier.at(noises_.findLeader(operand));
        runs.rowInputs.insert(read.rowInputs.begin(), read.rowInputs.end());
        runs.keys.insert(read.keys.begin(), read.keys.end());
      }
    }
    return runs;
  }

  const ir::Graph& stage_;
  const Rounds& rounds_;
  std::vector<Role> roles_;
  /// The most keys on any path to each node. More than one means a warp within a warp.
  std::vector<size_t> depths_;
  /// Cells and their followers of one depth that have to do with each other.
  llvm::IntEqClasses noises_;
};

}  // namespace

RunPlan findRuns(const ir::Graph& stage, const Rounds& rounds) { return RunFinder(stage, rounds).find(); }

}  // namespace tuff::jit
