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

std::string showCode(const ir::Graph& function, const CommonOptions& common, const IrOptions& options) {
  ir::PipelineOptions pipeline{options.goal, common.optimise};
  if (options.llvm || options.assembly) {
    return jit::GeneratedCode(ir::runPasses(function, pipeline),
                              common.backend == Backend::Cuda ? jit::Target::gpu() : targetToShow(common.cpu))
        .translate(options.llvm ? jit::Output::LlvmIr : jit::Output::Assembly);
  }
  std::string shown;
  pipeline.observer = [&](std::string_view pass, const std::string& text) {
    if (pass == options.after) shown = text;
  };
  ir::runPasses(function, pipeline);
  return shown;
}

void irCommand(const CommonOptions& common, const IrOptions& options) {
  const std::unique_ptr<frontend::Workspace> workspace = openWorkspace(common.sources);
  fmt::print(
      "{}", showCode(lowerSelected(*workspace, workspace->world(common.world), common, options.view), common, options));
}

}  // namespace tuff::tools
