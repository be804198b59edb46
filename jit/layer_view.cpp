#include "jit/layer_view.h"

#include <bit>

#include "runtime/noise.h"

namespace tuff::jit {
namespace {

/// For each entry of `SeededLayer::gradientPairs`, a word for each end of the edge. A gradient's components are 0, 1 or
/// -1, so the top 16 bits of each tell all of it, and a word holds all three.
constexpr auto kPackedPairs = [] {
  const auto pack = [](int gradient) {
    uint64_t word = 0;
    for (int axis = 0; axis < 3; ++axis) {
      word |= std::bit_cast<uint64_t>(static_cast<double>(ir::kGradients[gradient][axis])) >> (24 * axis);
    }
    return word;
  };
  std::array<std::array<uint64_t, 2>, 256> table{};
  for (int pair = 0; pair < 256; ++pair) table[pair] = {pack(pair & 15), pack(pair >> 4)};
  return table;
}();

constexpr auto kRealGradients = [] {
  std::array<std::array<double, 4>, 16> table{};
  for (int gradient = 0; gradient < 16; ++gradient) {
    std::ranges::copy(ir::kGradients[gradient], table[gradient].begin());
  }
  return table;
}();

std::array<Value, 3> unpack(const Value& words) {
  Function& f = words.function();
  const auto component = [&](int axis) {
    return (shiftLeft(words, words.like(24 * axis)) && words.like(-0x1p48)).as(f.vectorOf(f.f64()));
  };
  return {component(0), component(1), component(2)};
}

}  // namespace

LayerView::LayerView(const Value& layers, const Value& number)
    : bytes_(Array(layers, layers.function().byte()).from(number * sizeof(SeededLayer)).fixed()) {}

Value LayerView::parameter(size_t offset) const {
  Function& f = bytes_.start().function();
  return bytes_.field(offsetof(SeededLayer, layer) + offset, f.f64())[0].splat(f.lanes());
}

ir::LatticeAxis<Value> LayerView::locate(const Value& coordinate, int axis, bool ordinary) const {
  const Value origin = bytes_.field(offsetof(SeededLayer, origin), coordinate.function().f64())[axis];
  return ir::locateOnAxis(coordinate * parameter(offsetof(NoiseLayer, frequency)), origin, ordinary);
}

ir::LatticeAxis<Value> LayerView::locateY(const Value& coordinate, bool ordinary, bool smeared) const {
  ir::LatticeAxis<Value> y = locate(coordinate, 1, ordinary);
  if (smeared) {
    const Value scaled = coordinate * parameter(offsetof(NoiseLayer, frequency));
    y.offset = ir::smearOffset(y.offset, scaled, parameter(offsetof(NoiseLayer, smear)));
  }
  return y;
}

Value LayerView::accumulate(const Value& total, const Value& sample, bool scalesExactly) const {
  if (scalesExactly) return addExactProduct(sample, parameter(offsetof(NoiseLayer, weight)), total);
  const Value amplitude = parameter(offsetof(NoiseLayer, amplitude));
  return ir::addLayer(total, sample, amplitude, parameter(offsetof(NoiseLayer, weight)));
}

Array LayerView::permutation() const { return bytes_.from(offsetof(SeededLayer, permutation)); }

std::array<Value, 4> LayerView::edges(const Value& x, const Value& y) const {
  // Adding to the address in two steps leaves the second to the load itself.
  return ir::hashEdges(x, y, [&](const Value& a, const Value& b) { return permutation().from(a)[b].to(a.type()); });
}

Gradients LayerView::gradients(std::span<const Value> x, std::span<const Value> y, std::span<const Value> z) const {
  Function& f = x[0].function();
  const Array table = f.data("packed_gradient_pairs", std::as_bytes(std::span(kPackedPairs)));
  const Array pairs = bytes_.field(offsetof(SeededLayer, gradientPairs), f.builder().getInt16Ty());

  // Joining the even lanes' entries and the odd lanes' leaves an interleave within each 128 bits to sort them by end.
  std::array<std::array<std::vector<Value>, 2>, 4> entries;
  std::array<std::vector<int>, 2> picks;
  for (unsigned lane = 0; lane < f.lanes(); ++lane) {
    const std::array<Value, 4> hashes = edges(x[lane], y[lane]);
    for (int edge = 0; edge < 4; ++edge) {
      entries[edge][lane % 2].push_back(table.from(pairs.from(z[lane])[hashes[edge]]).field(0, f.i64()).load(2));
    }
    for (unsigned end = 0; end < 2; ++end) {
      picks[end].push_back(static_cast<int>(lane % 2 * f.lanes() + lane / 2 * 2 + end));
    }
  }
  Gradients result;
  for (int edge = 0; edge < 4; ++edge) {
    const Value even = f.join(entries[edge][0]);
    const Value odd = f.join(entries[edge][1]);
    for (int end = 0; end < 2; ++end) {
      result[edge + 4 * end] = unpack({f, f.builder().CreateShuffleVector(even.get(), odd.get(), picks[end])});
    }
  }
  return result;
}

Gradients LayerView::sharedGradients(const Value& x, const Value& y, const Value& z) const {
  Function& f = x.function();
  const Array table = f.data("gradients", std::as_bytes(std::span(kRealGradients))).field(0, f.f64());
  const std::array<Value, 4> hashes = edges(x, y);
  Gradients result;
  for (int corner = 0; corner < 8; ++corner) {
    const Value hash = permutation().from(z).from(hashes[corner % 4])[corner / 4].to(f.i64());
    const Array gradient = table.from((hash && hash.like(15)) * 4);
    for (int axis = 0; axis < 3; ++axis) result[corner][axis] = gradient[axis].splat(f.lanes());
  }
  return result;
}

Value wrapCells(const Value& cells) {
  const Value whole = cells.to(cells.function().i32());
  return whole && whole.like(255);
}

std::vector<Value> splitLanes(const Value& vector) {
  std::vector<Value> lanes;
  for (unsigned lane = 0; lane < vector.lanes(); ++lane) lanes.push_back(vector.lane(lane).to(vector.function().i64()));
  return lanes;
}

}  // namespace tuff::jit
