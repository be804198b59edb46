#include <fmt/format.h>

#include "jit/codegen.h"
#include "tools/commands.h"

namespace tuff::tools {
namespace {

/// Code that is only shown need not be able to run here.
jit::Target targetToShow(const std::string& cpu) try {
  const jit::Target host = jit::Target::runnable();
  return cpu.empty() || cpu == "native" ? host : jit::Target::forCpu(host.triple, cpu);
} catch (const std::invalid_argument& error) {
  throw UsageError(fmt::format("--cpu: {}", error.what()));
}

}  // namespace

void irCommand(const CommonOptions& common, const IrOptions& options) {
  const Session session(common);
  ir::PipelineOptions pipeline = session.pipelineFor(options.goal, options.view);
  if (options.llvm || options.assembly) {
    jit::GeneratedCode code(ir::runPasses(session.function(), pipeline), targetToShow(common.cpu));
    fmt::print("{}", std::move(code).translate(options.llvm ? jit::Output::LlvmIr : jit::Output::Assembly));
    return;
  }
  pipeline.observer = [&](std::string_view pass, const std::string& text) {
    if (pass == options.after) fmt::print("{}", text);
  };
  ir::runPasses(session.function(), pipeline);
}

}  // namespace tuff::tools
