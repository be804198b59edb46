#include "jit/function.h"

#include <llvm/Analysis/VectorUtils.h>

#include "runtime/program.h"

namespace tuff::jit {
namespace {

llvm::Align alignmentOf(Function& function, llvm::Type* type) {
  return function.unit().module.getDataLayout().getABITypeAlign(type->getScalarType());
}

/// The name of what is the same in every module for one target and width.
std::string sharedName(const Unit& unit, const std::string& name) {
  return name + "." + unit.target.cpu + "." + std::to_string(unit.lanes);
}

/// Lets a library of many functions keep one copy. A GPU's modules are never linked.
void share(const Unit& unit, llvm::GlobalObject& global) {
  if (unit.target.isGpu()) return;
  global.setLinkage(llvm::GlobalValue::LinkOnceODRLinkage);
  global.setVisibility(llvm::GlobalValue::HiddenVisibility);
  global.setComdat(global.getParent()->getOrInsertComdat(global.getName()));
}

std::vector<llvm::Value*> unwrap(std::span<const Value> values) {
  std::vector<llvm::Value*> raw;
  for (const Value& value : values) raw.push_back(value.get());
  return raw;
}

}  // namespace

Array Array::fixed() const {
  Array array = *this;
  array.isFixed_ = true;
  return array;
}

Array Array::from(const Value& index) const {
  Function& function = start_.function();
  Array array = *this;
  array.start_ = {function, function.builder().CreateGEP(element_, start_.get(), index.to(function.i64()).get())};
  return array;
}

Array Array::from(int64_t index) const { return index == 0 ? *this : from(start_.function().integer(index)); }

Array Array::field(size_t offset, llvm::Type* element) const {
  Array array = *this;
  array.element_ = start_.function().byte();
  array = array.from(static_cast<int64_t>(offset));
  array.element_ = element;
  return array;
}

Value Array::load(unsigned lanes) const {
  Function& function = start_.function();
  llvm::Type* type = lanes == 0 ? element_ : llvm::FixedVectorType::get(element_, lanes);
  llvm::LoadInst* load = function.builder().CreateAlignedLoad(type, start_.get(), alignmentOf(function, type));
  if (isFixed_) load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(type->getContext(), {}));
  return {function, load};
}

Value Array::gather(const Value& indices) const {
  // On most processors this beats their gather instruction.
  std::vector<Value> elements;
  for (unsigned lane = 0; lane < indices.lanes(); ++lane) elements.push_back((*this)[indices.lane(lane)]);
  return start_.function().join(elements);
}

void Array::store(const Value& value) const {
  Function& function = start_.function();
  function.builder().CreateAlignedStore(value.get(), start_.get(), alignmentOf(function, value.type()));
}

Value Array::loadRow(const Value& row) const {
  const unsigned lanes = start_.function().lanes();
  return from(row * lanes).load(lanes);
}

void Array::storeRow(const Value& row, const Value& value) const { from(row * start_.function().lanes()).store(value); }

Variable::Variable(const Value& initial)
    : address_(initial.function().local(initial.type(), 1).start()), type_(initial.type()) {
  set(initial);
}

Value Variable::operator*() const { return Array(address_, type_).load(0); }
void Variable::set(const Value& value) const { Array(address_, type_).store(value); }

Function::Function(const Unit& unit, llvm::Function* function)
    : unit_(unit), function_(function), builder_(function->getContext()) {
  builder_.SetInsertPoint(newBlock());
}

llvm::Function* Function::define(const Unit& unit, const std::string& name, llvm::ArrayRef<llvm::Type*> parameters,
                                 bool exported, const Body& body, llvm::Type* result) {
  auto* type = llvm::FunctionType::get(result != nullptr ? result : llvm::Type::getVoidTy(unit.module.getContext()),
                                       parameters, false);
  const auto linkage = exported ? llvm::Function::ExternalLinkage : llvm::Function::InternalLinkage;
  llvm::Function* defined = llvm::Function::Create(type, linkage, name, unit.module);
  defined->setDoesNotThrow();
  Function function(unit, defined);
  body(function);
  if (result == nullptr) function.builder_.CreateRetVoid();
  return defined;
}

llvm::Function* Function::routineFor(const std::string& name, llvm::Type* result, std::span<const Value> arguments,
                                     const Body& body) {
  llvm::Function* routine = unit_.module.getFunction(sharedName(unit_, name));
  if (routine == nullptr) {
    std::vector<llvm::Type*> parameters;
    for (const Value& argument : arguments) parameters.push_back(argument.type());
    routine = define(unit_, sharedName(unit_, name), parameters, /*exported=*/false, body, result);
    share(unit_, *routine);
  }
  return routine;
}

void Function::callRoutine(const std::string& name, std::initializer_list<Value> arguments, const Body& body) {
  call(routineFor(name, nullptr, arguments, body), arguments);
}

