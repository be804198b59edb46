#include "engine/engine.h"

#include "ir/interpreter.h"
#include "runtime/kernel_sampler.h"

namespace tuff {

Engine::Engine(ir::Graph function, const EngineOptions& options) : function_(std::move(function)) {
  if (options.backend == Backend::Interpreter) return;
  compiled_ = std::make_unique<jit::CompiledProgram>(
      jit::ObjectCode::of(ir::runPasses(function_, options.pipeline),
                          options.target ? *options.target : jit::Target::runnable(), options.cache));
}

std::unique_ptr<Sampler> Engine::makeSampler(int64_t seed) const {
  if (!compiled_) return ir::makeInterpreter(function_, seed);
  return std::make_unique<KernelSampler>(compiled_->program(), seed);
}

}  // namespace tuff
