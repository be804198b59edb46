// The IR: typed SSA values that are functions of a position.
#pragma once

#include <bit>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <unordered_map>
#include <vector>

#include "ir/bounds.h"
#include "runtime/geometry.h"
#include "runtime/noise.h"
#include "runtime/program.h"

namespace tuff::ir {

/// A node's place in its graph. Operands come before their users.
using Id = uint32_t;

/// What is proven of a value at every position and under every seed.
using Range = Bounds<double>;

constexpr uint32_t kNoOrigin = UINT32_MAX;

struct Node {
  Op op = Op::Constant;
  Type type = Type::F64;
  std::vector<Id> operands;
  /// A constant's bits as a double, a port's slot, or the number of an entry in `Tables`.
  uint64_t attribute = 0;

  // The graph derives these two, except that a port brings its range from the stage that it reads.
  Axes axes = 0;
  Range range{};

  /// What it was first made for, in the front end's numbering. It has no part in its value or its identity.
  uint32_t origin = kNoOrigin;

  OpKind kind() const { return infoOf(op).kind; }
  bool isTame() const { return range.wild == 0; }
  std::optional<double> constant() const {
    return op == Op::Constant ? std::optional(std::bit_cast<double>(attribute)) : std::nullopt;
  }
};

struct Tables;

/// No two nodes of a graph are equal, and constants are compared by their bits.
class Graph {
 public:
  Graph();
  explicit Graph(std::shared_ptr<Tables> tables) : tables_(std::move(tables)) {}

  /// The node that equals `node`, which is analysed and appended if it is new.
  Id add(Node node);

  /// Stays valid while the graph grows.
  const Node& operator[](Id id) const { return nodes_[id]; }
  Id size() const { return static_cast<Id>(nodes_.size()); }
  auto ids() const { return std::views::iota(Id{0}, size()); }

  /// Graphs that are derived from one another share their tables.
  Tables& tables() const { return *tables_; }
  Graph emptySibling() const { return Graph(tables_); }
  /// The same for a graph that the tables will own, and which therefore may not own them.
  Graph emptyTenant() const { return Graph(std::shared_ptr<Tables>(std::shared_ptr<Tables>(), tables_.get())); }

  std::vector<Id> results;

 private:
  std::shared_ptr<Tables> tables_;
  std::deque<Node> nodes_;
  std::unordered_multimap<uint64_t, Id> idsByHash_;
};

/// Numbers distinct values in the order in which they arrive.
template <class T, class Key = T>
class Interner {
 public:
  uint64_t intern(const T& value, Key key) {
    const auto [entry, isNew] = numbers_.try_emplace(std::move(key), values_.size());
    if (isNew) values_.push_back(value);
    return entry->second;
  }
  uint64_t intern(const T& value) { return intern(value, value); }
  const T& operator[](uint64_t number) const { return values_[number]; }
  size_t size() const { return values_.size(); }

 private:
  std::deque<T> values_;
  std::map<Key, uint64_t> numbers_;
};

struct Interpolation {
  CellShape cell;
  MixOrder order = MixOrder::XYZ;

  auto operator<=>(const Interpolation&) const = default;
};

/// The heights that a search visits: multiples of `step`, down to `bottom`, which is also its answer when it fails.
struct Descent {
  int32_t bottom = 0;
  int32_t step = 1;

  auto operator<=>(const Descent&) const = default;
};

struct Search {
  Descent descent;
  /// Its lane inputs are y and then the captured values, and its result says whether to stop.
  Graph test;
};

/// The data that attributes refer to.
struct Tables {
  Interner<NoiseStack> stacks;
  Interner<Interpolation> interpolations;
  Interner<Descent> descents;
  /// Keyed by their bytes, to tell the zeros apart.
  Interner<Spline, std::string> splines;
  std::deque<Search> searches;
  Interner<std::shared_ptr<Image>> images;
};

}  // namespace tuff::ir
