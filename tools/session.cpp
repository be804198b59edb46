#include "tools/session.h"

#include <fmt/format.h>

#include "ir/walk.h"
#include "runtime/seed.h"
#include "tools/library_world.h"
#include "tools/project_files.h"

namespace tuff::tools {
namespace {

/// Null unless the source is a compiled library.
std::unique_ptr<WorldSource> openIfLibrary(const CommonOptions& options, Reach reach) {
  const std::vector<std::filesystem::path>& paths = options.sources.paths;
  if (paths.size() != 1 || !frontend::isCompiledLibrary(paths[0])) return nullptr;
  const auto& [settings, dimension, preset] = options.world;
  if (options.sources.game || settings || dimension || preset || options.backend != Backend::Jit ||
      !options.cpu.empty() || !options.optimise) {
    throw UsageError(
        "a library's world and kernels were chosen when it was compiled, so it takes none of --game, --settings, "
        "--dimension, --preset, --backend, --cpu and --no-optimise");
  }
  return openLibrary(paths[0], reach, options.function);
}

}  // namespace

std::unique_ptr<frontend::Workspace> openWorkspace(const frontend::Sources& sources) {
  auto workspace = std::make_unique<frontend::Workspace>(sources);
  if (sources.paths.empty() && !sources.game) {
    workspace->runScript(std::string(projectFile("examples/desert.lua").value_or("")), "built-in desert");
  }
  return workspace;
}

void printWarnings(std::span<const frontend::Diagnostic> warnings) {
  for (const frontend::Diagnostic& warning : warnings) fmt::print(stderr, "{}\n", warning.format());
}

std::optional<jit::KernelCache> cacheOf(const CommonOptions& options) {
  if (options.sharedCache) return options.sharedCache;
  return options.useCache ? jit::KernelCache::ofUser() : std::nullopt;
}

EngineOptions engineOptions(const CommonOptions& options, Goal goal) {
  if (options.backend == Backend::Cuda) cuda::requireDevice();
  EngineOptions engine{.backend = options.backend, .pipeline = {goal, options.optimise}};
  engine.cache = cacheOf(options);
  try {
    engine.target = jit::Target::runnable(options.cpu);
  } catch (const std::invalid_argument& error) {
    throw UsageError(fmt::format("--cpu: {}", error.what()));
  }
  return engine;
}

bool usesY(const ir::Graph& function) {
  // What is interpolated always has that axis, whatever its argument.
  return std::ranges::any_of(ir::postorder(function.results,
                                           [&](ir::Id id) {
                                             return (function[id].axes & ir::kAxisY) != 0
                                                        ? std::span(function[id].operands)
                                                        : std::span<const ir::Id>();
                                           }),
                             [&](ir::Id id) { return function[id].op == ir::Op::Y; });
}

ir::Graph lowerSelected(frontend::Workspace& workspace, const frontend::World& world, const CommonOptions& options,
                        frontend::View view) {
  frontend::LoweredFunction lowered = workspace.lower(world, options.function, {view});
  printWarnings(lowered.warnings);
  return std::move(lowered.graph);
}

Session::Session(const CommonOptions& options, Query query) : library_(openIfLibrary(options, Reach::Solid)) {
  const int64_t seed = parseSeed(options.seed);
  if (library_) {
    const WorldFacts& facts = library_->facts();
    game_ = facts.game;
    world_ = {.shape = facts.shape,
              .seaLevel = facts.seaLevel,
              .defaultBlock = facts.blocks[facts.stone].name,
              .defaultFluid = facts.blocks[facts.fluid].name};
    samplers_.emplace([this, query, seed] { return library_->makeSampler(query, seed); });
    return;
  }
  const std::unique_ptr<frontend::Workspace> workspace = openWorkspace(options.sources);
  world_ = workspace->world(options.world);
  const frontend::View view = query == Query::Points ? frontend::View::Point : frontend::View::Chunk;
  ir::Graph function = lowerSelected(*workspace, world_, options, view);
  game_ = workspace->game().name;
  mayUseY_ = usesY(function);
  samplers_.emplace(engine_.emplace(std::move(function), engineOptions(options, goalOf(query))), seed);
  // These point into the workspace.
  world_.settings = world_.dimension = std::nullopt;
}

WorldEngine compileWorld(frontend::Workspace& workspace, const CommonOptions& options, Reach reach) {
  frontend::WorldPlan plan = frontend::planWorld(workspace, workspace.world(options.world), reach, options.function);
  printWarnings(plan.warnings);
  return {std::move(plan), engineOptions(options, Goal::Points)};
}

WorldSession::WorldSession(const CommonOptions& options, Reach reach)
    : seed(parseSeed(options.seed)), world(openIfLibrary(options, reach)) {
  if (!world) world = std::make_unique<WorldEngine>(compileWorld(*openWorkspace(options.sources), options, reach));
}

}  // namespace tuff::tools
