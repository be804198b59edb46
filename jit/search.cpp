#include "jit/search.h"

namespace tuff::jit {

void emitSearch(const SearchCall& call, const Value& rows) {
  Function& f = rows.function();
  const int bottom = call.descent.bottom;
  f.forEachRow(rows, [&](const Value& row) {
    const Value top = ir::searchStart(call.upperBound.load(row), call.descent.step).to(f.i32());
    call.y.store(row, top);
    call.descending.store(row, call.guard ? call.guard->load(row) && top > bottom : top > bottom);
    call.out.store(row, f.constant(bottom, f.f64()));
  });
  f.loop([&] {
    const Value active = call.descending.rowsWithAny(rows);
    f.when(isNonZero(active), [&] {
      call.test(active);
      f.forEachRow(active, [&](const Value& row) {
        const Value y = call.y.load(row);
        const Value descending = call.descending.load(row);
        const Value stops = call.stops.load(row);
        const Value next = y - call.descent.step;
        call.out.store(row, select(descending && stops, toF64(y), call.out.load(row)));
        call.descending.store(row, descending && !stops && next >= bottom);
        call.y.store(row, next);
      });
    });
    return isNonZero(active);
  });
}

}  // namespace tuff::jit
