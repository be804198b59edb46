#include "jit/value.h"

#include <llvm/Analysis/VectorUtils.h>

#include <algorithm>
#include <vector>

#include "ir/formulas/arithmetic.h"
#include "jit/function.h"

namespace tuff::jit {
namespace {

using ir::Op;

llvm::IRBuilder<>& builderOf(const Value& value) { return value.function().builder(); }

std::vector<Value> toCommonWidth(std::initializer_list<Value> operands) {
  const unsigned lanes = std::ranges::max(operands, {}, &Value::lanes).lanes();
  std::vector<Value> widened;
  for (const Value& operand : operands) widened.push_back(operand.lanes() == lanes ? operand : operand.splat(lanes));
  return widened;
}

Value callIntrinsic(llvm::Intrinsic::ID id, std::initializer_list<Value> operands) {
  std::vector<llvm::Value*> arguments;
  for (const Value& operand : toCommonWidth(operands)) arguments.push_back(operand.get());
  const Value& first = *operands.begin();
  return {first.function(), builderOf(first).CreateIntrinsic(id, {arguments[0]->getType()}, arguments)};
}

Value asBits(const Value& real) {
  return real.as(real.type()->getWithNewType(builderOf(real).getIntNTy(real.type()->getScalarSizeInBits())));
}

Value emitFloor(const Value& value) {
  if (value.function().target().hasFloor) return callIntrinsic(llvm::Intrinsic::floor, {value});
  // LLVM would call the C library for each lane. Numbers from this one up are whole, so adding it rounds to nearest.
  const double whole = value.type()->getScalarType()->isFloatTy() ? 0x1p23 : 0x1p52;
  const Value magnitude = abs(value);
  const Value nearest = callIntrinsic(llvm::Intrinsic::copysign, {(magnitude + whole) - whole, value});
  return select(magnitude < whole, select(nearest > value, nearest - 1, nearest), value);
}

/// LLVM would call the C library for each lane. The product is exact in binary64. If the sum is not, it is moved to the
/// odd one of its two neighbours, from which narrowing rounds as it would from the true sum.
Value emitMulAdd(const Value& a, const Value& b, const Value& c) {
  if (a.function().target().hasFma) return callIntrinsic(llvm::Intrinsic::fma, {a, b, c});
  const Value product = toF64(a) * toF64(b);
  const Value addend = toF64(c);
  const Value sum = product + addend;
  const Value taken = sum - product;
  const Value error = (product - (sum - taken)) + (addend - taken);
  const Value bits = asBits(sum);
  const Value truncated = select(error * sum < 0, bits - 1, bits);
  return toF32(select(abs(error) > 0, truncated || bits.like(1), bits).as(sum.type()));
}

/// The low halves of 64-bit lanes. A shuffle takes fewer instructions than LLVM's truncation.
Value lowWords(const Value& wide) {
  llvm::IRBuilder<>& builder = builderOf(wide);
  if (wide.lanes() <= 1) return asBits(wide).to(builder.getInt32Ty());
  const Value halves = wide.as(llvm::FixedVectorType::get(builder.getInt32Ty(), 2 * wide.lanes()));
  return {wide.function(), builder.CreateShuffleVector(halves.get(), llvm::createStrideMask(0, 2, wide.lanes()))};
}

/// Where a processor has IEEE's minimum, LLVM turns `a < 0 ? a : 0` into it, although that keeps a -0. It does not see
/// through this, which costs no instruction.
llvm::Value* opaqueChoice(const Value& value) {
  const bool isAtRisk = value.type()->isFPOrFPVectorTy() && !value.function().target().triple.starts_with("x86");
  return isAtRisk ? builderOf(value).CreateFreeze(value.get()) : value.get();
}

llvm::Value* emitPrimitive(llvm::IRBuilder<>& builder, Op op, std::span<const Value> operands) {
  llvm::Value* a = operands.front().get();
  llvm::Value* b = operands.back().get();
  const bool real = b->getType()->isFPOrFPVectorTy();
  switch (op) {
    case Op::Word: return lowWords(ir::wordCarrier(operands[0])).get();
    case Op::MulAdd: return emitMulAdd(operands[0], operands[1], operands[2]).get();
    case Op::IntMulHigh: {
      const Value product = operands[0].to(builder.getInt64Ty()) * operands[1].to(builder.getInt64Ty());
      return shiftRight(product, product.like(32)).to(builder.getInt32Ty()).get();
    }
    case Op::Xor: return builder.CreateXor(a, b);
    case Op::ShiftRight: return builder.CreateLShr(a, builder.CreateAnd(b, 31));
    case Op::IntAdd:
    case Op::Add: return real ? builder.CreateFAdd(a, b) : builder.CreateAdd(a, b);
    case Op::Sub: return real ? builder.CreateFSub(a, b) : builder.CreateSub(a, b);
    case Op::IntMul:
    case Op::Mul: return real ? builder.CreateFMul(a, b) : builder.CreateMul(a, b);
    case Op::Div: return real ? builder.CreateFDiv(a, b) : builder.CreateSDiv(a, b);
    case Op::Neg: return real ? builder.CreateFNeg(a) : builder.CreateNeg(a);
    case Op::Abs: return builder.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, a);
    case Op::Sqrt: return builder.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, a);
    case Op::Floor: return emitFloor(operands[0]).get();
    case Op::Less: return real ? builder.CreateFCmpOLT(a, b) : builder.CreateICmpSLT(a, b);
    case Op::LessEqual: return real ? builder.CreateFCmpOLE(a, b) : builder.CreateICmpSLE(a, b);
    case Op::Equal: return real ? builder.CreateFCmpOEQ(a, b) : builder.CreateICmpEQ(a, b);
    case Op::And: return builder.CreateAnd(a, b);
    case Op::Or: return builder.CreateOr(a, b);
    case Op::Not: return builder.CreateNot(a);
    case Op::Select: return builder.CreateSelect(a, opaqueChoice(operands[1]), opaqueChoice(operands[2]));
    default: return ir::composite<Value>(op, operands).get();
  }
}

}  // namespace

