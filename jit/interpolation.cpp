#include "jit/interpolation.h"

namespace tuff::jit {
namespace {

void mixFaces(const FrameView& frame, ir::MixOrder order, size_t slots, const Value& allRows,
              const std::function<Value(const Array&)>& loadCorner) {
  Function& f = allRows.function();
  const Value tx = frame(&Frame::fractionX, f.f64()).load(f.lanes());
  const size_t pitch = bufferBytes(f.target().lanes) / sizeof(double);
  f.forEachGroup(allRows, frame(&Frame::cellOfRow, f.byte()), [&](const Value& cellRow, const Value& rows) {
    f.repeat(f.integer(slots), [&](const Value& slot) {
      const Array faces = frame.buffer(faceBuffer(0), ir::Type::F64).elements().from(slot * (2 * pitch));
      std::array<Value, 8> corners;
      for (int corner = 0; corner < 8; ++corner) corners[corner] = loadCorner(cornerRow(frame, slot, cellRow, corner));
      f.forEachRow(rows, [&](const Value& row) {
        const Value ty = frame(&Frame::fractionY, f.f64())[row];
        const Value near = ir::mixFace(order, &corners[0], tx, ty);
        faces.storeRow(row, near);
        faces.from(static_cast<int64_t>(pitch)).storeRow(row, ir::mixFace(order, &corners[4], tx, ty) - near);
      });
    });
  });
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

void defineFaceKernel(const Unit& unit, const std::string& name, ir::MixOrder order, size_t slots) {
  defineEntry(unit, name, /*exported=*/true, [&](Function& f, const FrameView& frame, const Value& rows) {
    const Value cells = frame(&Frame::cellOfLane, f.i32()).load(f.lanes());
    const auto gather = [&](const Array& corners) { return corners.gather(cells); };
    const auto repeat = [&](const Array& corners) { return corners[cells.lane(0)].splat(f.lanes()); };
    f.when(
        anyLane(!equal(cells, cells.lane(0))), [&] { mixFaces(frame, order, slots, rows, gather); },
        [&] { mixFaces(frame, order, slots, rows, repeat); });
  });
}

Value loadInterpolated(const FrameView& frame, size_t slot, const Value& row) {
  Function& f = row.function();
  const Value tz = frame(&Frame::fractionZ, f.f64()).load(f.lanes());
  const Value near = frame.buffer(faceBuffer(slot), ir::Type::F64).load(row);
  return ir::advance(tz, near, frame.buffer(faceBuffer(slot) + 1, ir::Type::F64).load(row));
}

}  // namespace tuff::jit
