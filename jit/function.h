// Structured code on top of IRBuilder: functions, arrays, variables and loops.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "jit/target.h"
#include "jit/value.h"

namespace tuff::jit {

/// The module being generated, and what it is for.
struct Unit {
  llvm::Module& module;
  const Target& target;
  /// As many as the target has doubles in a vector, or more for a program in binary32.
  unsigned lanes;
};

/// Elements in memory. Vectors need no more alignment than their elements.
class Array {
 public:
  Array(Value start, llvm::Type* element) : start_(start), element_(element) {}

  /// The same memory, with a promise that it does not change while the function runs.
  Array fixed() const;
  /// The array from an index on.
  Array from(const Value& index) const;
  Array from(int64_t index) const;
  /// An array of other elements that starts some bytes further on.
  Array field(size_t offset, llvm::Type* element) const;

  Value operator[](const Value& index) const { return from(index).load(0); }
  Value operator[](int64_t index) const { return from(index).load(0); }
  /// The first elements as a vector, or with 0 lanes the first as a scalar.
  Value load(unsigned lanes) const;
  /// The elements at a vector of indices.
  Value gather(const Value& indices) const;
  void store(const Value& value) const;

  /// Vector number `row`, in an array of whole vectors.
  Value loadRow(const Value& row) const;
  void storeRow(const Value& row, const Value& value) const;

  const Value& start() const { return start_; }

 private:
  Value start_;
  llvm::Type* element_;
  bool isFixed_ = false;
};

/// A value that loops may change.
class Variable {
 public:
  explicit Variable(const Value& initial);
  Value operator*() const;
  void set(const Value& value) const;

 private:
  Value address_;
  llvm::Type* type_;
};

class Function {
 public:
  using Body = std::function<void(Function&)>;
  using IndexedBody = std::function<void(const Value&)>;

  /// Only an exported function is visible outside the module. If it has a result, `body` must return that.
  static llvm::Function* define(const Unit& unit, const std::string& name, llvm::ArrayRef<llvm::Type*> parameters,
                                bool exported, const Body& body, llvm::Type* result = nullptr);
  /// Calls the routine of that name, which `body` defines if this is its first use. The name must decide the code.
  void callRoutine(const std::string& name, std::initializer_list<Value> arguments, const Body& body);
  Value callForValue(const std::string& name, llvm::Type* result, std::initializer_list<Value> arguments,
                     const std::function<Value(Function&)>& body);
  void call(llvm::Function* callee, std::span<const Value> arguments);

  const Unit& unit() const { return unit_; }
  const Target& target() const { return unit_.target; }
  unsigned lanes() const { return unit_.lanes; }
  llvm::IRBuilder<>& builder() { return builder_; }

  llvm::Type* bit() { return builder_.getInt1Ty(); }
  llvm::Type* byte() { return builder_.getInt8Ty(); }
  llvm::Type* i32() { return builder_.getInt32Ty(); }
  llvm::Type* i64() { return builder_.getInt64Ty(); }
  llvm::Type* f32() { return builder_.getFloatTy(); }
  llvm::Type* f64() { return builder_.getDoubleTy(); }
  llvm::Type* pointer() { return builder_.getPtrTy(); }
  llvm::Type* typeOf(ir::Type type);
  llvm::Type* vectorOf(llvm::Type* element) const { return llvm::FixedVectorType::get(element, lanes()); }

  Value parameter(unsigned number) { return {*this, function_->getArg(number)}; }
  Value integer(uint64_t value) { return {*this, builder_.getInt64(value)}; }
  /// A vector with the same constant in each lane.
  Value constant(double value, llvm::Type* element);
  /// A vector of scalars, or a longer vector of vectors.
  Value join(std::span<const Value> parts);
  /// Read-only data. If it has a name, the module holds it only once.
  Array data(const std::string& name, std::span<const std::byte> bytes);
  Array local(llvm::Type* element, size_t count);

  void when(const Value& condition, const std::function<void()>& body, const std::function<void()>& otherwise = {});
  /// Runs `body` until it returns false.
  void loop(const std::function<Value()>& body);
  /// For 0 up to `count`, which must be positive.
  void repeat(const Value& count, const IndexedBody& body);
  /// For each set bit of `rows`, of which there must be one. Loops that always run let LLVM hoist loads out of them.
  void forEachRow(const Value& rows, const IndexedBody& body);
  /// The same for `count` rows at a time. If too few are left, the first of them stands in for the rest.
  void forRowsTogether(const Value& rows, size_t count, const std::function<void(std::span<const Value>)>& body);
  /// Splits `rows` into the sets that have the same byte among the 64 in `keys`.
  void forEachGroup(const Value& rows, const Array& keys,
                    const std::function<void(const Value& key, const Value& rows)>& body);

 private:
  Function(const Unit& unit, llvm::Function* function);
  llvm::BasicBlock* newBlock();
  llvm::Function* routineFor(const std::string& name, llvm::Type* result, std::span<const Value> arguments,
                             const Body& body);

  const Unit& unit_;
  llvm::Function* function_;
  llvm::IRBuilder<> builder_;
};

}  // namespace tuff::jit
