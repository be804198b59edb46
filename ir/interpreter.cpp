#include "ir/interpreter.h"

#include <algorithm>

#include "ir/analysis.h"
#include "ir/number.h"
#include "ir/scalar_noise.h"
#include "ir/walk.h"
#include "runtime/table.h"

namespace tuff::ir {
namespace {

/// The markers that act where a value is asked for.
enum class Acting : uint8_t {
  /// At a position that a `flat_cache` has chosen, which another would choose again. Only a search leaves it.
  NoneUntilSearch,
  FlatCache,
  All,
};

Acting actingBelow(Op op) { return op == Op::FlatCache ? Acting::NoneUntilSearch : Acting::FlatCache; }

/// A marker forgets the positions that it has sampled when it holds this many.
constexpr size_t kMaxHeldSamples = size_t{1} << 16;

/// The graph under one seed.
class SeededGraph {
 public:
  SeededGraph(const Graph& graph, int64_t seed) : graph(graph), seed_(seed) {}

  std::span<const SeededLayer> layersOf(const Node& node) {
    const auto [entry, isNew] = layers_.try_emplace(node.attribute);
    if (isNew) entry->second = seedNoise({&graph.tables().stacks[node.attribute], 1}, seed_);
    return entry->second;
  }

  const Graph& graph;
  /// The chunk that is asking, if the graph reads it.
  Position chunk;
  std::vector<double> inputs;

 private:
  int64_t seed_;
  std::unordered_map<uint64_t, std::vector<SeededLayer>> layers_;
};

/// Evaluates one node wherever it is asked. Operands that are taken at other positions get an evaluator of their own.
class Evaluator {
 public:
  Evaluator(SeededGraph& seeded, std::span<const Id> roots, Acting acting) : seeded_(seeded), acting_(acting) {
    const Graph& graph = seeded.graph;
    const auto operandsHere = [&](Id id) {
      return std::span(graph[id].operands).first(graph[id].operands.size() - (samplesElsewhere(graph[id]) ? 1 : 0));
    };
    std::unordered_map<Id, size_t> stepOf;
    for (Id id : postorder(roots, operandsHere)) {
      stepOf[id] = steps_.size();
      Step& step = steps_.emplace_back();
      step.node = &graph[id];
      for (Id operand : operandsHere(id)) step.operands.push_back(stepOf.at(operand));
      if (samplesElsewhere(graph[id])) {
        step.inner =
            std::make_unique<Evaluator>(seeded, std::span(graph[id].operands).last(1), actingBelow(graph[id].op));
      }
    }
    for (Id root : roots) results_.push_back(stepOf.at(root));
  }

  /// Moves to a position, and returns the first result there.
  double at(Position position) {
    if (chunk_ != seeded_.chunk) forget();
    const Axes moved = (position.x != position_.x ? kAxisX : 0) | (position.y != position_.y ? kAxisY : 0) |
                       (position.z != position_.z ? kAxisZ : 0);
    position_ = position;
    for (Step& step : steps_) {
      if (isFresh_ || (step.node->axes & moved) != 0 || (step.node->axes == kAxesXYZ && !seeded_.inputs.empty()))
        step.value = evaluate(step);
    }
    isFresh_ = false;
    return result(0);
  }

  double result(size_t number) const { return steps_[results_[number]].value; }

 private:
  struct Step {
    const Node* node = nullptr;
    std::vector<size_t> operands;
    double value = 0;
    std::unique_ptr<Evaluator> inner;
    std::map<Position, double> held;
    std::optional<Position> cell;
    std::array<double, 8> corners{};
  };

  void forget() {
    chunk_ = seeded_.chunk;
    isFresh_ = true;
    for (Step& step : steps_) {
      step.held.clear();
      step.cell.reset();
    }
  }

  /// Whether the node takes its last operand at other positions.
  bool samplesElsewhere(const Node& node) const {
    return node.op == Op::TopSurface || (node.op == Op::Interpolated && acting_ == Acting::All) ||
           (node.op == Op::FlatCache && acting_ >= Acting::FlatCache);
  }

  double evaluate(Step& step) {
    const Node& node = *step.node;
    const Tables& tables = seeded_.graph.tables();
    in_.clear();
    for (size_t operand : step.operands) in_.push_back(steps_[operand].value);
    switch (node.op) {
      case Op::Constant: return std::bit_cast<double>(node.attribute);
      case Op::X: return position_.x;
      case Op::Y: return position_.y;
      case Op::Z: return position_.z;
      case Op::Input: return Number(node.type, seeded_.inputs[node.attribute]).value();
      case Op::Simplex: return simplexOn(seeded_.layersOf(node)[0], in_[1], in_[2]);
      case Op::Seed: return seeded_.layersOf(node)[0].word;
      case Op::Lookup: {
        const std::vector<float>& samples = tables.images[node.attribute]->samples;
        return samples[std::min<size_t>(static_cast<uint32_t>(static_cast<int32_t>(in_[0])), samples.size() - 1)];
      }
      case Op::ChunkX: return chunk_.x;
      case Op::ChunkZ: return chunk_.z;
      case Op::Spline: return ir::evaluate(tables.splines[node.attribute], in_);
      case Op::Perlin: return sumLayers(seeded_.layersOf(node), node.type, {in_[1], in_[2], in_[3]});
      case Op::EndIslands:
      case Op::OuterIslands: return endIslands(seeded_.layersOf(node)[0], in_[1], in_[2], node.op == Op::OuterIslands);
      case Op::TopSurface: return search(*step.inner, tables.descents[node.attribute], in_[0]);
      case Op::Interpolated:
        if (!step.inner) return in_[0];
        return node.type == Type::F32 ? interpolate<float>(step, tables.interpolations[node.attribute])
                                      : interpolate<double>(step, tables.interpolations[node.attribute]);
      case Op::FlatCache:
        if (!step.inner) return in_[0];
        return sample(step, {roundDown(position_.x, kQuartWidth), 0, roundDown(position_.z, kQuartWidth)});
      case Op::Cache: return in_[0];
      default: return ir::evaluate(node.op, node.type, in_);
    }
  }

