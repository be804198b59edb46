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
      word |= std::bit_cast<uint64_t>(static_cast<double>(kGradients[gradient][axis])) >> (24 * axis);
    }
    return word;
  };
  std::array<std::array<uint64_t, 2>, 256> table{};
  for (int pair = 0; pair < 256; ++pair) table[pair] = {pack(pair & 15), pack(pair >> 4)};
  return table;
}();

template <class F>
constexpr auto kRealGradients = [] {
  std::array<std::array<F, 4>, 16> table{};
  for (int gradient = 0; gradient < 16; ++gradient) std::ranges::copy(kGradients[gradient], table[gradient].begin());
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

LayerView::LayerView(const Value& layers, const Value& number, const PerlinKind& kind)
    : bytes_(Array(layers, layers.function().byte()).from(number * sizeof(SeededLayer)).fixed()),
      kind_(kind),
      real_(layers.function().typeOf(kind.type)) {}

Value LayerView::parameter(size_t offset, llvm::Type* element) const {
  Function& f = bytes_.start().function();
  return bytes_.field(offsetof(SeededLayer, layer) + offset, f.f64())[0].to(element).splat(f.lanes());
}

Value LayerView::scale(const Value& coordinate, int axis) const {
  return coordinate * parameter(offsetof(NoiseLayer, frequencies) + axis * sizeof(double), coordinate.function().f64());
}

Value LayerView::origin(int axis) const {
  return bytes_.field(offsetof(SeededLayer, origin), bytes_.start().function().f64())[axis];
}

/// Rounding is monotonic, so what lies between two coordinates of one cell is in it too.
HomeCell LayerView::homeOf(const Value& least, const Value& greatest, int axis) const {
  const std::array ends{scale(least, axis), scale(greatest, axis)};
  const Value cell = floor(ends[0] + origin(axis));
  return {cell, abs(ends[0]) < ir::kUnwrappedCoordinate && equal(cell, floor(ends[1] + origin(axis)))};
}

ir::AxisWeights<Value> LayerView::weightsAt(const HomeCell& home, const Value& coordinate, int axis) const {
  return ir::weightsOf((scale(coordinate, axis) + origin(axis) - home.cell).to(real_));
}

LocatedAxis LayerView::locate(const Value& coordinate, int axis) const {
  llvm::Type* f64 = coordinate.function().f64();
  const Value scaled = scale(coordinate, axis);
  const auto [cell, offset] =
      ir::locateOnAxis(scaled, origin(axis), kind_.ordinary ? ir::Overflow::None : ir::overflowOf(kind_.type));
  const Value within = offset.to(real_);
  LocatedAxis located{wrapCells(cell), ir::weightsOf(within), within};
  if (axis == 1 && kind_.smeared) {
    located.weights.offset = ir::smearOffset(offset, scaled, parameter(offsetof(NoiseLayer, smear), f64)).to(real_);
  }
  return located;
}

Value LayerView::accumulate(const Value& total, const Value& sample) const {
  const Value weight = parameter(offsetof(NoiseLayer, weight), real_);
  if (kind_.scalesExactly) return addExactProduct(sample, weight, total);
  return ir::addLayer(total, sample, parameter(offsetof(NoiseLayer, amplitude), real_), weight);
}

Array LayerView::permutation() const { return bytes_.from(offsetof(SeededLayer, permutation)); }

std::array<Value, 4> LayerView::edges(const Value& x, const Value& y) const {
  // Adding to the address in two steps leaves the second to the load itself.
  return ir::hashEdges(x, y, [&](const Value& a, const Value& b) { return permutation().from(a)[b].to(a.type()); });
}

Gradients LayerView::gradients(std::span<const Value> x, std::span<const Value> y, std::span<const Value> z) const {
  return kind_.type == ir::Type::F32 ? narrowGradients(x, y, z) : wideGradients(x, y, z);
}

/// A lane of 32 bits takes the entries of two edges, and so four corners.
Gradients LayerView::narrowGradients(std::span<const Value> x, std::span<const Value> y,
                                     std::span<const Value> z) const {
  Function& f = x[0].function();
  const Array pairs = bytes_.field(offsetof(SeededLayer, componentPairs), f.builder().getInt16Ty());
  std::array<std::vector<Value>, 2> entries;
  for (unsigned lane = 0; lane < f.lanes(); ++lane) {
    const std::array<Value, 4> hashes = edges(x[lane], y[lane]);
    for (int edge = 0; edge < 4; ++edge) entries[edge / 2].push_back(pairs.from(z[lane])[hashes[edge]]);
  }
  const std::array words{f.join(entries[0]).as(f.vectorOf(f.i32())), f.join(entries[1]).as(f.vectorOf(f.i32()))};
  Gradients result;
  for (int corner = 0; corner < 8; ++corner) {
    const Value& word = words[corner % 4 / 2];
    const int byte = corner % 2 * 2 + corner / 4;
    for (int axis = 0; axis < 3; ++axis) {
      result[corner][axis] =
          toF32(shiftRightSigned(shiftLeft(word, word.like(24 - 8 * byte + 2 * axis)), word.like(30)));
    }
  }
  return result;
}

Gradients LayerView::wideGradients(std::span<const Value> x, std::span<const Value> y, std::span<const Value> z) const {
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
    const Value odd = f.lanes() > 1 ? f.join(entries[edge][1]) : even;
    for (int end = 0; end < 2; ++end) {
      result[edge + 4 * end] = unpack({f, f.builder().CreateShuffleVector(even.get(), odd.get(), picks[end])});
    }
  }
  return result;
}

Gradients LayerView::sharedGradients(const Value& x, const Value& y, const Value& z) const {
  Function& f = x.function();
  const Array table =
      (kind_.type == ir::Type::F32 ? f.data("gradients_f32", std::as_bytes(std::span(kRealGradients<float>)))
                                   : f.data("gradients_f64", std::as_bytes(std::span(kRealGradients<double>))))
          .field(0, real_);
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
