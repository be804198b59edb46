#include "jit/aot/world_object.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace tuff::jit {
namespace {

llvm::GlobalVariable* defineConstant(llvm::Module& module, const char* name, llvm::Constant* value) {
  auto* global = llvm::cast<llvm::GlobalVariable>(module.getOrInsertGlobal(name, value->getType()));
  global->setInitializer(value);
  global->setConstant(true);
  global->setLinkage(llvm::GlobalValue::PrivateLinkage);
  return global;
}

llvm::GlobalVariable* defineEntryTable(llvm::Module& module, std::span<const VariantCode> variants) {
  llvm::PointerType* pointer = llvm::PointerType::get(module.getContext(), 0);
  std::vector<llvm::Constant*> entries(placeOfEntry(variants.size() * variants[0].functions.size(), 0, 0),
                                       llvm::ConstantPointerNull::get(pointer));
  size_t program = 0;
  for (const VariantCode& variant : variants) {
    for (const ObjectCode& function : variant.functions) {
      for (const auto& [symbol, stage, member] : function.entryPoints) {
        entries[placeOfEntry(program, static_cast<size_t>(stage),
                             std::ranges::find(kEntryMembers, member) - kEntryMembers.begin())] =
            module.getOrInsertGlobal(symbol, pointer);
      }
      ++program;
    }
  }
  return defineConstant(module, "entries",
                        llvm::ConstantArray::get(llvm::ArrayType::get(pointer, entries.size()), entries));
}

}  // namespace

std::string emitWorldObject(const WorldRecipe& recipe, std::span<const VariantCode> variants, const GpuFunctions& onGpu,
                            std::span<const std::string> openers) {
  std::vector<Variant> described;
  for (const VariantCode& variant : variants) {
    Variant& next = described.emplace_back(Variant{variant.target.cpu});
    for (const ObjectCode& function : variant.functions) next.programs.push_back(function.program);
  }
  const std::string stored = storeWorld(recipe, described, onGpu);

  // This code runs before the processor has been looked at.
  const Target target = {.triple = variants[0].target.triple};
  const std::unique_ptr<llvm::TargetMachine> machine = target.makeMachine();
  llvm::LLVMContext context;
  llvm::Module module("tuff", context);
  module.setTargetTriple(target.triple);
  module.setDataLayout(machine->createDataLayout());
  llvm::Value* bytes =
      defineConstant(module, "stored", llvm::ConstantDataArray::getString(context, stored, /*AddNull=*/false));
  llvm::Value* entries = defineEntryTable(module, variants);

  llvm::IRBuilder<> builder(context);
  llvm::Type* status = builder.getInt32Ty();
  llvm::Type* pointer = builder.getPtrTy();
  const llvm::FunctionCallee openStored =
      module.getOrInsertFunction("tuff_open_stored", status, pointer, builder.getInt64Ty(), pointer, pointer, pointer);
  for (const std::string& name : openers) {
    auto* open = llvm::cast<llvm::Function>(module.getOrInsertFunction(name, status, pointer, pointer).getCallee());
    // Unwind tables would be padded apart from the runtime's by the first link, and the second stops at the padding.
    open->setDoesNotThrow();
    builder.SetInsertPoint(llvm::BasicBlock::Create(context, "", open));
    builder.CreateRet(builder.CreateCall(
        openStored, {bytes, builder.getInt64(stored.size()), entries, open->getArg(0), open->getArg(1)}));
  }
  return emit(module, *machine, Output::Object);
}

}  // namespace tuff::jit
