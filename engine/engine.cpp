#include "engine/engine.h"

#include "ir/interpreter.h"
#include "runtime/kernel_sampler.h"

namespace tuff {

Engine::Engine(ir::Graph function, const EngineOptions& options) : function_(std::move(function)) {
  if (options.backend == Backend::Interpreter) return;
  const bool isForGpu = options.backend == Backend::Cuda;
  if (isForGpu) cuda::requireDevice();
  const jit::Target target = isForGpu ? jit::Target::gpu() : options.target ? *options.target : jit::Target::runnable();
  const jit::ObjectCode code = jit::ObjectCode::of(ir::runPasses(function_, options.pipeline), target, options.cache);
  cameFromCache_ = code.cameFromCache;
  if (isForGpu) {
    onGpu_ = std::make_unique<GpuProgram>(GpuCode{code.program, code.bytes});
    onGpu_->load();
  } else {
    compiled_ = std::make_unique<jit::CompiledProgram>(code);
  }
}

std::unique_ptr<Sampler> Engine::makeSampler(int64_t seed) const {
  if (onGpu_) return onGpu_->makeSampler(seed);
  if (!compiled_) return ir::makeInterpreter(function_, seed);
  return std::make_unique<KernelSampler>(compiled_->program(), seed);
}

}  // namespace tuff
