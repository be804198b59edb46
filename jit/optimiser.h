#pragma once

#include <string_view>

namespace llvm {
class Module;
class TargetMachine;
}  // namespace llvm

namespace tuff::jit {

/// Kernels are emitted as vector code already, so a full pipeline would only add to the wait. Formulas are written
/// whole inside the innermost loop, and these passes hoist their parts as far out as they can go.
constexpr std::string_view kOptimiserPipeline = "function(mem2reg,early-cse,loop-mssa(licm))";

void optimise(llvm::Module& module, llvm::TargetMachine& machine);

}  // namespace tuff::jit
