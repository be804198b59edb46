#pragma once

#include <memory>

#include "jit/object_code.h"

namespace llvm::orc {
class LLJIT;
}

namespace tuff::jit {

/// A program whose kernels are loaded into this process.
class CompiledProgram {
 public:
  explicit CompiledProgram(const ObjectCode& object);
  ~CompiledProgram();

  const Program& program() const { return program_; }

 private:
  std::unique_ptr<llvm::orc::LLJIT> jit_;
  Program program_;
};

}  // namespace tuff::jit
