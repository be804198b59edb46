#include "explain/advice.h"

#include <algorithm>

#include "explain/game_model.h"
#include "frontend/schema.h"

namespace tuff::explain {
namespace {

using frontend::FunctionType;
using frontend::SourceId;
using enum frontend::FunctionType;

constexpr size_t kMaxEdits = 10;
/// Of the samples that are left.
constexpr double kLeastSaving = 0.01;

struct Edit {
  SourceId node = 0;
  /// Without one, the node is a marker to delete.
  std::optional<FunctionType> marker;
  double saving = 0;
};

class Adviser {
 public:
  Adviser(const frontend::SourceGraph& sources, std::span<const SourceId> order, const frontend::Merger& merger,
          GameModel model)
      : graph_(merger.graph), model_(std::move(model)), replay_(model_.replay()), nodes_(graph_.nodes.size()) {
    for (SourceId id : order) {
      Facts& facts = nodes_[merger.merged[id]];
      if (sources[id].type == Reference) {
        facts.name = sources[id].name;
      } else {
        facts.places.push_back(describe(sources[id].location));
      }
    }
    const std::span roots = graph_.roots;
    const std::vector<bool> atBlocks = reachedFrom(
        graph_, roots.first(1), [](FunctionType type) { return type == FlatCache || type == Interpolated; });
    // Aquifers and biomes do not interpolate.
    const std::vector<bool> elsewhere =
        reachedFrom(graph_, roots.subspan(1), [](FunctionType type) { return type == FlatCache; });
    const std::vector<bool> isShared = reachedFrom(graph_, roots.subspan(1), [](FunctionType) { return false; });
    const std::vector<ir::Axes> axes = frontend::deriveAll<ir::Axes>(graph_, frontend::axesOf);
    for (SourceId id = 0; id < nodes_.size(); ++id) {
      const frontend::SourceNode& node = graph_.nodes[id];
      Facts& facts = nodes_[id];
      facts.isOnlyAtCorners = !atBlocks[id] && !elsewhere[id];
      facts.isShared = isShared[id];
      facts.usesY = (axes[id] & ir::kAxisY) != 0;
      facts.interpolates = node.type == Interpolated || std::ranges::any_of(node.operands, [&](SourceId below) {
                             return nodes_[below].interpolates;
                           });
      for (size_t i = 1; node.type == Spline && i < node.operands.size(); ++i)
        nodes_[node.operands[i]].isSettled = true;
    }
  }

  Report run() {
    Report report{{"chunks", model_.chunks()}, {"samples_per_chunk", replay_.samples}, {"markers", describeMarkers()}};
    while (advice_.size() < kMaxEdits) {
      const Edit edit = bestOf([&](SourceId id) { return neutralEdits(id); });
      if (edit.saving <= kLeastSaving * replay_.samples) break;
      tryOut(edit, /*changesValues=*/false);
    }
    for (SourceId id = 0; id < nodes_.size(); ++id) {
      if (isIdle(id, replay_) && replay_.tallies[id].asks > 0) {
        model_.unwrap(id);
        nodes_[id].isSettled = true;
        advice_.push_back(describeEdit({id}, 0, /*changesValues=*/false));
      }
    }
    report["samples_after_neutral_advice"] = replay_.samples;
    for (FunctionType marker : {Interpolated, FlatCache}) {
      const Edit edit = bestOf([&](SourceId id) { return std::vector{coarserEdit(id, marker)}; });
      if (edit.saving > kLeastSaving * replay_.samples) tryOut(edit, /*changesValues=*/true);
    }
    report["advice"] = advice_;
    return report;
  }

 private:
  struct Facts {
    std::string name;
    Report places = Report::array();
    bool usesY = false;
    bool interpolates = false;
    /// Whether it is only ever asked where x and z are multiples of 4.
    bool isOnlyAtCorners = false;
    /// With the world's other functions.
    bool isShared = false;
    /// It has been edited, or is the value of a spline's point and so cannot be.
    bool isSettled = false;
  };

  Report describeNode(SourceId id) const {
    return {{"type", describe(graph_.nodes[id])},
            {"name", nodes_[id].name.empty() ? Report() : Report(nodes_[id].name)},
            {"places", nodes_[id].places}};
  }

  Report describeMarkers() const {
    Report markers = Report::array();
    const std::vector<bool> isUsed =
        reachedFrom(graph_, std::span(graph_.roots).first(1), [](FunctionType) { return false; });
    for (SourceId id = 0; id < nodes_.size(); ++id) {
      if (!isUsed[id] || !isMarker(graph_.nodes[id])) continue;
      const Tally& tally = replay_.tallies[id];
      const FunctionType type = graph_.nodes[id].type;
      const double fills = type == FlatCache      ? GameModel::kFlatColumns
                           : type == Interpolated ? static_cast<double>(model_.cornersInChunk())
                                                  : 0;
      const double samples = tally.samples + tally.fillSamples;
      const double misses = tally.asks - tally.hits + fills;
      markers.emplace_back(describeNode(id))
          .update({{"asks", tally.asks},
                   {"hits", tally.hits},
                   {"samples", samples},
                   {"spared", misses > 0 ? samples * (tally.hits - fills) / misses : 0}});
    }
    return markers;
  }

