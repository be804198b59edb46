#include "tools/session.h"

#include <fmt/format.h>

#include "tools/seed.h"

namespace tuff {
std::optional<std::string_view> exampleFile(std::string_view path);
}

namespace tuff::tools {

Session::Session(const CommonOptions& options)
    : options_(options), seed_(parseSeed(options.seed)), workspace_(options.sources) {
  if (options.sources.paths.empty() && !options.sources.game) {
    workspace_.runScript(std::string(exampleFile("desert.lua").value_or("")), "built-in desert");
  }
  world_ = workspace_.world(options.settings);
  frontend::LoweredFunction lowered = workspace_.lower(world_, options.function);
  for (const frontend::Diagnostic& warning : lowered.warnings) fmt::print(stderr, "{}\n", warning.format("warning"));
  function_ = std::move(lowered.graph);
}

Engine Session::compile(Goal goal, ir::View view) const {
  EngineOptions engine{.backend = options_.backend, .pipeline = pipelineFor(goal, view)};
  if (options_.useCache) engine.cache = jit::KernelCache::ofUser();
  try {
    engine.target = jit::Target::runnable(options_.cpu);
  } catch (const std::invalid_argument& error) {
    throw UsageError(fmt::format("--cpu: {}", error.what()));
  }
  return {function_, engine};
}

}  // namespace tuff::tools
