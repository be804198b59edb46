#include "runtime/climate_index.h"

#include <map>
#include <ranges>
#include <set>

namespace tuff {
namespace {

constexpr size_t kMaxParts = 16;
constexpr size_t kFanOut = 4;

int64_t squaredGap(int32_t value, int32_t least, int32_t greatest) {
  const int64_t gap = std::max({value - greatest, least - value, 0});
  return gap * gap;
}

int64_t squaredDistance(const ClimateBox& box, const Climate& climate) {
  int64_t sum = int64_t{box.offset} * box.offset;
  for (size_t axis = 0; axis < kClimateAxes; ++axis)
    sum += squaredGap(climate[axis], box.least[axis], box.greatest[axis]);
  return sum;
}

bool holds(const ClimateBox& box, const Climate& climate) {
  bool isInside = true;
  for (size_t axis = 0; axis < kClimateAxes; ++axis)
    isInside &= box.least[axis] <= climate[axis] && climate[axis] <= box.greatest[axis];
  return isInside;
}

void include(ClimateBox& bounds, const ClimateBox& box) {
  for (size_t axis = 0; axis < kClimateAxes; ++axis) {
    bounds.least[axis] = std::min(bounds.least[axis], box.least[axis]);
    bounds.greatest[axis] = std::max(bounds.greatest[axis], box.greatest[axis]);
  }
  bounds.offset = std::min(bounds.offset, box.offset);
}

}  // namespace

ClimateIndex::ClimateIndex(std::span<const ClimateBox> entries) {
  std::vector<Node> all;
  std::map<std::pair<int32_t, int32_t>, std::vector<Node>> byDepth;
  for (const ClimateBox& entry : entries) {
    Node leaf = all.emplace_back(
        Node{{entry.least, entry.greatest, std::abs(entry.offset)}, static_cast<uint32_t>(all.size())});
    leaf.bounds.least[kDepth] = -kFurthestClimate;
    leaf.bounds.greatest[kDepth] = kFurthestClimate;
    byDepth[{entry.least[kDepth], entry.greatest[kDepth]}].push_back(leaf);
  }
  isPartedByDepth_ = byDepth.size() <= kMaxParts;
  if (!isPartedByDepth_) {
    addPart(std::move(all), -kFurthestClimate, kFurthestClimate);
    return;
  }
  for (auto& [depths, leaves] : byDepth) addPart(std::move(leaves), depths.first, depths.second);
}

void ClimateIndex::addPart(std::vector<Node> leaves, int32_t least, int32_t greatest) {
  Part part{least, greatest};
  for (size_t axis = 0; axis < kClimateAxes; ++axis) {
    std::set<int32_t> edges{INT32_MIN, INT32_MAX};
    for (const Node& leaf : leaves) edges.insert({leaf.bounds.least[axis], leaf.bounds.greatest[axis] + 1});
    part.edges[axis].assign(edges.begin(), edges.end());
  }
  nodes_.push_back(join(leaves));
  part.root = static_cast<uint32_t>(nodes_.size() - 1);
  parts_.push_back(std::move(part));
}

/// Cuts the leaves into equal shares along the axis on which their centres lie furthest apart.
ClimateIndex::Node ClimateIndex::join(std::span<Node> leaves) {
  if (leaves.size() == 1) return leaves[0];
  const auto centreAlong = [](size_t axis) {
    return [axis](const Node& leaf) { return int64_t{leaf.bounds.least[axis]} + leaf.bounds.greatest[axis]; };
  };
  std::pair<int64_t, size_t> widest{-1, 0};
  for (size_t axis = 0; axis < kClimateAxes; ++axis) {
    const auto [first, last] = std::ranges::minmax(leaves | std::views::transform(centreAlong(axis)));
    widest = std::max(widest, {last - first, axis});
  }
  std::ranges::sort(leaves, {}, centreAlong(widest.second));

  std::vector<Node> children;
  const size_t share = (leaves.size() + kFanOut - 1) / kFanOut;
  for (size_t first = 0; first < leaves.size(); first += share)
    children.push_back(join(leaves.subspan(first, std::min(share, leaves.size() - first))));
  Node parent{children[0].bounds, children[0].entry, static_cast<uint32_t>(nodes_.size()),
              static_cast<uint32_t>(children.size())};
  for (const Node& child : children) {
    include(parent.bounds, child.bounds);
    parent.entry = std::min(parent.entry, child.entry);
    nodes_.push_back(child);
  }
  return parent;
}

/// Nothing below a node is nearer than its bounds, or earlier than its entry.
void ClimateIndex::search(const Node& node, const Climate& climate, Match& best) const {
  if (node.count == 0) {
    best = std::min(best, {squaredDistance(node.bounds, climate), node.entry});
    return;
  }
  std::array<Match, kFanOut> bounds;
  bounds.fill({INT64_MAX, 0});
  for (uint32_t i = 0; i < node.count; ++i)
    bounds[i] = {squaredDistance(nodes_[node.first + i].bounds, climate), nodes_[node.first + i].entry};
  for (Match* next = nullptr; *(next = std::ranges::min_element(bounds)) < best; next->first = INT64_MAX) {
    search(nodes_[node.first + (next - bounds.data())], climate, best);
  }
}

void ClimateIndex::Cursor::enterRoom(size_t part, const Climate& climate) {
  Memory& memory = parts_[part];
  const Part& own = index_.parts_[part];
  uint64_t hash = part;
  for (size_t axis = 0; axis < kClimateAxes; ++axis) {
    if (climate[axis] < memory.room.least[axis] || climate[axis] > memory.room.greatest[axis]) {
      const auto next = std::ranges::upper_bound(own.edges[axis], climate[axis]);
      memory.room.least[axis] = *std::prev(next);
      memory.room.greatest[axis] = *next - 1;
      memory.stretches[axis] = static_cast<uint32_t>(next - own.edges[axis].begin());
    }
    hash = (hash + memory.stretches[axis]) * 0x9e3779b97f4a7c15;
  }
  KnownRoom& known = rooms_[(hash >> 32) * rooms_.size() >> 32];
  if (known.part != part || known.stretches != memory.stretches) {
    // Only a distance of 0 beats this.
    Match best{1, 0};
    index_.search(index_.nodes_[own.root], climate, best);
    known = {part, memory.stretches, best.first == 0 ? std::optional(best.second) : std::nullopt};
  }
  memory.holder = known.holder;
}

/// If an entry holds the nearest climate within the part's bounds, no other can be nearer than the bounds are.
ClimateIndex::Match ClimateIndex::Cursor::bestOf(size_t part) {
  Memory& memory = parts_[part];
  if (memory.best) return *memory.best;
  if (memory.holder && holds(memory.room, climate_)) return memory.best.emplace(0, *memory.holder);
  const Node& root = index_.nodes_[index_.parts_[part].root];
  if (root.count == 0) return memory.best.emplace(squaredDistance(root.bounds, climate_), root.entry);
  Climate within{};
  for (size_t axis = 0; axis < kClimateAxes; ++axis)
    within[axis] = std::clamp(climate_[axis], root.bounds.least[axis], root.bounds.greatest[axis]);
  if (!holds(memory.room, within)) enterRoom(part, within);
  if (memory.holder) return memory.best.emplace(squaredDistance(root.bounds, climate_), *memory.holder);
  Match best{INT64_MAX - 1, 0};
  index_.search(root, climate_, best);
  return memory.best.emplace(best);
}

uint32_t ClimateIndex::Cursor::nearest(const Climate& climate) {
  climate_ = climate;
  for (Memory& memory : parts_) memory.best.reset();
  settled_.reset();
  return nearestAtDepth(climate[kDepth]);
}

uint32_t ClimateIndex::Cursor::nearestAtDepth(int32_t depth) {
  if (settled_ && depth <= climate_[kDepth]) return *settled_;
  climate_[kDepth] = depth;
  if (!index_.isPartedByDepth_) parts_[0].best.reset();
  Match best{INT64_MAX, 0};
  bool isFirstPart = false;
  for (size_t part = 0; part < parts_.size(); ++part) {
    const int64_t gap = squaredGap(depth, index_.parts_[part].least, index_.parts_[part].greatest);
    if (gap > best.first) continue;
    const Match match = bestOf(part);
    if (Match(match.first + gap, match.second) < best) {
      best = {match.first + gap, match.second};
      isFirstPart = part == 0;
    }
  }
  // No part starts at a lesser depth than the first, so further into the sky none can catch up with it.
  const bool isSettled = index_.isPartedByDepth_ && isFirstPart && depth <= index_.parts_[0].least;
  settled_ = isSettled ? std::optional(best.second) : std::nullopt;
  return best.second;
}

}  // namespace tuff