  /// Whether a marker that changes no value never hits. One that other functions share may hit for them.
  bool isIdle(SourceId id, const Replay& replay) const {
    const frontend::SourceNode& node = graph_.nodes[id];
    const bool isNeutral = node.type == CacheOnce || node.type == CacheAllInCell ||
                           (node.type == Cache2d && !nodes_[node.operands[0]].usesY);
    return isMarker(node) && isNeutral && !nodes_[id].isSettled && !nodes_[id].isShared && replay.tallies[id].hits == 0;
  }

  double savingOfFlatCache(SourceId id) const {
    const Tally& tally = replay_.tallies[id];
    return nodes_[id].usesY || tally.asks == 0
               ? 0
               : tally.samples - GameModel::kFlatColumns * (tally.samples - tally.repeatedInColumn) / tally.newColumns;
  }

  /// The lighter markers come last, to win a tie.
  std::vector<Edit> neutralEdits(SourceId id) const {
    const frontend::SourceNode& node = graph_.nodes[id];
    const Tally& tally = replay_.tallies[id];
    const Facts& facts = nodes_[id];
    if (node.type == FlatCache && facts.isOnlyAtCorners && !facts.isShared && !nodes_[node.operands[0]].usesY)
      return {{id, {}, tally.fillSamples * (1 - tally.asks / GameModel::kFlatColumns)}};
    return {{id, FlatCache, facts.isOnlyAtCorners ? savingOfFlatCache(id) : 0},
            {id, Cache2d, facts.usesY ? 0 : tally.repeatedInColumn},
            {id, CacheOnce, tally.repeated}};
  }

  Edit coarserEdit(SourceId id, FunctionType marker) const {
    const Tally& tally = replay_.tallies[id];
    if (tally.blockAsks == 0 || nodes_[id].interpolates) return {};
    return {id, marker,
            marker == FlatCache
                ? savingOfFlatCache(id)
                : tally.samples * (tally.blockAsks - static_cast<double>(model_.cornersInChunk())) / tally.asks};
  }

  /// The outermost wins a tie, since it also spares the arithmetic between.
  Edit bestOf(const std::function<std::vector<Edit>(SourceId)>& editsOf) const {
    Edit best;
    for (SourceId id = 0; id < nodes_.size(); ++id) {
      if (nodes_[id].isSettled) continue;
      for (const Edit& edit : editsOf(id)) {
        if (edit.saving > 0 && edit.saving >= best.saving * (1 - 1e-12)) best = edit;
      }
    }
    return best;
  }

  Report describeEdit(const Edit& edit, double counted, bool changesValues) const {
    return {{"action", edit.marker ? "add" : "delete"},
            {"marker", frontend::schemaOf(edit.marker.value_or(graph_.nodes[edit.node].type)).name},
            {"at", describeNode(edit.node)},
            {"from", nullptr},
            {"changes_values", changesValues},
            {"predicted_saving", edit.saving},
            {"counted_saving", counted}};
  }

  /// Replays with the edit. One that changes no value is kept, so that the next builds on it.
  void tryOut(const Edit& edit, bool changesValues) {
    GameModel edited = model_;
    edit.marker ? edited.wrap(edit.node, *edit.marker) : edited.unwrap(edit.node);
    Replay after = edited.replay();
    Report entry = describeEdit(edit, replay_.samples - after.samples, changesValues);
    if (changesValues) return advice_.push_back(entry);
    nodes_[edit.node].isSettled = true;
    if (after.samples >= replay_.samples) return;
    // A marker that this one leaves with nothing to do has been moved.
    for (SourceId id = 0; id < nodes_.size() && entry["from"].is_null(); ++id) {
      if (!edit.marker || !isIdle(id, after) || isIdle(id, replay_)) continue;
      entry.update({{"action", "move"}, {"from", describeNode(id)}});
      edited.unwrap(id);
      nodes_[id].isSettled = true;
    }
    advice_.push_back(entry);
    model_ = std::move(edited);
    replay_ = std::move(after);
  }

  const frontend::CanonicalGraph& graph_;
  GameModel model_;
  Replay replay_;
  std::vector<Facts> nodes_;
  Report advice_ = Report::array();
};

}  // namespace

Report adviseOnMarkers(frontend::Workspace& workspace, const frontend::World& world, SourceId root,
                       std::span<const SourceId> others, int64_t seed, const EngineOptions& options) try {
  if (workspace.game().isBinary32) throw Unmodelled("only games up to 26.2 are modelled");
  std::vector<SourceId> roots{root};
  roots.insert(roots.end(), others.begin(), others.end());
  const std::vector<SourceId> order = workspace.link(roots).order;
  const frontend::Merger merger = canonicalise(workspace.graph(), order, roots, frontend::References::Resolved);
  frontend::Noises noises(workspace.resources(), workspace.game(), world.algorithm);
  return Adviser(workspace.graph(), order, merger, GameModel({merger.graph, noises, world.shape}, seed, options)).run();
} catch (const Unmodelled& reason) {
  return {{"unmodelled", reason.what()}};
}

}  // namespace tuff::explain
