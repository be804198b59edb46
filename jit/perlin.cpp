#include "jit/perlin.h"
#include <algorithm>
#include "ir/analysis.h"
#include "jit/level_patch.h"

namespace tuff::jit {
namespace {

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
                 {kind.levelAxis == 1, "level_y"},
                 {kind.levelAxis == 2, "level_z"},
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

void withSample(const LayerView& layer, const PerlinKind& kind, const std::function<Value(int axis)>& coordinate,
                const std::function<void(const Value&)>& use) {
  const std::array at{layer.locate(coordinate(0), 0), layer.locate(coordinate(1), 1), layer.locate(coordinate(2), 2)};
  Function& f = at[0].cell.function();
  const auto blend = [&](const Gradients& gradients) {
    const std::array weights{at[0].weights, at[1].weights, at[2].weights};
    use(kind.slopeAxis < 0 ? ir::perlin(gradients, weights[0], weights[1], weights[2])
                           : ir::perlinSlope(gradients, weights, kind.slopeAxis, at[kind.slopeAxis].within));
  };
  const auto first = [&](int axis) { return at[axis].cell.lane(0).to(f.i64()); };
  const auto lanesOf = [&](int axis) {
    return axis == kind.levelAxis ? std::vector(f.lanes(), first(axis)) : splitLanes(at[axis].cell);
  };
  const auto apart = [&] {
    const std::array lanes{lanesOf(0), lanesOf(1), lanesOf(2)};
    blend(layer.gradients(lanes[0], lanes[1], lanes[2]));
  };
  const auto together = [&] {
    const std::array cells{first(0), first(1), first(2)};
    blend(layer.sharedGradients(cells[0], cells[1], cells[2]));
  };
  // On a level, positions that are near one another have had a patch.
  if (f.lanes() == 1 || kind.levelAxis >= 0) return apart();
  f.when(areInSeveralCells(std::array{at[0].cell, at[2].cell, at[1].cell}), apart, together);
}

/// Parameters: layers, count, x, y, z, out, rows.
void defineSum(Function& f, const PerlinKind& kind) {
  const Buffer out(f.parameter(5), kind.type);
  const Value rows = f.parameter(6);
  const Coordinates coordinates = [&](int axis, const Value& row) {
    return Array(f.parameter(2 + axis), f.f64()).loadRow(axis == kind.levelAxis ? lowestSetBit(rows) : row);
  };
  const std::optional hull = kind.levelAxis >= 0 ? std::optional(hullOnLevel(kind, coordinates, rows)) : std::nullopt;
  clearRows(out, kind.type, rows);
  f.repeat(f.parameter(1), [&](const Value& number) {
    const LayerView layer(f.parameter(0), number, kind);
    const auto add = [&](const Value& row, const Value& sample) {
      out.store(row, layer.accumulate(out.load(row), sample));
    };
    const auto hashEach = [&] {
      f.forEachRow(rows, [&](const Value& row) {
        withSample(layer, kind, [&](int axis) { return coordinates(axis, row); }, std::bind_front(add, row));
      });
    };
    hull ? sampleOnLevel(layer, kind, coordinates, *hull, rows, add, hashEach) : hashEach();
  });
}

void callSum(const PerlinCall& call, const Value& count, const std::array<Value, 3>& in, const Value& out,
             const Value& rows) {
  rows.function().callRoutine(nameOfSum("perlin", call.kind), {call.layers, count, in[0], in[1], in[2], out, rows},
                              [&](Function& f) { defineSum(f, call.kind); });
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
  const auto pack = [&] {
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
  };
  f.when(isNonZero(rows), [&] {
    const Variable wanted(f.integer(0));
    f.forEachRow(rows, [&](const Value& row) { wanted.set(*wanted + countBits(guard.elements()[row].to(f.i64()))); });
    // On a map most rows are wanted whole, and packing would cost more than it saves.
    f.when(*wanted * 8 < countBits(rows) * (7 * f.lanes()), pack,
           [&] { callSum(call, f.parameter(1), {f.parameter(2), f.parameter(3), f.parameter(4)}, out.start(), rows); });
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
  PerlinKind kind{.type = node.type,
                  .ordinary = ir::hasOrdinaryCoordinates(stage, node),
                  .smeared = layers.front().smear != 0,
                  .scalesExactly = std::ranges::all_of(layers, scalesExactly),
                  .slopeAxis = layers.front().slopeAxis};
  const auto isConstant = [&](size_t axis) { return stage[node.operands[1 + axis]].op == ir::Op::Constant; };
  if (kind.ordinary && kind.slopeAxis < 0) kind.levelAxis = isConstant(1) ? 1 : isConstant(2) && !kind.smeared ? 2 : -1;
  return kind;
}

Value sumAtPoint(const Value& layers, size_t count, PerlinKind kind, std::span<const Value> at) {
  Function& caller = layers.function();
  kind.levelAxis = -1;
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
