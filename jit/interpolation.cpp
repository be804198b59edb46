#include "jit/interpolation.h"

namespace tuff::jit {
namespace {

/// Parameters: frame, slot, out, rows.
void defineInterpolation(Function& f, ir::MixOrder order) {
  const FrameView frame(f.parameter(0));
  const Value cells = frame(&Frame::cellOfLane, f.i32()).load(f.lanes());
  const Value tx = frame(&Frame::fractionX, f.f64()).load(f.lanes());
  const Value tz = frame(&Frame::fractionZ, f.f64()).load(f.lanes());
  const auto mixCells = [&](const std::function<Value(const Array&)>& loadCorner) {
    f.forEachGroup(f.parameter(3), frame(&Frame::cellOfRow, f.byte()), [&](const Value& cellRow, const Value& rows) {
      std::array<Value, 8> corners;
      for (int corner = 0; corner < 8; ++corner)
        corners[corner] = loadCorner(cornerRow(frame, f.parameter(1), cellRow, corner));
      f.forEachRow(rows, [&](const Value& row) {
        const Value ty = frame(&Frame::fractionY, f.f64())[row];
        Array(f.parameter(2), f.f64()).storeRow(row, ir::mixCorners(order, corners, tx, ty, tz));
      });
    });
  };
  f.when(
      anyLane(!equal(cells, cells.lane(0))), [&] { mixCells([&](const Array& row) { return row.gather(cells); }); },
      [&] { mixCells([&](const Array& row) { return row[cells.lane(0)].splat(f.lanes()); }); });
}

}  // namespace

Array cornerRow(const FrameView& frame, const Value& slot, const Value& row, int corner) {
  const Value rowPitch = frame(&Frame::cornerRowPitch);
  Value offset = slot * frame(&Frame::cornerPitch);
  if ((corner & 1) != 0) offset = offset + frame(&Frame::cornerStepX);
  if ((corner & 2) != 0) offset = offset + rowPitch;
  if ((corner & 4) != 0) offset = offset + frame(&Frame::cornerStepZ);
  return frame(&Frame::corners, row.function().f64()).from(offset).from(row * rowPitch);
}

void emitInterpolation(const FrameView& frame, ir::MixOrder order, size_t slot, const Buffer& out, const Value& rows) {
  Function& f = rows.function();
  f.callRoutine(order == ir::MixOrder::XYZ ? "mix_xyz" : "mix_yxz",
                {frame.pointer(), f.integer(slot), out.start(), rows},
                [&](Function& routine) { defineInterpolation(routine, order); });
}

}  // namespace tuff::jit