  static double sample(Step& step, Position position) {
    if (step.held.size() == kMaxHeldSamples) step.held.clear();
    const auto [entry, isNew] = step.held.try_emplace(position);
    if (isNew) entry->second = step.inner->at(position);
    return entry->second;
  }

  template <class F>
  F interpolate(Step& step, const Interpolation& how) const {
    const auto [width, height] = how.cell;
    const Position cell{roundDown(position_.x, width), roundDown(position_.y, height), roundDown(position_.z, width)};
    for (int corner = 0; corner < 8 && step.cell != cell; ++corner) {
      step.corners[corner] = sample(
          step, {cell.x + (corner & 1) * width, cell.y + ((corner >> 1) & 1) * height, cell.z + (corner >> 2) * width});
    }
    step.cell = cell;

    std::array<F, 8> corners{};
    std::ranges::transform(step.corners, corners.begin(), [](double value) { return static_cast<F>(value); });
    return ir::interpolate(how.order, how.cell, corners, static_cast<F>(position_.x - cell.x),
                           static_cast<F>(position_.y - cell.y), static_cast<F>(position_.z - cell.z));
  }

  double search(Evaluator& test, const Descent& descent, double upperBound) const {
    const auto top = static_cast<int32_t>(searchStart(upperBound, descent.step));
    for (int32_t y = top; top > descent.bottom && y >= descent.bottom; y -= descent.step) {
      if (test.at({position_.x, y, position_.z}) != 0) return y;
    }
    return descent.bottom;
  }

  SeededGraph& seeded_;
  Acting acting_;
  std::vector<Step> steps_;
  std::vector<size_t> results_;
  std::vector<double> in_;
  Position position_;
  Position chunk_;
  bool isFresh_ = true;
};

class Interpreter final : public Sampler {
 public:
  Interpreter(const Graph& function, int64_t seed)
      : seeded_(function, seed), root_(seeded_, function.results, Acting::All), readsChunk_(readsChunk(function)) {
    for (Id id : function.ids()) {
      if (function[id].op == Op::Input)
        seeded_.inputs.resize(std::max(seeded_.inputs.size(), function[id].attribute + 1));
    }
  }

  void points(std::span<const Position> positions, std::span<double> out) override {
    for (size_t i = 0; i < positions.size(); ++i) {
      valueAt(positions[i]);
      for (size_t number = 0; number < resultCount(); ++number) out[number * positions.size() + i] = result(number);
    }
  }

  void values(const Box& box, std::span<double> out) override {
    for (size_t column = 0; column < box.columns(); ++column) {
      for (int32_t row = 0; row < box.y.size; ++row) {
        valueAt(box, column, row);
        for (size_t number = 0; number < resultCount(); ++number)
          out[number * box.volume() + column * box.y.size + row] = result(number);
      }
    }
  }

  void evaluate(std::span<const Position> positions, Table& inputs, Table& results) override {
    results.reshape(resultCount(), positions.size());
    for (size_t i = 0; i < positions.size(); ++i) {
      const auto whole = [&](FlatSlot slot) { return static_cast<int32_t>(inputs[slot][i]); };
      if (readsChunk_) seeded_.chunk = {whole(kSlotChunkX), 0, whole(kSlotChunkZ)};
      for (size_t input = 0; input < seeded_.inputs.size(); ++input)
        seeded_.inputs[input] = inputs[kFirstFreeSlot + input][i];
      root_.at(positions[i]);
      for (size_t number = 0; number < resultCount(); ++number) results[number][i] = result(number);
    }
  }

  void solid(const Box& box, std::span<uint64_t> out) override {
    std::ranges::fill(out, 0);
    for (size_t column = 0; column < box.columns(); ++column) {
      for (int32_t row = 0; row < box.y.size; ++row) {
        if (valueAt(box, column, row) > 0) out[column * box.wordsPerColumn() + row / 64] |= uint64_t{1} << (row % 64);
      }
    }
  }

  void heights(const Box& box, std::span<int32_t> out) override {
    for (size_t column = 0; column < box.columns(); ++column) {
      int32_t row = box.y.size - 1;
      while (row >= 0 && !(valueAt(box, column, row) > 0)) --row;
      out[column] = row < 0 ? kNoHeight : box.y[row];
    }
  }

 private:
  double valueAt(Position position) {
    if (readsChunk_) seeded_.chunk = {roundDown(position.x, kChunkWidth), 0, roundDown(position.z, kChunkWidth)};
    root_.at(position);
    return result(0);
  }

  size_t resultCount() const { return seeded_.graph.results.size(); }
  double result(size_t number) const {
    return std::isnan(root_.result(number)) ? std::numeric_limits<double>::quiet_NaN() : root_.result(number);
  }

  double valueAt(const Box& box, size_t column, int32_t row) {
    return valueAt({box.x[static_cast<int32_t>(column % box.x.size)], box.y[row],
                    box.z[static_cast<int32_t>(column / box.x.size)]});
  }

  SeededGraph seeded_;
  Evaluator root_;
  bool readsChunk_;
};

}  // namespace

std::unique_ptr<Sampler> makeInterpreter(const Graph& function, int64_t seed) {
  return std::make_unique<Interpreter>(function, seed);
}

}  // namespace tuff::ir
