#include "runtime/sheet.h"

#include <algorithm>

namespace tuff {

void Sheet::values(std::span<Band> bands, const Box& box, std::span<double> out) {
  constexpr int32_t kMaxColumns = 512;
  positions_.reshape(kFirstFreeSlot, kMaxColumns);
  for (int32_t first = 0; first < box.x.size; first += kMaxColumns) {
    const Extent xs = box.x.slice(first, kMaxColumns);
    for (int32_t i = 0; i < xs.size; ++i) positions_[kSlotX][i] = xs[i];
    machine_.runFlat(Stage::BlockColumns, positions_, xs.size, columns_);
    for (Band& band : bands) {
      for (Slab& slab : band.slabs()) fillSlab(band, slab, first, xs.size, box, out);
    }
  }
}

void Sheet::fillSlab(const Band& band, Slab& slab, size_t firstColumn, size_t columns, const Box& box,
                     std::span<double> out) {
  const Kernel& kernel = machine_.kernel(Stage::Blocks);
  const size_t lanes = machine_.lanes();
  spare_.reshape(kernel.results, kMaxRows * lanes);
  Frame frame = machine_.frame();
  band.bindBlocks(frame, Stage::Blocks, slab);
  frame.columnPitch = columns_.pitch();
  for (size_t first = 0; first < columns; first += lanes) {
    const size_t count = std::min(lanes, columns - first);
    const auto destination = [&](size_t row, size_t lane) {
      return &out[((slab.firstInBox + row) * box.x.size + firstColumn + first + lane) * box.y.size];
    };
    const bool isDirect = count == lanes && box.y.size == 1;
    frame.columns = columns_.at(first);
    frame.results = isDirect ? destination(0, 0) : spare_[0];
    frame.resultPitch = isDirect ? static_cast<int64_t>(box.volume()) : spare_.pitch();
    frame.resultRowPitch = isDirect ? box.x.size : static_cast<int64_t>(lanes);
    kernel.run(&frame, firstRows(slab.count));
    for (size_t number = 0; !isDirect && number < kernel.results; ++number) {
      for (int32_t row = 0; row < slab.count; ++row) {
        for (size_t lane = 0; lane < count; ++lane)
          std::fill_n(destination(row, lane) + number * box.volume(), box.y.size, spare_[number][row * lanes + lane]);
      }
    }
  }
}

}  // namespace tuff
