#include "jit/simplex.h"

#include "ir/formulas/end_islands.h"
#include "jit/layer_view.h"

namespace tuff::jit {
namespace {

/// The first two components of the gradient for each entry of a permutation.
constexpr auto kPlanarGradients = [] {
  std::array<std::array<double, 256>, 2> table{};
  for (int entry = 0; entry < 256; ++entry) {
    for (int axis = 0; axis < 2; ++axis) table[axis][entry] = kGradients[entry % 12][axis];
  }
  return table;
}();

auto planarGradientsOf(Function& f, const LayerView& lattice) {
  const Array table = f.data("planar_gradients", std::as_bytes(std::span(kPlanarGradients))).field(0, f.f64());
  return [&f, &lattice, table](const Value& i, const Value& j) {
    const Value line = lattice.permutation().gather(wrapCells(ir::saturateToInt(j))).to(f.i32());
    const Value entries = lattice.permutation().gather(line + wrapCells(ir::saturateToInt(i)));
    return std::array{table.gather(entries), table.from(256).gather(entries)};
  };
}

Value evaluateRow(Function& f, const LayerView& lattice, ir::Op op, const Value& x, const Value& z) {
  const auto gradientAt = planarGradientsOf(f, lattice);
  if (op == ir::Op::Simplex) return ir::simplex(x, z, gradientAt);
  const auto forEachOffset = [&](const std::function<void(const Value&)>& body) {
    f.repeat(f.integer(2 * ir::kIslandReach + 1),
             [&](const Value& index) { body(toF64(index - ir::kIslandReach).splat(f.lanes())); });
  };

  const ir::IslandColumn<Value> column(x, z, op == ir::Op::OuterIslands);
  const Variable height(column.centralHeight());
  forEachOffset([&](const Value& dx) {
    forEachOffset([&](const Value& dz) {
      const Value candidate = column.mayHoldIsland(dx, dz) && column.greatestHeight(dx, dz) > *height;
      f.when(anyLane(candidate), [&] {
        const Value island = candidate && column.holdsIsland(dx, dz, gradientAt);
        f.when(anyLane(island),
               [&] { height.set(select(island, greater(column.islandHeight(dx, dz), *height), *height)); });
      });
    });
  });
  return ir::IslandColumn<Value>::density(*height);
}

/// Parameters: lattice, x, z, out, rows, the rows that are wanted.
void defineRoutine(Function& f, ir::Op op) {
  const auto array = [&](unsigned number) { return Array(f.parameter(number), f.f64()); };
  const LayerView lattice(f.parameter(0), f.integer(0), {});
  f.forEachRow(f.parameter(4), [&](const Value& row) {
    array(3).storeRow(row, f.constant(0, f.f64()));
    f.when(isNonZero(shiftRight(f.parameter(5), row) && f.integer(1)),
           [&] { array(3).storeRow(row, evaluateRow(f, lattice, op, array(1).loadRow(row), array(2).loadRow(row))); });
  });
}

}  // namespace

void emitSimplex(const Value& lattice, ir::Op op, const Buffer& x, const Buffer& z, const Buffer& out,
                 const Value& rows, const Value& wanted) {
  rows.function().callRoutine(std::string(infoOf(op).name), {lattice, x.start(), z.start(), out.start(), rows, wanted},
                              [&](Function& f) { defineRoutine(f, op); });
}

Value simplexAtPoint(const Value& lattice, ir::Op op, const Value& x, const Value& z) {
  Function& caller = lattice.function();
  return caller
      .callForValue(std::string(infoOf(op).name), caller.f64(), {lattice, x.lane(0), z.lane(0)},
                    [&](Function& f) {
                      return evaluateRow(f, {f.parameter(0), f.integer(0), {}}, op, f.parameter(1).splat(1),
                                         f.parameter(2).splat(1))
                          .lane(0);
                    })
      .splat(1);
}

}  // namespace tuff::jit
