// Within a stage, values pass between loops and routines in buffers: a vector for each of the 64 rows.
#pragma once

#include <cstddef>
#include <limits>

#include "ir/formulas/arithmetic.h"
#include "jit/function.h"
#include "runtime/program.h"

namespace tuff::jit {

/// The extra cache lines keep the same row of different buffers out of the same cache set. With eight lanes, binary32
/// fills only half of the sets, so more lines send the next buffer to other ones.
constexpr size_t bufferBytes(size_t lanes) {
  return sizeof(double) * kMaxRows * lanes + size_t{64} * (lanes == kMaxLanes ? 25 : 1);
}

/// The number of a buffer that nothing writes, and which so holds zeros.
constexpr size_t kZeroBuffer = 0;

/// Truth values take a byte for each row, with a bit for each lane.
class Buffer {
 public:
  Buffer(const Value& start, ir::Type type) : start_(start), type_(type) {}

  const Value& start() const { return start_; }
  Array elements() const {
    Function& f = start_.function();
    return {start_, type_ == ir::Type::Bool ? f.byte() : f.typeOf(type_)};
  }

  Value load(const Value& row) const {
    if (type_ != ir::Type::Bool) return elements().loadRow(row);
    // Testing in 64-bit lanes gives the mask that selecting doubles needs.
    Function& f = start_.function();
    std::vector<Value> bits;
    for (unsigned lane = 0; lane < f.lanes(); ++lane) bits.push_back(f.integer(1U << lane));
    return equal(elements()[row].to(f.i64()) && f.join(bits), f.join(bits));
  }

  void store(const Value& row, const Value& value) const {
    if (type_ != ir::Type::Bool) return elements().storeRow(row, value);
    elements().from(row).store(laneBits(value).to(start_.function().byte()));
  }

  /// Those of `rows` in which a truth value holds in any lane.
  Value rowsWithAny(const Value& rows) const { return rows && laneBits(isNonZero(elements().load(kMaxRows))); }

 private:
  Value start_;
  ir::Type type_;
};

/// The least and the greatest value of each lane over some rows. NaN counts as greater than any number.
struct LaneHull {
  LaneHull(const Value& rows, const std::function<Value(const Value& row)>& load) {
    const Value first = load(lowestSetBit(rows));
    const Value infinity = first.like(std::numeric_limits<double>::infinity());
    const Variable low(infinity);
    const Variable high(-infinity);
    rows.function().forEachRow(rows, [&](const Value& row) {
      const Value value = load(row);
      low.set(lesser(value, *low));
      high.set(greater(*high, lesser(value, infinity)));
    });
    least = *low;
    greatest = *high;
  }

  Value least;
  Value greatest;
};

/// Reads the fields of a `Frame`.
class FrameView {
 public:
  explicit FrameView(const Value& frame) : frame_(Array(frame, frame.function().byte()).fixed()) {}

  const Value& pointer() const { return frame_.start(); }

  Value operator()(int64_t Frame::* member) const { return frame_.field(offsetOf(member), function().i64())[0]; }
  template <class T>
  Array operator()(T* Frame::* member, llvm::Type* element) const {
    const Array array(frame_.field(offsetOf(member), function().pointer())[0], element);
    return std::is_const_v<T> ? array.fixed() : array;
  }

  Buffer buffer(size_t number, ir::Type type) const {
    llvm::Type* byte = function().byte();
    return {(*this)(&Frame::scratch, byte).field(number * bufferBytes(function().lanes()), byte).start(), type};
  }

 private:
  template <class T>
  static size_t offsetOf(T Frame::* member) {
    const Frame sample;
    return reinterpret_cast<const std::byte*>(&(sample.*member)) - reinterpret_cast<const std::byte*>(&sample);
  }
  Function& function() const { return frame_.start().function(); }

  Array frame_;
};

using EntryBody = std::function<void(Function& f, const FrameView& frame, const Value& rows)>;

/// Defines a function with the signature of `Kernel::Entry`.
inline llvm::Function* defineEntry(const Unit& unit, const std::string& name, bool exported, const EntryBody& body) {
  llvm::LLVMContext& context = unit.module.getContext();
  return Function::define(unit, name, {llvm::PointerType::get(context, 0), llvm::Type::getInt64Ty(context)}, exported,
                          [&](Function& f) { body(f, FrameView(f.parameter(0)), f.parameter(1)); });
}

}  // namespace tuff::jit
