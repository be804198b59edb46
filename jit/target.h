#pragma once

#include <memory>
#include <string>

namespace llvm {
class TargetMachine;
}

namespace tuff::jit {

/// The processor that code is generated for.
struct Target {
  std::string triple;
  std::string cpu;
  std::string features;
  /// Doubles in a vector: 2, 4 or 8. Any of them runs anywhere, and the processor's own width runs best.
  int lanes = 2;
  /// Whether vectors can be rounded in one instruction.
  bool hasFloor = true;

  /// Throws std::invalid_argument if LLVM does not know `cpu`.
  static Target forCpu(const std::string& triple, const std::string& cpu, const std::string& features = "");
  /// This processor, or one of its family by name. Throws std::invalid_argument if that one's code cannot run here.
  static Target runnable(const std::string& cpu = "");

  std::unique_ptr<llvm::TargetMachine> makeMachine() const;
};

}  // namespace tuff::jit
