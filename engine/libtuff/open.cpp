// The one function of the C API that needs the compiler.
#include "engine/world_engine.h"
#include "runtime/arguments.h"
#include "runtime/handles.h"

namespace tuff {
namespace {

std::optional<std::string> textOrNothing(const char* text) {
  return text != nullptr ? std::optional<std::string>(text) : std::nullopt;
}

frontend::Sources sourcesOf(const tuff_options& options) {
  frontend::Sources sources{.game = textOrNothing(options.game)};
  for (const tuff_source& source : roomFor(options.source_count, 1, options.sources, options.source_count, "sources")) {
    const std::filesystem::path& path = sources.paths.emplace_back(&required(source.path, "a source's path"));
    if (source.text == nullptr) continue;
    if (frontend::extensionOf(path) != ".lua" && frontend::extensionOf(path) != ".json")
      throw BadArgument("the name of a source that is given as text must end in .lua or .json");
    if (!sources.texts.emplace(path, source.text).second) throw BadArgument("two sources are named " + path.string());
  }
  if (sources.paths.empty() && !sources.game) throw BadArgument("there is no source and no game");
  return sources;
}

tuff_world* openSources(const tuff_options& options) try {
  constexpr size_t kMaxLogBytes = size_t{1} << 20;
  if (options.api_version < 1 || options.api_version > TUFF_API_VERSION)
    throw BadArgument("api_version must be TUFF_API_VERSION, of a header that is no newer than the library");
  if (options.settings != nullptr && (options.dimension != nullptr || options.preset != nullptr))
    throw BadArgument("settings cannot be given with a dimension or a preset");
  const Reach reach = options.last_stage == 0 ? Reach::Surface : reachOf(options.last_stage);
  std::vector<std::string> others;
  for (const char* name : roomFor(options.with.count, 1, options.with.items, options.with.count, "with"))
    others.emplace_back(&required(name, "a function's name"));

  std::string log;
  frontend::Sources sources = sourcesOf(options);
  sources.hostLog = [&](std::string_view text) { log += log.size() + text.size() <= kMaxLogBytes ? text : ""; };
  frontend::Workspace workspace(sources);
  const frontend::World world = workspace.world(
      {textOrNothing(options.settings), textOrNothing(options.dimension), textOrNothing(options.preset)});
  frontend::WorldPlan plan = frontend::planForHosts(workspace, world, reach, textOrNothing(options.function), others);
  for (const frontend::Diagnostic& warning : plan.warnings) log += warning.format() + "\n";
  EngineOptions engine;
  engine.target = jit::Target::runnable();
  if (options.no_cache == 0) engine.cache = jit::KernelCache::ofUser();
  return makeWorldHandle(std::make_shared<WorldEngine>(std::move(plan), std::move(engine)), log);
} catch (const frontend::InputError& error) {
  throw StatusError(TUFF_BAD_SOURCE, error.what());
} catch (const std::filesystem::filesystem_error& error) {
  throw StatusError(TUFF_BAD_SOURCE, error.what());
}

}  // namespace
}  // namespace tuff

tuff_status tuff_open(const tuff_options* options, tuff_world** world, tuff_error* error) {
  return tuff::guarded(error, [&] {
    tuff::required(world, "world") = nullptr;
    *world = tuff::openSources(tuff::required(options, "options"));
  });
}
