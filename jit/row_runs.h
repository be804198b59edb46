// Rows that lie in one cell of a noise form a run, and all that depends on the cell alone is computed once for it.
#pragma once

#include "jit/function.h"
#include "runtime/program.h"

namespace tuff::jit {

/// A view of what `Kernel::prepare` finds of the runs of one row input.
class RowRuns {
 public:
  static constexpr size_t kBytes = kMaxRows + sizeof(RowMask);

  explicit RowRuns(const Array& bytes)
      : startOfRow_(bytes), starts_(bytes.field(kMaxRows, bytes.start().function().i64())) {}

  /// From the input's values in `rows`, which are the first so many.
  void find(const Array& values, const Value& rows) const {
    Function& f = rows.function();
    const Variable start(f.integer(0));
    const Variable starts(f.integer(0));
    f.forEachRow(rows, [&](const Value& row) {
      start.set(select(equal(values[row], values[*start]), *start, row));
      starts.set(*starts || shiftLeft(f.integer(1), *start));
      startOfRow_.from(row).store((*start).to(f.byte()));
    });
    starts_.store(*starts);
  }

  Value startOf(const Value& row) const { return startOfRow_.fixed()[row].to(row.type()); }

  /// The first rows of the runs from the lowest of `rows` to the highest.
  Value startsAmong(const Value& rows) const {
    const Value all = rows.like(-1);
    return starts_.fixed()[0] && shiftLeft(all, startOf(lowestSetBit(rows))) &&
           shiftRight(all, kMaxRows - 1 - highestSetBit(rows));
  }

 private:
  Array startOfRow_;
  Array starts_;
};

}  // namespace tuff::jit
