#include "jit/perlin.h"
#include <algorithm>
#include "ir/analysis.h"

namespace tuff::jit {
namespace {

using Weights = ir::AxisWeights<Value>;

/// One layer's position along y, for each row. The reals may be of either type.
struct RowNoise {
  std::array<uint8_t, kMaxRows> cell;
  std::array<double, kMaxRows> offset;
  std::array<double, kMaxRows> fade;
};

struct RowNoiseView {
  RowNoiseView(Function& f, const Value& start, const Value& layer, ir::Type type)
      : cell(Array(start, f.byte()).from(layer * sizeof(RowNoise))),
        offset(cell.field(offsetof(RowNoise, offset), f.typeOf(type))),
        fade(cell.field(offsetof(RowNoise, fade), f.typeOf(type))) {}

  Array cell;
  Array offset;
  Array fade;
};

bool scalesExactly(const NoiseLayer& layer) {
  int exponent = 0;
  return layer.amplitude == 1 && std::frexp(layer.weight, &exponent) == 0.5 && exponent >= 1 && exponent < 100;
}

void clearRows(const Buffer& out, ir::Type type, const Value& rows) {
  Function& f = rows.function();
  f.forEachRow(rows, [&](const Value& row) { out.store(row, f.constant(0, f.typeOf(type))); });
}

/// A routine's name, with those traits that its code depends on.
std::string nameOf(std::string_view routine, ir::Type type,
                   std::initializer_list<std::pair<bool, const char*>> traits) {
  std::string name = std::string(routine) + "_" + std::string(ir::nameOf(type));
  for (const auto& [holds, trait] : traits) name += holds ? std::string("_") + trait : "";
  return name;
}

std::string nameOfSum(std::string_view routine, const PerlinKind& kind) {
  return nameOf(routine, kind.type,
                {{kind.smeared, "smeared"},
                 {kind.level, "level"},
                 {!kind.ordinary, "extreme"},
                 {kind.scalesExactly, "exact"},
                 {kind.slopeAxis == 0, "dx"},
                 {kind.slopeAxis == 1, "dy"},
                 {kind.slopeAxis == 2, "dz"}});
}

/// On a grid, the lanes of all but the finest layers are nearly always in one cell, whose look-up they can share.
Value areInSeveralCells(std::span<const Value> cells) {
  Value key = cells[0];
  for (const Value& cell : cells.subspan(1)) key = shiftLeft(key, key.like(8)) || cell;
  return anyLane(!equal(key, key.lane(0)));
}

/// Calls `use` with the gradients of each lane's cell. With `isLevel`, all lanes have the same y.
void withGradients(const LayerView& layer, const std::array<Value, 3>& at, bool isLevel,
                   const std::function<void(const Gradients&)>& use) {
  Function& f = at[0].function();
  const auto first = [&](int axis) { return at[axis].lane(0).to(f.i64()); };
  const auto apart = [&] {
    const std::array lanes{splitLanes(at[0]), isLevel ? std::vector(f.lanes(), first(1)) : splitLanes(at[1]),
                           splitLanes(at[2])};
    use(layer.gradients(lanes[0], lanes[1], lanes[2]));
  };
  const auto together = [&] {
    const std::array cells{first(0), first(1), first(2)};
    use(layer.sharedGradients(cells[0], cells[1], cells[2]));
  };
  const std::array cells{at[0], at[2], at[1]};
  f.lanes() == 1 ? apart() : f.when(areInSeveralCells(std::span(cells).first(isLevel ? 2 : 3)), apart, together);
}

void withSample(const LayerView& layer, const PerlinKind& kind, const std::function<Value(int axis)>& coordinate,
                const std::function<void(const Value&)>& use) {
  const std::array at{layer.locate(coordinate(0), 0), layer.locate(coordinate(1), 1), layer.locate(coordinate(2), 2)};
  withGradients(layer, {at[0].cell, at[1].cell, at[2].cell}, /*isLevel=*/false, [&](const Gradients& gradients) {
    const std::array weights{at[0].weights, at[1].weights, at[2].weights};
    use(kind.slopeAxis < 0 ? ir::perlin(gradients, weights[0], weights[1], weights[2])
                           : ir::perlinSlope(gradients, weights, kind.slopeAxis, at[kind.slopeAxis].within));
  });
}

/// The gradients of a cell in each lane, each with its term for y, which on a level is the same for every row.
class LevelGradients {
 public:
  LevelGradients(Function& f, ir::Type type) : kept_(f.local(f.typeOf(type), size_t{24} * f.lanes())) {}

