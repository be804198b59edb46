#include "jit/compiled_program.h"

#include <llvm/ExecutionEngine/Orc/LLJIT.h>

#include "jit/require.h"

namespace tuff::jit {

CompiledProgram::CompiledProgram(const ObjectCode& object) : program_(object.program) {
  jit_ = require(llvm::orc::LLJITBuilder().setPlatformSetUp(llvm::orc::setUpInactivePlatform).create());
  require(jit_->addObjectFile(llvm::MemoryBuffer::getMemBufferCopy(object.bytes)));
  for (const EntryPoint& entry : object.entryPoints) {
    program_.kernels[entry.stage].*entry.member = require(jit_->lookup(entry.symbol)).toPtr<Kernel::Entry>();
  }
}

CompiledProgram::~CompiledProgram() = default;

}  // namespace tuff::jit
