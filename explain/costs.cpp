#include "explain/costs.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace tuff::explain {
namespace {

using frontend::FunctionType;
using frontend::SourceId;

bool isCostly(const ir::Node& node) { return node.kind() == ir::OpKind::Guarded || node.kind() == ir::OpKind::Routine; }

Report costliestFirst(Report rows) {
  std::stable_sort(rows.begin(), rows.end(), [](const Report& a, const Report& b) { return a["share"] > b["share"]; });
  return rows;
}

double mostSamples(std::span<const Cost> costs) {
  double most = 0;
  for (const Cost& cost : costs) most = std::max(most, cost.samples + cost.skipped);
  return most;
}

/// Inside the quotes of a label.
std::string escapedForDot(std::string text) {
  RE2::GlobalReplace(&text, R"(["\\])", R"(\\\0)");
  RE2::GlobalReplace(&text, "&", "&amp;");
  return text;
}

}  // namespace

SourceCosts::SourceCosts(const frontend::Game& game, const frontend::Subject& subject, int64_t seed,
                         const EngineOptions& options)
    : graph_(subject.graph), parts_(graph_.nodes.size()) {
  const std::unique_ptr<frontend::Lowering> lowering = frontend::Lowering::forGame(game, subject);
  const ir::Graph function = lowering->builder().finish(lowering->lower(graph_.roots[0]));
  for (SourceId id = 0; id < parts_.size(); ++id) {
    if (const ir::Value value = lowering->firstValueOf(id); value.isSet()) parts_[id].value = value.node();
  }
  profile_ = profileSolid(function, subject.shape, seed, options);
  gatherCosts(function);
  sumUpwards();
}

void SourceCosts::gatherCosts(const ir::Graph& function) {
  for (ir::Id id : function.ids()) {
    if (isCostly(function[id])) parts_[function[id].origin].isDropped = true;
  }
  seconds_ = profile_.drivingSeconds;
  for (Stage stage : ir::allStages()) {
    const ir::Graph& ops = profile_.schedule.stages[stage];
    for (ir::Id id : ops.ids()) {
      const Cost& cost = profile_.costs[stage][id];
      seconds_ += cost.seconds;
      if (ir::isCellStage(stage) || ops[id].origin == ir::kNoOrigin) continue;
      Part& part = parts_[ops[id].origin];
      part.ownSeconds += cost.seconds;
      part.isDropped &= !isCostly(ops[id]);
      const bool isOp = isCostly(ops[id]) || ops[id].kind() == ir::OpKind::Pure;
      if (isOp && (!part.stage || cost.seconds > part.costliest.seconds))
        std::tie(part.stage, part.costliest) = std::pair(stage, cost);
    }
  }
  // The test of a search is timed with the search.
  for (const ir::Search& search : function.tables().searches) {
    for (ir::Id id : search.test.ids()) {
      if (isCostly(search.test[id]) && search.test[id].origin != ir::kNoOrigin)
        parts_[search.test[id].origin].isDropped = false;
    }
  }
}

void SourceCosts::sumUpwards() {
  std::vector<int> users(parts_.size());
  for (const frontend::SourceNode& node : graph_.nodes) {
    for (SourceId operand : node.operands) ++users[operand];
  }
  for (SourceId id = 0; id < parts_.size(); ++id) {
    Part& part = parts_[id];
    part.totalSeconds = part.ownSeconds;
    for (SourceId operand : graph_.nodes[id].operands) {
      part.totalSeconds += parts_[operand].totalSeconds / users[operand];
      if (!part.stage && !part.isDropped)
        std::tie(part.stage, part.costliest) = std::pair(parts_[operand].stage, parts_[operand].costliest);
    }
  }
}

Report SourceCosts::row(SourceId id, double seconds) const {
  const auto& [value, stage, costliest, own, total, isDropped] = parts_[id];
  std::string axes;
  for (int axis = 0; value && axis < 3; ++axis) {
    if ((value->axes >> axis & 1) != 0) axes += "xyz"[axis];
  }
  return {{"place", describe(graph_.nodes[frontend::targetOf(graph_, id)].location)},
          {"type", describe(graph_.nodes[frontend::targetOf(graph_, id)])},
          {"axes", axes},
          {"range", value && value->isTame() ? Report{value->range.lo, value->range.hi} : Report()},
          {"stage", stage ? Report(ir::nameOf(*stage)) : Report()},
          {"samples_per_chunk", costliest.samples},
          {"share", seconds / seconds_}};
}

Report SourceCosts::stages() const {
  Report rows{{{"name", "between kernels"},
               {"ops", 0},
               {"samples_per_chunk", 0},
               {"share", profile_.drivingSeconds / seconds_}}};
  for (Stage stage : ir::allStages()) {
    const std::vector<Cost>& costs = profile_.costs[stage];
    if (costs.empty()) continue;
    const double seconds =
        std::transform_reduce(costs.begin(), costs.end(), 0.0, std::plus(), std::mem_fn(&Cost::seconds));
    rows.push_back({{"name", ir::nameOf(stage)},
                    {"ops", costs.size()},
                    {"samples_per_chunk", mostSamples(costs)},
                    {"share", seconds / seconds_}});
  }
  return costliestFirst(rows);
}

