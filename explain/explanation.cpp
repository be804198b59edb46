#include "explain/explanation.h"

#include <algorithm>
#include <numeric>

#include "explain/advice.h"
#include "explain/costs.h"
#include "explain/game_model.h"

namespace tuff::explain {
namespace {

using frontend::SourceId;

/// How many nodes a function has as it is written, with equal ones merged, and with every reference written out.
Report describeMerging(frontend::Workspace& workspace, SourceId root) {
  const std::vector<SourceId> order = workspace.link({&root, 1}).order;
  const auto [graph, merged] = canonicalise(workspace.graph(), order, {&root, 1}, frontend::References::Resolved);
  const std::vector<double> sizes =
      frontend::deriveAll<double>(graph, [](const frontend::SourceNode&, std::span<const double> below) {
        return std::min(1e300, std::reduce(below.begin(), below.end(), 1.0));
      });
  std::vector<Report> places(graph.nodes.size());
  size_t written = 0;
  for (SourceId id : order) {
    const frontend::SourceNode& node = workspace.graph()[id];
    written += node.type == frontend::FunctionType::Reference ? 0 : 1;
    if (namesNoise(node) || node.type == frontend::FunctionType::Spline || isMarker(node))
      places[merged[id]].push_back(describe(node.location));
  }
  Report repeated = Report::array();
  for (SourceId id = 0; id < places.size(); ++id) {
    if (places[id].size() > 1) repeated.push_back({{"type", describe(graph.nodes[id])}, {"places", places[id]}});
  }
  return {{"written", written},
          {"distinct", graph.nodes.size()},
          {"expanded", sizes[graph.roots[0]]},
          {"repeated", repeated}};
}

}  // namespace

std::map<std::string, SourceId> soundFields(frontend::Workspace& workspace, const frontend::World& world) {
  std::map<std::string, SourceId> fields;
  for (const std::string& name : frontend::routerFieldNames()) {
    if (!world.settings || !world.findField(name)) continue;
    const SourceId field = workspace.select(world, name);
    if (std::ranges::count(workspace.link({&field, 1}).order, field) > 0) fields[name] = field;
  }
  return fields;
}

Explanation explainFunction(frontend::Workspace& workspace, const frontend::World& world,
                            const std::optional<std::string>& function, int64_t seed, const EngineOptions& options) {
  const SourceId root = workspace.select(world, function);
  const std::string name = function.value_or(workspace.isOneFunction() ? "the function" : "final_density");
  std::vector<frontend::Diagnostic> warnings;
  const frontend::CanonicalGraph graph = workspace.prepare(workspace.gather({&root, 1}), world, warnings);
  frontend::Noises noises(workspace.resources(), workspace.game(), world.algorithm);
  const SourceCosts costs(workspace.game(),
                          {graph, noises, world.shape, {.isPerBlock = frontend::isAskedPerBlock(name)}}, seed, options);

  std::vector<SourceId> others;
  for (const auto& [field, id] : soundFields(workspace, world)) {
    if (field != name) others.push_back(id);
  }
  return {{{"function", name},
           {"game", workspace.game().name},
           {"us_per_chunk", costs.secondsPerChunk() * 1e6},
           {"stages", costs.stages()},
           {"functions", costs.functions(name)},
           {"lines", costs.lines()},
           {"merged", describeMerging(workspace, root)},
           {"folded", costs.folded()},
           {"pruned", costs.pruned(world.shape)},
           {"in_game", adviseOnMarkers(workspace, world, root, others, seed, options)}},
          costs.graphviz()};
}

}  // namespace tuff::explain