  void lookUp(const LayerView& layer, const Value& cellX, const LocatedAxis& y, const Value& cellZ) const {
    Function& f = cellX.function();
    withGradients(layer, {cellX, y.cell, cellZ}, /*isLevel=*/true, [&](const Gradients& gradients) {
      for (int corner = 0; corner < 8; ++corner) {
        const auto& [gx, gy, gz] = gradients[corner];
        const std::array terms{gx, gy * ((corner & 2) != 0 ? y.weights.offset - 1 : y.weights.offset), gz};
        for (int axis = 0; axis < 3; ++axis) kept_.storeRow(f.integer(3 * corner + axis), terms[axis]);
      }
    });
  }

  Value sample(const Weights& x, const Weights& y, const Weights& z) const {
    Function& f = x.offset.function();
    return ir::blendCorners(x, y, z, [&](int corner, const Value& dx, const Value&, const Value& dz) {
      const auto kept = [&](int axis) { return kept_.loadRow(f.integer(3 * corner + axis)); };
      const std::array terms{kept(0), kept(1), kept(2)};
      return addExactProduct(terms[0], dx, addExactProduct(terms[2], dz, terms[1]));
    });
  }

 private:
  Array kept_;
};

/// Where each row is within its cell, along one axis.
class WeightRows {
 public:
  WeightRows(Function& f, ir::Type type)
      : offsets_(f.local(f.typeOf(type), size_t{kMaxRows} * f.lanes())),
        fades_(f.local(f.typeOf(type), size_t{kMaxRows} * f.lanes())) {}

  void store(const Value& row, const Weights& weights) const {
    offsets_.storeRow(row, weights.offset);
    fades_.storeRow(row, weights.fade);
  }
  Weights load(const Value& row) const { return {offsets_.loadRow(row), fades_.loadRow(row)}; }

