#include "viewer/inspector.h"

#include <fmt/format.h>

#include <ranges>

#include "explain/explanation.h"
#include "ir/interpreter.h"
#include "ir/number.h"

namespace tuff::viewer {

using explain::Report;
using frontend::FunctionType;
using frontend::SourceId;
using frontend::SourceNode;

Inspector::Inspector(frontend::Workspace& workspace, const frontend::World& world, SourceId shown,
                     const std::string& shownName)
    : workspace_(workspace), world_(world) {
  std::map<std::string, SourceId> fields = explain::soundFields(workspace, world);
  fields[shownName] = shown;
  std::vector<SourceId> roots;
  for (const auto& [name, field] : fields) roots.push_back(field);
  graph_ = workspace.gather(roots);
  for (size_t number = 0; const auto& [name, field] : fields) {
    const SourceId root = graph_.roots[number++];
    if (field == shown || graph_.nodes[root].type != FunctionType::Constant) named_.emplace_back(name, root);
  }
  // What a function of the library is made of has the line that called it, but is not the author's.
  std::vector<std::set<int>> callsAbove(graph_.nodes.size());
  std::map<std::string, SourceId> others;
  for (auto id = static_cast<SourceId>(graph_.nodes.size()); id-- > 0;) {
    const SourceNode& node = graph_.nodes[id];
    const bool isInner = node.type == FunctionType::Library && !callsAbove[id].insert(node.location.line).second;
    for (SourceId operand : node.operands) callsAbove[operand].insert(callsAbove[id].begin(), callsAbove[id].end());
    callsAbove[id].clear();
    const bool isOfScript = node.location.line > 0 && node.location.path.empty() && !node.location.text;
    if (node.type == FunctionType::Reference) others[node.name] = id;
    if (isOfScript && !isInner && (namesNoise(node) || node.type == FunctionType::Library))
      others[fmt::format("{} ({}:{})", node.name, std::filesystem::path(*node.location.file).filename().string(),
                         node.location.line)] = id;
  }
  named_.insert(named_.end(), others.begin(), others.end());
}

std::vector<std::string> Inspector::names() const {
  const auto all = named_ | std::views::keys;
  return {all.begin(), all.end()};
}

ir::Graph Inspector::lower(const std::string& name) const {
  const auto found = std::ranges::find(named_, name, &decltype(named_)::value_type::first);
  if (found == named_.end()) throw frontend::InputError({}, fmt::format("there is no function '{}'", name));
  return workspace_.lower(world_, {graph_.nodes, {found->second}}, {.isPerBlock = frontend::isAskedPerBlock(name)})
      .graph;
}

Report Inspector::inspect(Position block, int64_t seed) {
  if (!all_) {
    frontend::CanonicalGraph asked{graph_.nodes};
    places_.clear();
    const auto ask = [&](SourceId id) {
      if (places_.try_emplace(id, asked.roots.size()).second) asked.roots.push_back(id);
    };
    for (const auto& [name, id] : named_) ask(id);
    for (SourceId id = 0; id < graph_.nodes.size(); ++id) {
      if (graph_.nodes[id].type != FunctionType::Spline) continue;
      ask(id);
      std::ranges::for_each(graph_.nodes[id].operands, ask);
    }
    all_ = workspace_.lower(world_, asked).graph;
  }
  std::vector<double> values(all_->results.size());
  ir::makeInterpreter(*all_, seed)->points({&block, 1}, values);
  const auto valueOf = [&](SourceId id) { return values[places_.at(id)]; };

  Report report{{"functions", Report::array()}, {"splines", Report::array()}};
  for (const auto& [name, id] : named_) {
    // These fields mix their corners in another order.
    double value = valueOf(id);
    if (frontend::isAskedPerBlock(name)) ir::makeInterpreter(lower(name), seed)->points({&block, 1}, {&value, 1});
    report["functions"].push_back({{"name", name}, {"value", value}});
  }
  std::set<SourceId> pending(graph_.roots.begin(), graph_.roots.end());
  while (!pending.empty()) {
    const SourceId id = pending.extract(std::prev(pending.end())).value();
    if (graph_.nodes[id].type == FunctionType::Spline) {
      report["splines"].push_back(describeSpline(id, valueOf, pending));
    } else {
      pending.insert(graph_.nodes[id].operands.begin(), graph_.nodes[id].operands.end());
    }
  }
  return report;
}

/// Points whose values are functions stand where those are at this block. Only the two beside the input count.
Report Inspector::describeSpline(SourceId id, const std::function<double(SourceId)>& valueOf,
                                 std::set<SourceId>& pending) const {
  const SourceNode& node = graph_.nodes[id];
  const double input = valueOf(node.operands[0]);
  std::vector<ir::SplinePoint> points;
  Report knots = Report::array();
  for (size_t i = 1; i < node.operands.size(); ++i) {
    points.push_back({ir::toF32(node.numbers[2 * i - 2]),
                      ir::toF32(node.numbers[2 * i - 1]),
                      {0, ir::toF32(valueOf(node.operands[i]))}});
    knots.push_back({points.back().location, points.back().value.constant});
  }
  const size_t passed =
      std::ranges::count_if(points, [&](const ir::SplinePoint& point) { return point.location <= input; });
  pending.insert({node.operands[0], node.operands[passed], node.operands[std::min(passed + 1, points.size())]});

  const auto [first, last] = std::ranges::minmax(points, {}, &ir::SplinePoint::location);
  const double from = std::min<double>(first.location, input);
  const double to = std::max<double>(last.location, input);
  const double margin = to > from ? (to - from) / 16 : 1;
  constexpr int kSteps = 96;
  std::set<double> places;
  for (int step = 0; step <= kSteps && std::isfinite(to - from); ++step)
    places.insert(std::lerp(from - margin, to + margin, static_cast<double>(step) / kSteps));
  for (const ir::SplinePoint& point : points) places.insert(point.location);
  const ir::Spline pieces = ir::piecesOf(points);
  Report curve = Report::array();
  for (double at : places) curve.push_back({at, ir::evaluate(pieces, std::array<double, 1>{ir::toF32(at)})});
  return {{"place", explain::shortPlace(explain::describe(node.location))},
          {"of", explain::describe(graph_.nodes[node.operands[0]])},
          {"input", input},
          {"value", valueOf(id)},
          {"points", knots},
          {"curve", curve}};
}

}  // namespace tuff::viewer