Value Function::callForValue(const std::string& name, llvm::Type* result, std::initializer_list<Value> arguments,
                             const std::function<Value(Function&)>& body) {
  llvm::Function* routine = routineFor(name, result, arguments, [&](Function& f) {
    const Value value = body(f);
    f.builder_.CreateRet(value.get());
  });
  return {*this, builder_.CreateCall(routine, unwrap(arguments))};
}

void Function::call(llvm::Function* callee, std::span<const Value> arguments) {
  builder_.CreateCall(callee, unwrap(arguments));
}

llvm::Type* Function::typeOf(ir::Type type) {
  return std::array{bit(), i32(), f32(), f64()}[static_cast<size_t>(type)];
}

Value Function::constant(double value, llvm::Type* element) {
  return Value(*this, llvm::Constant::getNullValue(vectorOf(element))).like(value);
}

Value Function::join(std::span<const Value> parts) {
  if (parts[0].lanes() > 0) {
    return parts.size() == 1 ? parts[0] : Value(*this, llvm::concatenateVectors(builder_, unwrap(parts)));
  }
  llvm::Value* vector = llvm::PoisonValue::get(llvm::FixedVectorType::get(parts[0].type(), parts.size()));
  for (size_t lane = 0; lane < parts.size(); ++lane) {
    vector = builder_.CreateInsertElement(vector, parts[lane].get(), lane);
  }
  return {*this, vector};
}

Array Function::data(const std::string& name, std::span<const std::byte> bytes) {
  llvm::Module& module = unit_.module;
  llvm::GlobalVariable* global = name.empty() ? nullptr : module.getNamedGlobal(sharedName(unit_, name));
  if (global == nullptr) {
    global = builder_.CreateGlobalString({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, "", 0, &module,
                                         /*AddNull=*/false);
    global->setAlignment(llvm::Align(16));
    if (!name.empty()) {
      global->setName(sharedName(unit_, name));
      share(unit_, *global);
    }
  }
  return Array({*this, global}, byte()).fixed();
}

Array Function::local(llvm::Type* element, size_t count) {
  llvm::BasicBlock& entry = function_->getEntryBlock();
  llvm::AllocaInst* memory = llvm::IRBuilder<>(&entry, entry.begin())
                                 .CreateAlloca(count == 1 ? element : llvm::ArrayType::get(element, count));
  if (count > 1) memory->setAlignment(llvm::Align(64));
  return {{*this, memory}, element};
}

llvm::BasicBlock* Function::newBlock() { return llvm::BasicBlock::Create(function_->getContext(), "", function_); }

void Function::when(const Value& condition, const std::function<void()>& body, const std::function<void()>& otherwise) {
  llvm::BasicBlock* taken = newBlock();
  llvm::BasicBlock* notTaken = otherwise ? newBlock() : nullptr;
  llvm::BasicBlock* after = newBlock();
  builder_.CreateCondBr(condition.get(), taken, otherwise ? notTaken : after);
  const auto fill = [&](llvm::BasicBlock* block, const std::function<void()>& emit) {
    builder_.SetInsertPoint(block);
    emit();
    builder_.CreateBr(after);
  };
  fill(taken, body);
  if (otherwise) fill(notTaken, otherwise);
  builder_.SetInsertPoint(after);
}

void Function::loop(const std::function<Value()>& body) {
  llvm::BasicBlock* start = newBlock();
  builder_.CreateBr(start);
  builder_.SetInsertPoint(start);
  const Value again = body();
  llvm::BasicBlock* after = newBlock();
  builder_.CreateCondBr(again.get(), start, after);
  builder_.SetInsertPoint(after);
}

void Function::repeat(const Value& count, const IndexedBody& body) {
  const Variable index(count.like(0));
  loop([&] {
    body(*index);
    index.set(*index + 1);
    return *index < count;
  });
}

void Function::forEachRow(const Value& rows, const IndexedBody& body) {
  forRowsTogether(rows, 1, [&](std::span<const Value> one) { body(one[0]); });
}

void Function::forRowsTogether(const Value& rows, size_t count,
                               const std::function<void(std::span<const Value>)>& body) {
  const Variable remaining(rows);
  loop([&] {
    std::vector<Value> some{lowestSetBit(*remaining)};
    while (some.size() < count) {
      remaining.set(*remaining && (*remaining - 1));
      some.push_back(select(isNonZero(*remaining), lowestSetBit(*remaining), some[0]));
    }
    body(some);
    remaining.set(*remaining && (*remaining - 1));
    return isNonZero(*remaining);
  });
}

void Function::forEachGroup(const Value& rows, const Array& keys,
                            const std::function<void(const Value&, const Value&)>& body) {
  const Variable remaining(rows);
  loop([&] {
    const Value key = keys[lowestSetBit(*remaining)];
    const Value group = *remaining && laneBits(equal(keys.load(kMaxRows), key));
    remaining.set(*remaining && !group);
    body(key.to(i64()), group);
    return isNonZero(*remaining);
  });
}

}  // namespace tuff::jit
