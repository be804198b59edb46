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
  /// Whether a product and a sum can be rounded together.
  bool hasFma = true;

  /// Throws std::invalid_argument if LLVM does not know `cpu`.
  static Target forCpu(const std::string& triple, const std::string& cpu, const std::string& features = "");
  /// This processor, or one of its family by name. Throws std::invalid_argument if that one's code cannot run here.
  static Target runnable(const std::string& cpu = "");

  /// NVIDIA's, from Turing on. A thread has one lane, and the driver translates the code for the device at hand.
  static Target gpu() { return {"nvptx64-nvidia-cuda", "sm_75", "+ptx70", 1}; }

  bool isGpu() const { return lanes == 1; }
  std::unique_ptr<llvm::TargetMachine> makeMachine() const;
};

}  // namespace tuff::jit