 private:
  Array offsets_;
  Array fades_;
};

/// Parameters: layers, count, x, y, z, out, rows.
void defineSum(Function& f, const PerlinKind& kind) {
  const Buffer out(f.parameter(5), kind.type);
  const Value rows = f.parameter(6);
  clearRows(out, kind.type, rows);
  f.repeat(f.parameter(1), [&](const Value& number) {
    const LayerView layer(f.parameter(0), number, kind);
    f.forEachRow(rows, [&](const Value& row) {
      withSample(
          layer, kind, [&](int axis) { return Array(f.parameter(2 + axis), f.f64()).loadRow(row); },
          [&](const Value& sample) { out.store(row, layer.accumulate(out.load(row), sample)); });
    });
  });
}

/// The same where y is constant. On a map, a lane of a coarse layer stays in one cell throughout, and that of a finer
/// one for several rows. Locating is a pass of its own: one loop would be too long a chain to overlap rows.
void defineLevelSum(Function& f, const PerlinKind& kind) {
  const Buffer out(f.parameter(5), kind.type);
  const Value rows = f.parameter(6);
  const auto coordinate = [&](int axis, const Value& row) {
    return Array(f.parameter(2 + axis), f.f64()).loadRow(row);
  };
  const LaneHull hullX(rows, std::bind_front(coordinate, 0));
  const LaneHull hullZ(rows, std::bind_front(coordinate, 2));
  const WeightRows alongX(f, kind.type);
  const WeightRows alongZ(f, kind.type);
  const Array cells = f.local(f.i32(), size_t{kMaxRows} * f.lanes());
  const LevelGradients gradients(f, kind.type);
  clearRows(out, kind.type, rows);

  f.repeat(f.parameter(1), [&](const Value& number) {
    const LayerView layer(f.parameter(0), number, kind);
    const LocatedAxis y = layer.locate(coordinate(1, lowestSetBit(rows)), 1);
    const auto add = [&](const Value& row) {
      const std::array weights{alongX.load(row), alongZ.load(row)};
      const Value sample = gradients.sample(weights[0], y.weights, weights[1]);
      out.store(row, layer.accumulate(out.load(row), sample));
    };
    const auto roam = [&] {
      f.forEachRow(rows, [&](const Value& row) {
        const std::array at{layer.locate(coordinate(0, row), 0), layer.locate(coordinate(2, row), 2)};
        alongX.store(row, at[0].weights);
        alongZ.store(row, at[1].weights);
        cells.storeRow(row, shiftLeft(at[0].cell, at[0].cell.like(8)) || at[1].cell);
      });
      const Variable before(f.constant(-1, f.i32()));
      f.forEachRow(rows, [&](const Value& row) {
        const Value both = cells.loadRow(row);
        f.when(anyLane(!equal(both, *before)), [&] {
          before.set(both);
          const Value cellX = shiftRight(both, both.like(8));
          gradients.lookUp(layer, cellX, y, wrapCells(both));
        });
        add(row);
      });
    };
    if (!kind.ordinary) return roam();
    const HomeCell x = layer.homeOf(hullX.least, hullX.greatest, 0);
    const HomeCell z = layer.homeOf(hullZ.least, hullZ.greatest, 2);
    f.when(anyLane(!(x.holdsAll && z.holdsAll)), roam, [&] {
      f.forEachRow(rows, [&](const Value& row) {
        alongX.store(row, layer.weightsAt(x, coordinate(0, row), 0));
        alongZ.store(row, layer.weightsAt(z, coordinate(2, row), 2));
      });
      const Value cellX = wrapCells(x.cell);
      gradients.lookUp(layer, cellX, y, wrapCells(z.cell));
      f.forEachRow(rows, add);
    });
  });
}

void callSum(const PerlinCall& call, const Value& count, const std::array<Value, 3>& in, const Value& out,
             const Value& rows) {
  rows.function().callRoutine(nameOfSum("perlin", call.kind), {call.layers, count, in[0], in[1], in[2], out, rows},
                              [&](Function& f) { (call.kind.level ? defineLevelSum : defineSum)(f, call.kind); });
}

/// Parameters: layers, count, x, y, z, out, rows, guard.
void definePackedSum(Function& f, PerlinCall call) {
  call.layers = f.parameter(0);
  const Buffer out(f.parameter(5), call.kind.type);
  const Buffer guard(f.parameter(7), ir::Type::Bool);
  const auto room = [&](llvm::Type* element) { return f.local(element, size_t{kMaxRows + 1} * f.lanes()); };
  const std::array<Array, 3> packed{room(f.f64()), room(f.f64()), room(f.f64())};
  const Array sums = room(f.typeOf(call.kind.type));
  const Array origins = room(f.i32());

  clearRows(out, call.kind.type, f.parameter(6));
  const Value rows = guard.rowsWithAny(f.parameter(6));
  f.when(isNonZero(rows), [&] {
    // Each lane is written, and kept only if the count moves past it: guards are too random for branches.
    const Variable count(f.integer(0));
    f.forEachRow(rows, [&](const Value& row) {
      const Value wanted = guard.elements()[row].to(f.i64());
      for (unsigned lane = 0; lane < f.lanes(); ++lane) {
        const Value index = row * f.lanes() + lane;
        for (unsigned axis = 0; axis < 3; ++axis) {
          packed[axis].from(*count).store(Array(f.parameter(2 + axis), f.f64())[index]);
        }
        origins.from(*count).store(index.to(f.i32()));
        count.set(*count + (shiftRight(wanted, f.integer(lane)) && f.integer(1)));
      }
    });
    for (const Array& axis : packed) axis.from(*count).store(axis[*count - 1].splat(f.lanes()));
    const Value packedRows = shiftRight(f.integer(~RowMask{0}), kMaxRows - 1 - (*count - 1) / f.lanes());
    callSum(call, f.parameter(1), {packed[0].start(), packed[1].start(), packed[2].start()}, sums.start(), packedRows);
    f.repeat(*count, [&](const Value& index) { out.elements().from(origins[index]).store(sums[index]); });
  });
}

/// Parameters: layers, count, x, z, rowNoise, out, rows, the rows that are wanted.
void defineColumnSum(Function& f, const PerlinKind& kind) {
  const Buffer out(f.parameter(5), kind.type);
  const Value wanted = f.parameter(7);
  clearRows(out, kind.type, f.parameter(6));
  f.when(isNonZero(wanted), [&] {
    f.repeat(f.parameter(1), [&](const Value& number) {
      const LayerView layer(f.parameter(0), number, kind);
      const RowNoiseView alongY(f, f.parameter(4), number, kind.type);
      const LocatedAxis x = layer.locate(f.parameter(2), 0);
      const LocatedAxis z = layer.locate(f.parameter(3), 2);
      const std::array cells{x.cell, z.cell};
      const auto add = [&](const Gradients& gradients, const Value& row) {
        const ir::AxisWeights<Value> y{alongY.offset[row].splat(f.lanes()), alongY.fade[row]};
        out.store(row, layer.accumulate(out.load(row), ir::perlin(gradients, x.weights, y, z.weights)));
      };
      const auto addGroups = [&](const std::function<Gradients(const Value&)>& gradientsAt) {
        f.forEachGroup(wanted, alongY.cell.fixed(), [&](const Value& cellY, const Value& rows) {
          const auto addMany = [&] {
            const Gradients gradients = gradientsAt(cellY);
            f.forEachRow(rows, [&](const Value& row) { add(gradients, row); });
          };
          // A fine layer has a cell for each row, and then hoisting only fills the registers.
          f.when(isNonZero(rows && (rows - 1)), addMany, [&] { add(gradientsAt(cellY), lowestSetBit(rows)); });
        });
      };
      const auto apart = [&] {
        const std::array lanes{splitLanes(cells[0]), splitLanes(cells[1])};
        addGroups(
            [&](const Value& cellY) { return layer.gradients(lanes[0], std::vector(f.lanes(), cellY), lanes[1]); });
      };
      const auto together = [&] {
        const std::array first{cells[0].lane(0).to(f.i64()), cells[1].lane(0).to(f.i64())};
        addGroups([&](const Value& cellY) { return layer.sharedGradients(first[0], cellY, first[1]); });
      };
      f.when(areInSeveralCells(cells), apart, together);
    });
  });
}

/// Parameters: layers, count, y, rowNoise, rows.
void defineRowNoise(Function& f, const PerlinKind& kind) {
  RowMask firstLanes = 0;
  for (unsigned row = 0; row < kMaxRows; row += f.lanes()) firstLanes |= RowMask{1} << row;
  f.repeat(f.parameter(1), [&](const Value& number) {
    const LayerView layer(f.parameter(0), number, kind);
    const RowNoiseView out(f, f.parameter(3), number, kind.type);
    f.forEachRow(f.parameter(4) && f.integer(firstLanes), [&](const Value& row) {
      const LocatedAxis y = layer.locate(Array(f.parameter(2), f.f64()).from(row).load(f.lanes()), 1);
      out.cell.from(row).store(y.cell.to(f.byte()));
      out.offset.from(row).store(y.weights.offset);
      out.fade.from(row).store(y.weights.fade);
    });
  });
}

}  // namespace

PerlinKind kindOf(const ir::Graph& stage, const ir::Node& node) {
  const std::vector<NoiseLayer>& layers = stage.tables().stacks[node.attribute].layers;
  return {.type = node.type,
          .ordinary = ir::hasOrdinaryCoordinates(stage, node),
          .smeared = layers.front().smear != 0,
          .level = stage[node.operands[2]].op == ir::Op::Constant && layers.front().slopeAxis < 0,
          .scalesExactly = std::ranges::all_of(layers, scalesExactly),
          .slopeAxis = layers.front().slopeAxis};
}

Value sumAtPoint(const Value& layers, size_t count, PerlinKind kind, std::span<const Value> at) {
  Function& caller = layers.function();
  kind.level = false;
  return caller
      .callForValue(nameOfSum("perlin", kind), caller.typeOf(kind.type),
                    {layers, caller.integer(count).to(caller.i32()), at[0].lane(0), at[1].lane(0), at[2].lane(0)},
                    [&](Function& f) {
                      const Variable total(f.constant(0, f.typeOf(kind.type)));
                      f.repeat(f.parameter(1), [&](const Value& number) {
                        const LayerView layer(f.parameter(0), number, kind);
                        withSample(
                            layer, kind, [&](int axis) { return f.parameter(2 + axis).splat(1); },
                            [&](const Value& sample) { total.set(layer.accumulate(*total, sample)); });
                      });
                      return (*total).lane(0);
                    })
      .splat(1);
}

void emitPerlin(const PerlinCall& call, const std::array<Buffer, 3>& coordinates) {
  Function& f = call.rows.function();
  const Value count = f.integer(call.count);
  const std::array<Value, 3> in{coordinates[0].start(), coordinates[1].start(), coordinates[2].start()};
  if (!call.guard) return callSum(call, count, in, call.out.start(), call.rows);
  f.callRoutine(nameOfSum("packed_perlin", call.kind),
                {call.layers, count, in[0], in[1], in[2], call.out.start(), call.rows, call.guard->start()},
                [&](Function& routine) { definePackedSum(routine, call); });
}

void emitColumnPerlin(const PerlinCall& call, const Value& x, const Value& z, const Value& rowNoise) {
  Function& f = call.rows.function();
  const Value wanted = call.guard ? call.guard->rowsWithAny(call.rows) : call.rows;
  f.callRoutine(nameOf("column_perlin", call.kind.type, {{call.kind.scalesExactly, "exact"}}),
                {call.layers, f.integer(call.count), x, z, rowNoise, call.out.start(), call.rows, wanted},
                [&](Function& routine) { defineColumnSum(routine, call.kind); });
}

size_t rowNoiseBytes(size_t layers) { return layers * sizeof(RowNoise); }

void emitRowNoise(const Value& layers, size_t count, const PerlinKind& kind, const Array& y, const Value& rowNoise,
                  const Value& rows) {
  Function& f = rows.function();
  f.callRoutine(nameOf("row_noise", kind.type, {{kind.smeared, "smeared"}}),
                {layers, f.integer(count), y.start(), rowNoise, rows},
                [&](Function& routine) { defineRowNoise(routine, kind); });
}

}  // namespace tuff::jit
