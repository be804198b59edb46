// The code that finds the runs of `RunPlan`, and goes by them. A set of runs is the `RowMask` of their first rows.
#pragma once

#include <span>
#include <vector>

#include "jit/buffer.h"
#include "runtime/program.h"

namespace tuff::jit {

/// Is shown some values in each row in turn, and notes where any lane of them changes.
class RunWatcher {
 public:
  /// The first row starts a run whatever it shows, so any values of the right types will do as `samples`.
  RunWatcher(const Value& rows, std::span<const Value> samples)
      : rows_(rows), changes_(rows.function().local(rows.function().byte(), kMaxRows).start(), ir::Type::Bool) {
    changes_.elements().store(rows.like(0).to(rows.function().byte()).splat(kMaxRows));
    for (const Value& value : samples) last_.emplace_back(value);
  }

  void show(const Value& row, std::span<const Value> values) const {
    Value same = sameBits(values[0], *last_[0]);
    for (size_t i = 1; i < values.size(); ++i) same = same && sameBits(values[i], *last_[i]);
    for (size_t i = 0; i < values.size(); ++i) last_[i].set(values[i]);
    changes_.store(row, !same);
  }

  Value starts() const { return changes_.rowsWithAny(rows_) || (rows_ && !(rows_ - 1)); }

 private:
  Value rows_;
  Buffer changes_;
  std::vector<Variable> last_;
};

/// The number of the run that holds `row`. Buffers hold runs by number, which keeps the same few lines in the cache.
inline Value runOf(const Value& starts, const Value& row) {
  return countBits(shiftLeft(starts, !row && row.like(kMaxRows - 1))) - 1;
}

/// The first rows of the runs from the lowest of `rows` to the highest.
inline Value startsAround(const Value& starts, const Value& rows) {
  const Value all = rows.like(-1);
  const Value first = highestSetBit(starts && shiftRight(all, kMaxRows - 1 - lowestSetBit(rows)));
  return starts && shiftLeft(all, first) && shiftRight(all, kMaxRows - 1 - highestSetBit(rows));
}

/// The first of `rows` in each run. A sum carries each start across the rows that are left out.
inline Value startsWithin(const Value& starts, const Value& rows) {
  return rows && (starts || ((starts && !rows) + !rows));
}

}  // namespace tuff::jit