Value Value::apply(Op op, std::initializer_list<Value> operands) {
  Function& function = operands.begin()->function();
  return {function, emitPrimitive(function.builder(), op, toCommonWidth(operands))};
}

Value Value::like(double constant) const {
  if (type()->isFPOrFPVectorTy()) return {*function_, llvm::ConstantFP::get(type(), constant)};
  return {*function_, llvm::ConstantInt::getSigned(type(), static_cast<int64_t>(constant))};
}

Value Value::to(llvm::Type* element) const {
  llvm::IRBuilder<>& builder = function_->builder();
  llvm::Type* target = type()->getWithNewType(element);
  if (target == type()) return *this;
  if (element->isIntegerTy(1)) return like(0) < *this;
  // Only the narrow integers, which are table entries, are unsigned.
  const bool isSigned = type()->getScalarSizeInBits() > 16;
  const auto cast = llvm::CastInst::getCastOpcode(value_, isSigned, target, /*DstIsSigned=*/true);
  llvm::Value* converted = builder.CreateCast(cast, value_, target);
  // Lanes whose results are discarded may hold anything, and must not make the rest undefined.
  return {*function_, cast == llvm::Instruction::FPToSI ? builder.CreateFreeze(converted) : converted};
}

Value Value::as(llvm::Type* type) const { return {*function_, function_->builder().CreateBitCast(value_, type)}; }
Value Value::splat(unsigned lanes) const { return {*function_, function_->builder().CreateVectorSplat(lanes, value_)}; }
Value Value::lane(unsigned number) const {
  return {*function_, function_->builder().CreateExtractElement(value_, number)};
}
llvm::Type* Value::type() const { return value_->getType(); }

unsigned Value::lanes() const {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type());
  return vector != nullptr ? vector->getNumElements() : 0;
}

Value toF32(const Value& value) { return value.to(builderOf(value).getFloatTy()); }
Value toF64(const Value& value) { return value.to(builderOf(value).getDoubleTy()); }

Value addExactProduct(const Value& a, const Value& b, const Value& c) {
  return callIntrinsic(llvm::Intrinsic::fmuladd, {a, b, c});
}

Value addRepeatedly(const Value& total, const Value& addend, const Value& count) {
  const Variable sum(total);
  const Variable left(lesser(count.like(ir::kMaxRepeats), count));
  total.function().loop([&] {
    sum.set(select(*left > 0, *sum + addend, *sum));
    left.set(*left - 1);
    return anyLane(*left > 0);
  });
  return *sum;
}

Value mergeBits(const Value& a, const Value& b) { return (asBits(a) || asBits(b)).as(a.type()); }

Value shiftLeft(const Value& bits, const Value& count) {
  return {bits.function(), builderOf(bits).CreateShl(bits.get(), count.get())};
}
Value shiftRight(const Value& bits, const Value& count) {
  return {bits.function(), builderOf(bits).CreateLShr(bits.get(), count.get())};
}

Value shiftRightSigned(const Value& bits, const Value& count) {
  return {bits.function(), builderOf(bits).CreateAShr(bits.get(), count.get())};
}

Value lowestSetBit(const Value& bits) {
  llvm::IRBuilder<>& builder = builderOf(bits);
  return {bits.function(), builder.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, bits.get(), builder.getTrue())};
}

Value highestSetBit(const Value& bits) {
  llvm::IRBuilder<>& builder = builderOf(bits);
  return 63 -
         Value(bits.function(), builder.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, bits.get(), builder.getTrue()));
}

Value sameBits(const Value& a, const Value& b) { return equal(asBits(a), asBits(b)); }

Value countBits(const Value& bits) { return callIntrinsic(llvm::Intrinsic::ctpop, {bits}); }

Value isNonZero(const Value& bits) { return !equal(bits, 0); }

Value laneBits(const Value& truths) {
  llvm::IRBuilder<>& builder = builderOf(truths);
  return {truths.function(),
          builder.CreateZExt(truths.as(builder.getIntNTy(truths.lanes())).get(), builder.getInt64Ty())};
}

Value anyLane(const Value& truths) { return isNonZero(laneBits(truths)); }

/// Joining each list leaves an interleave within each two lanes.
std::array<Value, 2> unzipPairs(const std::array<std::vector<Value>, 2>& pairs) {
  Function& f = pairs[0][0].function();
  const Value even = f.join(pairs[0]);
  const Value odd = pairs[1].empty() ? even : f.join(pairs[1]);
  const auto pick = [&](unsigned member) {
    std::vector<int> picks;
    for (unsigned lane = 0; lane < f.lanes(); ++lane)
      picks.push_back(static_cast<int>(lane % 2 * f.lanes() + lane / 2 * 2 + member));
    return Value(f, f.builder().CreateShuffleVector(even.get(), odd.get(), picks));
  };
  return {pick(0), pick(1)};
}

}  // namespace tuff::jit
