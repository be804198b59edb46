#pragma once

#include <array>
#include <initializer_list>
#include <vector>

#include "ir/formulas/term.h"

namespace llvm {
class Type;
class Value;
}  // namespace llvm

namespace tuff::jit {

class Function;

/// A term that emits LLVM instructions. It may be a scalar or a vector, of reals, integers or truth values, or a
/// pointer. A scalar that meets a vector is repeated in each lane. Integers are signed.
class Value : public ir::TermBase {
 public:
  Value() = default;
  Value(Function& function, llvm::Value* value) : function_(&function), value_(value) {}

  static Value apply(ir::Op op, std::initializer_list<Value> operands);
  Value like(double constant) const;

  /// Converts each lane. A real must be a whole number in the range of an integer type.
  Value to(llvm::Type* element) const;
  /// The same bits as another type.
  Value as(llvm::Type* type) const;
  Value splat(unsigned lanes) const;
  Value lane(unsigned number) const;

  Function& function() const { return *function_; }
  llvm::Value* get() const { return value_; }
  llvm::Type* type() const;
  /// 0 for a scalar.
  unsigned lanes() const;

 private:
  Function* function_ = nullptr;
  llvm::Value* value_ = nullptr;
};

// The rest of what formulas use.

Value toF32(const Value& value);
Value toF64(const Value& value);
Value addExactProduct(const Value& a, const Value& b, const Value& c);
Value addRepeatedly(const Value& total, const Value& addend, const Value& count);
Value mergeBits(const Value& a, const Value& b);

// For integers, `&&`, `||` and `!` work bit by bit.
Value shiftLeft(const Value& bits, const Value& count);
Value shiftRight(const Value& bits, const Value& count);
Value shiftRightSigned(const Value& bits, const Value& count);
Value lowestSetBit(const Value& bits);
/// Of 64.
Value highestSetBit(const Value& bits);

Value sameBits(const Value& a, const Value& b);
Value countBits(const Value& bits);
Value isNonZero(const Value& bits);
/// A bit for each lane of a vector of truth values, as a 64-bit integer.
Value laneBits(const Value& truths);
Value anyLane(const Value& truths);
/// From the pairs of the even lanes and those of the odd ones, a vector of the firsts and one of the seconds.
std::array<Value, 2> unzipPairs(const std::array<std::vector<Value>, 2>& pairs);

}  // namespace tuff::jit
