#include "viewer/scene.h"

#include <fmt/format.h>

#include "explain/explanation.h"
#include "tools/heat_map.h"
#include "tools/layers.h"

namespace tuff::viewer {
namespace {

const std::string kDimensionPrefix = "dimension ";
const std::string kSettingsPrefix = "settings ";

std::vector<std::string> worldsIn(frontend::Resources& resources) {
  std::vector<std::string> worlds;
  for (const std::string& id : frontend::listDimensions(resources)) worlds.push_back(kDimensionPrefix + id);
  for (const std::string& id : resources.list(frontend::kSettings)) worlds.push_back(kSettingsPrefix + id);
  return worlds;
}

}  // namespace

Scene::Scene(const tools::CommonOptions& options)
    : options_(options),
      workspace_(tools::openWorkspace(options.sources)),
      world_(workspace_->world(options.world)),
      engine_(tools::compileWorld(*workspace_, options, Reach::Surface)),
      inspector_(*workspace_, world_, workspace_->select(world_, options.function),
                 options.function.value_or("final_density")),
      summary_{{"id", world_.id},
               {"game", workspace_->game().name},
               {"minY", world_.shape.minY},
               {"height", world_.shape.height},
               {"seaLevel", world_.seaLevel},
               {"worlds", worldsIn(workspace_->resources())},
               {"shown", options.function.value_or("final_density")},
               {"isFlat", !tools::usesY(inspector_.lower(options.function.value_or("final_density")))},
               {"functions", inspector_.names()}} {}

std::shared_ptr<const Engine> Scene::function(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  return functions_.get(name, [&] {
    return std::make_shared<Engine>(inspector_.lower(name), tools::engineOptions(options_, Goal::Values));
  });
}

std::shared_ptr<const tools::MapSource> Scene::layer(const LayerChoice& choice) {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<Layer> kept = layers_.get(choice, [&] {
    auto made = std::make_shared<Layer>();
    made->source = makeSource(choice, *made);
    return made;
  });
  return {kept, &kept->source};
}

tools::MapSource Scene::makeSource(const LayerChoice& choice, Layer& layer) {
  using enum LayerChoice::Kind;
  const int64_t seed = choice.seed;
  switch (choice.kind) {
    case Terrain: return tools::terrainLayer(engine_, seed, choice.ceiling);
    case Overview: return tools::overviewLayer(engine_, seed, choice.ceiling);
    case Blocks: return tools::blockLayer(engine_, seed);
    case Height:
      return tools::heightLayer(
          layer.samplers.emplace([this, seed] { return engine_.makeSampler(Query::Solid, seed); }), world_);
    case Function:
      layer.function = function(choice.function);
      return tools::heatLayer(layer.samplers.emplace(*layer.function, seed), {choice.range.first, choice.range.second});
    default: return tools::biomeLayer(engine_, seed, choice.kind == Biomes);
  }
}

explain::Report Scene::inspect(Position block, int64_t seed) {
  const std::scoped_lock lock(mutex_);
  return inspector_.inspect(block, seed);
}

std::shared_ptr<const explain::Report> Scene::explanation(int64_t seed) {
  const std::scoped_lock lock(mutex_);
  return explanations_.get(seed, [&] {
    return std::make_shared<explain::Report>(explain::explainFunction(*workspace_, world_, options_.function, seed,
                                                                      tools::engineOptions(options_, Goal::Solid))
                                                 .report);
  });
}

Scenes::Scenes(tools::CommonOptions options) : options_(std::move(options)) {
  options_.sources.onLookup = std::bind_front(&Watcher::watch, &watcher_);
  std::ranges::for_each(options_.sources.paths, options_.sources.onLookup);
}

Scenes::State Scenes::current(const std::string& world) {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<State> state = states_.get(world, [] { return std::make_shared<State>(); });
  if (const int64_t revision = watcher_.revision(); std::exchange(state->revision, revision) != revision) {
    tools::CommonOptions options = options_;
    if (world.starts_with(kDimensionPrefix)) options.world = {.dimension = world.substr(kDimensionPrefix.size())};
    if (world.starts_with(kSettingsPrefix)) options.world = {.settings = world.substr(kSettingsPrefix.size())};
    try {
      *state = {std::make_shared<Scene>(options), "", revision, revision};
    } catch (const std::exception& error) {
      state->error = error.what();
      fmt::print(stderr, "{}\n", state->error);
    }
  }
  return *state;
}

}  // namespace tuff::viewer
