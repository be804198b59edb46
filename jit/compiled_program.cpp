#include "jit/compiled_program.h"

#include <llvm/ExecutionEngine/Orc/LLJIT.h>

#include "jit/codegen.h"

namespace tuff::jit {
namespace {

void require(llvm::Error error) {
  if (error) throw std::runtime_error("cannot load the compiled kernels: " + llvm::toString(std::move(error)));
}

template <class T>
T require(llvm::Expected<T> expected) {
  require(expected.takeError());
  return std::move(*expected);
}

}  // namespace

CompiledProgram::CompiledProgram(const ir::Schedule& schedule, const Target& target,
                                 const std::optional<KernelCache>& cache) {
  GeneratedCode code(schedule, target);
  program_ = code.program();
  const std::vector<EntryPoint> entryPoints = code.entryPoints();
  const std::string fingerprint = cache ? code.fingerprint() : "";
  std::optional<std::string> object = cache ? cache->find(fingerprint) : std::nullopt;
  cameFromCache_ = object.has_value();
  if (!object) {
    object = std::move(code).translate(Output::Object);
    if (cache) cache->store(fingerprint, *object);
  }

  jit_ = require(llvm::orc::LLJITBuilder().setPlatformSetUp(llvm::orc::setUpInactivePlatform).create());
  require(jit_->addObjectFile(llvm::MemoryBuffer::getMemBufferCopy(*object)));
  for (const EntryPoint& entry : entryPoints) {
    program_.kernels[entry.stage].*entry.member = require(jit_->lookup(entry.symbol)).toPtr<Kernel::Entry>();
  }
}

CompiledProgram::~CompiledProgram() = default;

}  // namespace tuff::jit
