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
  return bytes_.field(offsetof(SeededLayer, layer) + offset, f.f64())[0].to(element);
}

Value LayerView::scale(const Value& coordinate, int axis) const {
  return coordinate * parameter(offsetof(NoiseLayer, frequencies) + axis * sizeof(double), coordinate.function().f64());
}

Value LayerView::origin(int axis) const {
  return bytes_.field(offsetof(SeededLayer, origin), bytes_.start().function().f64())[axis];
}

/// Rounding is monotonic, so what lies between two coordinates lies between their cells.
CellRange LayerView::cellsBetween(const Value& least, const Value& greatest, int axis) const {
  const std::array cells{floor(unwrappedPosition(least, axis)), floor(unwrappedPosition(greatest, axis))};
  const Value reach = abs(scale(greater(-least, greatest), axis));
  return {lesser(cells[0], cells[1]), abs(cells[1] - cells[0]) + 1, reach < ir::kUnwrappedCoordinate};
}

Value LayerView::unwrappedPosition(const Value& coordinate, int axis) const {
  return scale(coordinate, axis) + origin(axis);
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

  std::array<std::array<std::vector<Value>, 2>, 4> entries;
  for (unsigned lane = 0; lane < f.lanes(); ++lane) {
    const std::array<Value, 4> hashes = edges(x[lane], y[lane]);
    for (int edge = 0; edge < 4; ++edge) {
      entries[edge][lane % 2].push_back(table.from(pairs.from(z[lane])[hashes[edge]]).field(0, f.i64()).load(2));
    }
  }
  Gradients result;
  for (int edge = 0; edge < 4; ++edge) {
    const std::array<Value, 2> ends = unzipPairs(entries[edge]);
    for (int end = 0; end < 2; ++end) result[edge + 4 * end] = unpack(ends[end]);
  }
  return result;
}

Array LayerView::gradientOf(const Value& x, const Value& y, const Value& z, int corner) const {
  Function& f = x.function();
  const Array table =
      (kind_.type == ir::Type::F32 ? f.data("gradients_f32", std::as_bytes(std::span(kRealGradients<float>)))
                                   : f.data("gradients_f64", std::as_bytes(std::span(kRealGradients<double>))))
          .field(0, real_);
  const Value hash = permutation().from(z).from(edges(x, y)[corner % 4])[corner / 4].to(f.i64());
  return table.from((hash && hash.like(15)) * 4);
}

Gradients LayerView::sharedGradients(const Value& x, const Value& y, const Value& z) const {
  Gradients result;
  for (int corner = 0; corner < 8; ++corner) {
    const Array gradient = gradientOf(x, y, z, corner);
    for (int axis = 0; axis < 3; ++axis) result[corner][axis] = gradient[axis].splat(x.function().lanes());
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
