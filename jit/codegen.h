#pragma once

#include <memory>
#include <string>

#include "ir/schedule.h"
#include "jit/probe.h"
#include "jit/target.h"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace tuff::jit {

/// A symbol of the generated code, and where its address belongs in the program.
struct EntryPoint {
  std::string symbol;
  Stage stage;
  Kernel::Entry Kernel::* member;
};

enum class Output : uint8_t { Object, Assembly, LlvmIr };

std::string emit(llvm::Module& module, llvm::TargetMachine& machine, Output output);

/// A schedule as an LLVM module.
class GeneratedCode {
 public:
  /// Its entry points start with `prefix`.
  GeneratedCode(const ir::Schedule& schedule, const Target& target, const std::string& prefix = "tuff",
                Probe* probe = nullptr);
  ~GeneratedCode();

  /// Complete, except for the kernels' entry points.
  const Program& program() const { return program_; }
  const std::vector<EntryPoint>& entryPoints() const { return entries_; }
  /// A digest of everything that decides the object code.
  std::string fingerprint() const;
  /// Optimises and translates the module, which uses it up.
  std::string translate(Output output) &&;

 private:
  Target target_;
  Program program_;
  std::vector<EntryPoint> entries_;
  std::unique_ptr<llvm::TargetMachine> machine_;
  std::unique_ptr<llvm::LLVMContext> context_;
  std::unique_ptr<llvm::Module> module_;
};

}  // namespace tuff::jit