Report SourceCosts::functions(const std::string& rootName) const {
  // A node belongs to the last named function that reaches it through no other.
  std::vector<SourceId> owners(parts_.size(), graph_.roots[0]);
  std::vector<double> ownSeconds(parts_.size());
  for (auto id = static_cast<SourceId>(parts_.size()); id-- > 0;) {
    if (graph_.nodes[id].type == FunctionType::Reference) owners[id] = id;
    ownSeconds[owners[id]] += parts_[id].ownSeconds;
    for (SourceId operand : graph_.nodes[id].operands) owners[operand] = owners[id];
  }
  Report rows = Report::array();
  for (SourceId id = 0; id < parts_.size(); ++id) {
    if (owners[id] != id) continue;
    const frontend::SourceNode& node = graph_.nodes[id];
    Report& entry = rows.emplace_back(Report{{"name", node.type == FunctionType::Reference ? node.name : rootName}});
    entry.update(row(id, ownSeconds[id]));
    entry["total_share"] = parts_[id].totalSeconds / seconds_;
  }
  return costliestFirst(rows);
}

Report SourceCosts::lines() const {
  struct Line {
    SourceId shown = 0;
    double seconds = 0;
  };
  std::map<std::pair<std::string_view, int>, Line> all;
  for (SourceId id = 0; id < parts_.size(); ++id) {
    const frontend::SourceNode& node = graph_.nodes[id];
    if (!node.location.file || node.type == FunctionType::Constant || node.type == FunctionType::Reference) continue;
    Line& line = all.try_emplace({*node.location.file, node.location.line}, Line{id}).first->second;
    line.seconds += parts_[id].ownSeconds;
    // A line stands for its outermost part, unless a noise outweighs the arithmetic around it.
    const FunctionType before = graph_.nodes[line.shown].type;
    if (before == FunctionType::Term || parts_[line.shown].ownSeconds < line.seconds / 2) line.shown = id;
  }
  Report rows = Report::array();
  for (const auto& [place, line] : all) rows.push_back(row(line.shown, line.seconds));
  return costliestFirst(rows);
}

Report SourceCosts::folded() const {
  const auto constantOf = [&](SourceId id) {
    const std::optional<ir::Node>& value = parts_[id].value;
    return value && value->isTame() && value->range.lo == value->range.hi ? Report(value->range.lo) : Report();
  };
  Report rows = Report::array();
  std::set<std::string> seen;
  for (SourceId id = 0; id < parts_.size(); ++id) {
    const frontend::SourceNode& node = graph_.nodes[id];
    const bool isWritten = node.type != FunctionType::Reference && node.type < FunctionType::At;
    if (!isWritten || !(parts_[id].isDropped || (!node.operands.empty() && !constantOf(id).is_null()))) continue;
    const Report row{{"place", describe(node.location)}, {"type", describe(node)}, {"value", constantOf(id)}};
    // A loop in a script makes many of one line.
    if (seen.insert(textOf(row)).second) rows.push_back(row);
  }
  return rows;
}

Report SourceCosts::pruned(const WorldShape& shape) const {
  double samples = 0;
  double skipped = 0;
  for (Stage stage : ir::allStages()) {
    const ir::Graph& ops = profile_.schedule.stages[stage];
    for (ir::Id id : ops.ids()) {
      if (ops[id].op != ir::Op::Perlin) continue;
      const auto layers = static_cast<double>(ops.tables().stacks[ops[id].attribute].layers.size());
      samples += layers * profile_.costs[stage][id].samples;
      skipped += layers * profile_.costs[stage][id].skipped;
    }
  }
  const size_t blocks = shape.chunks(0, 0).volume();
  const CellShape cell = profile_.schedule.layout.cell;
  return {
      {"blocks", blocks},
      {"blocks_evaluated", mostSamples(profile_.costs[Stage::Blocks]) + mostSamples(profile_.costs[Stage::BaseBlocks])},
      {"corners", profile_.costs[Stage::Corners].empty() ? 0 : blocks / cell.width / cell.width / cell.height},
      {"corners_evaluated", mostSamples(profile_.costs[Stage::Corners])},
      {"noise_samples", samples},
      {"noise_samples_guarded_away", skipped}};
}

std::string SourceCosts::graphviz() const {
  std::string text =
      "digraph tuff {\n  rankdir=BT\n  node [shape=box, style=\"filled,rounded\", fontname=\"sans-serif\", "
      "fontsize=10]\n";
  // Constants and the insides of the library would crowd it, so what they read goes to their users.
  std::vector<std::set<SourceId>> standIns(parts_.size());
  for (SourceId id = 0; id < parts_.size(); ++id) {
    const frontend::SourceNode& node = graph_.nodes[id];
    for (SourceId operand : node.operands) standIns[id].insert(standIns[operand].begin(), standIns[operand].end());
    if (node.type == FunctionType::Term || (node.type == FunctionType::Constant && id != graph_.roots[0])) continue;
    const double share = parts_[id].totalSeconds / seconds_;
    text += fmt::format(R"(  n{} [label="{}\n{}\n{:.1f}%", fillcolor="0.06 {:.2f} 1", penwidth={}])"
                        "\n",
                        id, escapedForDot(frontend::withoutControls(describe(node))),
                        escapedForDot(shortPlace(describe(node.location))), 100 * share, 0.8 * std::sqrt(share),
                        node.type == FunctionType::Reference ? 3 : 1);
    for (SourceId operand : std::exchange(standIns[id], {id})) text += fmt::format("  n{} -> n{}\n", operand, id);
  }
  return text + "}\n";
}

}  // namespace tuff::explain
