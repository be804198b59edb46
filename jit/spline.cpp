#include "jit/spline.h"

namespace tuff::jit {
namespace {

/// A value is its constant merged with what varies, of which one is zero. That is at an offset in scratch memory, or on
/// a GPU the operand of that number.
struct PieceEntry {
  float from;
  ir::PieceShape<float> shape;
  std::array<float, 2> constants;
  std::array<int32_t, 2> varying;
};

Array tableOf(Function& f, const ir::Spline& spline, const std::function<size_t(uint32_t operand)>& placeOf) {
  std::vector<PieceEntry> table;
  for (const auto& [from, shape, near, far] : spline) {
    table.push_back({from,
                     shape,
                     {near.constant, far.constant},
                     {static_cast<int32_t>(placeOf(near.operand)), static_cast<int32_t>(placeOf(far.operand))}});
  }
  return f.data("", std::as_bytes(std::span(table)));
}

/// Parameters: table, count, scratch, coordinate, out, rows.
void defineSpline(Function& f) {
  // In a program of doubles, it takes two rows of binary32 to fill a vector.
  const bool takesPairs = static_cast<int>(f.lanes()) == f.target().lanes;
  const unsigned lanes = takesPairs ? 2 * f.lanes() : f.lanes();
  const Value pairs = (f.parameter(5) || shiftRight(f.parameter(5), f.integer(1))) && f.integer(0x5555555555555555);
  const Value rows = takesPairs ? pairs : f.parameter(5);
  const auto entryOf = [&](const Value& number) {
    return Array(f.parameter(0), f.byte()).from(number * sizeof(PieceEntry)).fixed();
  };
  const auto startOf = [&](const Array& entry) { return entry.field(offsetof(PieceEntry, from), f.f32())[0]; };
  const auto coordinateOf = [&](const Value& row) {
    return Array(f.parameter(3), f.f32()).from(row * f.lanes()).load(lanes);
  };

  // Neighbouring positions lie on few of the pieces.
  const LaneHull hull(rows, coordinateOf);
  const Variable first(f.integer(0));
  const Variable last(f.integer(0));
  f.repeat(f.parameter(1), [&](const Value& number) {
    const Value start = startOf(entryOf(number));
    first.set(select(anyLane(hull.least < start), *first, number));
    last.set(select(anyLane(start <= hull.greatest), number, *last));
  });

  f.forEachRow(rows, [&](const Value& row) {
    const auto atRow = [&](const Value& buffer) { return Array(buffer, f.f32()).from(row * f.lanes()); };
    const Value coordinate = coordinateOf(row);
    const std::vector<Variable> chosen = [&] {
      std::vector<Variable> variables;
      for (int i = 0; i < 6; ++i) variables.emplace_back(coordinate.like(0));
      return variables;
    }();
    f.repeat(*last - *first + 1, [&](const Value& number) {
      const Array entry = entryOf(*first + number);
      const Value isBefore = coordinate < startOf(entry);
      const auto choose = [&](const Variable& variable, const Value& value) {
        variable.set(select(isBefore, *variable, value));
      };
      for (int i = 0; i < 4; ++i) choose(chosen[i], entry.field(offsetof(PieceEntry, shape), f.f32())[i]);
      for (int end = 0; end < 2; ++end) {
        const Value offset = entry.field(offsetof(PieceEntry, varying), f.i32())[end];
        const Value varying = atRow(Array(f.parameter(2), f.byte()).from(offset).start()).load(lanes);
        choose(chosen[4 + end], mergeBits(varying, entry.field(offsetof(PieceEntry, constants), f.f32())[end]));
      }
    });
    const ir::PieceShape<Value> shape{*chosen[0], *chosen[1], *chosen[2], *chosen[3]};
    atRow(f.parameter(4)).store(ir::evaluatePiece(shape, *chosen[4], *chosen[5], coordinate));
  });
}

}  // namespace

void emitSpline(const FrameView& frame, const ir::Spline& spline, std::span<const size_t> operands, const Buffer& out,
                const Value& rows) {
  Function& f = rows.function();
  const Array table = tableOf(f, spline, [&](uint32_t operand) {
    return (operand == 0 ? kZeroBuffer : operands[operand]) * bufferBytes(f.lanes());
  });
  f.callRoutine("spline",
                {table.start(), f.integer(spline.size()), frame(&Frame::scratch, f.byte()).start(),
                 frame.buffer(operands[0], ir::Type::F32).start(), out.start(), rows},
                defineSpline);
}

Value splineAtPoint(const ir::Spline& spline, std::span<const Value> operands) {
  Function& f = operands[0].function();
  const Array table = tableOf(f, spline, std::identity());
  Value number = f.integer(0).to(f.i32());
  for (const ir::SplinePiece& piece : std::span(spline).subspan(1))
    number = select(operands[0].lane(0) < piece.from, number, number + 1);
  const Array entry = table.from(number * sizeof(PieceEntry));
  const auto shape = [&](int member) { return entry.field(offsetof(PieceEntry, shape), f.f32())[member].splat(1); };
  const auto valueAt = [&](int end) {
    const Value wanted = entry.field(offsetof(PieceEntry, varying), f.i32())[end];
    Value value = entry.field(offsetof(PieceEntry, constants), f.f32())[end].splat(1);
    for (size_t operand = 1; operand < operands.size(); ++operand)
      value = select(equal(wanted, operand), operands[operand], value);
    return value;
  };
  const std::array ends{valueAt(0), valueAt(1)};
  return ir::evaluatePiece<Value>({shape(0), shape(1), shape(2), shape(3)}, ends[0], ends[1], operands[0]);
}

}  // namespace tuff::jit
