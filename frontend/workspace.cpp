#include "frontend/workspace.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "frontend/builtin_vanilla.h"
#include "frontend/function_reader.h"
#include "frontend/input_limits.h"
#include "frontend/lower.h"
#include "frontend/pack_metadata.h"
#include "frontend/resource_id.h"
#include "frontend/review.h"
#include "frontend/script.h"
#include "frontend/watchdog.h"

namespace tuff::frontend {
namespace {

namespace fs = std::filesystem;

const std::string kOverworld = "minecraft:overworld";

fs::path installedJar(const std::string& version) {
  const char* home = std::getenv("HOME");
  return fs::path(home != nullptr ? home : "~") / ".minecraft" / "versions" / version / (version + ".jar");
}

std::shared_ptr<Files> openGame(const std::string& game) {
  if (hasGameData(game)) return Files::open(fs::exists(game) ? fs::path(game) : installedJar(game));
  throw InputError(
      {}, fmt::format("cannot find the game '{}'", game),
      fmt::format("give the path of its jar, or start that version once from the launcher, which puts it at {}",
                  installedJar(game).string()));
}

Game versionOf(const Files& game) {
  const std::optional<DeclaredFormat> declared = formatOfGame(game);
  if (!declared) {
    throw InputError(locationOfFile(game.describe("version.json")), "the game's version file is missing",
                     "--game takes the game's jar, or a folder with its data and version.json");
  }
  const Game version = Game::ofFormat(declared->format, declared->location);
  if (game.list("data/minecraft/worldgen/noise_settings/").empty()) {
    throw InputError(locationOfFile(game.describe("data")), "this game has no worldgen data",
                     "jars hold it from 1.19.3 on; for an earlier game, give a folder made by its data generator");
  }
  return version;
}

/// Null for a script or a single function.
std::shared_ptr<Files> openPack(const fs::path& path) {
  if (!fs::exists(path)) throw InputError(locationOfFile(path), "no such file or folder");
  if (!fs::is_directory(path) && (extensionOf(path) == ".lua" || extensionOf(path) == ".json")) return nullptr;
  std::shared_ptr<Files> pack = Files::open(path);
  if (pack->subfolders("data/").empty() && !pack->read("pack.mcmeta")) {
    throw InputError(locationOfFile(path), "this is not a data pack",
                     "a pack has pack.mcmeta and a data folder at its top");
  }
  return pack;
}

/// The game must be new enough for every pack.
Game versionFor(std::span<const std::shared_ptr<Files>> packs, const Game& fallback) {
  std::optional<DeclaredFormat> newest;
  for (const std::shared_ptr<Files>& pack : packs) {
    const std::optional<DeclaredFormat> declared = pack ? PackMetadata(*pack).format() : std::nullopt;
    if (declared && (!newest || declared->format > newest->format)) newest = declared;
  }
  return newest ? Game::ofFormat(newest->format, newest->location) : fallback;
}

}  // namespace

bool hasGameData(const std::string& game) { return fs::exists(game) || fs::exists(installedJar(game)); }

Workspace::Workspace(const Sources& sources) : isTrusted_(sources.isTrusted) {
  std::vector<std::shared_ptr<Files>> packs;
  std::ranges::transform(sources.paths, std::back_inserter(packs), openPack);
  if (sources.game) {
    const std::shared_ptr<Files> game = openGame(*sources.game);
    game_ = versionOf(*game);
    resources_.addFiles(game, "");
  } else {
    game_ = versionFor(packs, sources.fallback.value_or(Game{}));
    addBuiltInVanilla(resources_);
  }
  resources_.endVanilla(/*isComplete=*/sources.game.has_value());

  for (size_t i = 0; i < packs.size(); ++i) {
    const fs::path& path = sources.paths[i];
    if (packs[i]) {
      resources_.addFiles(packs[i], "");
      for (std::string& overlay : PackMetadata(*packs[i]).overlaysFor(game_.format)) {
        resources_.addFiles(packs[i], std::move(overlay));
      }
      if (!resources_.hasWorldgenFrom(*packs[i])) {
        warnings_.push_back(
            {locationOfFile(path), "this pack has no density functions, noises or noise settings",
             "they belong under data/NAMESPACE/worldgen, in density_function, noise and noise_settings"});
      }
    } else if (extensionOf(path) == ".lua") {
      runScript(readFile(path), path);
    } else {
      const Document document = parseJson(readFile(path), path);
      const JsonCursor root(document);
      if (root.is(Json::Kind::Object) && !root.find("type")) {
        root.fail("missing field 'type'",
                  "a lone .json file must be a density function; for noise settings or noises, name their pack");
      }
      ownFunction_ = readFunction(graph_, game_, root);
    }
  }
}

void Workspace::runScript(const std::string& text, const fs::path& name) {
  ScriptOptions options{.moduleFolder = fs::path(name).replace_filename("."), .isTrusted = isTrusted_};
  std::optional<Watchdog> watchdog;
  if (!isTrusted_) {
    options.limits = {std::chrono::seconds(kMaxScriptSeconds), kMaxScriptBytes};
    const Diagnostic stuck{locationOfFile(name),
                           fmt::format("the script has run for more than {} seconds", kMaxScriptSeconds)};
    watchdog.emplace(std::chrono::seconds(kMaxScriptSeconds + 2), stuck.format("error"));
  }
  ownFunction_ = Script({graph_, resources_, game_}, options).build(text, name);
}

std::unique_ptr<Script> Workspace::startScript(const fs::path& moduleFolder) {
  return std::make_unique<Script>(ScriptTarget{graph_, resources_, game_}, ScriptOptions{moduleFolder, isTrusted_});
}

World Workspace::world(const std::optional<std::string>& id) {
  const std::vector<std::string> own = id ? std::vector{readId(*id, {})} : resources_.listOwn(kSettings);
  const std::string& chosen = own.size() == 1 ? own[0] : kOverworld;
  if (!id && resources_.find(kSettings, chosen) == nullptr) return {};
  return readWorld(chosen, resources_.get(kSettings, chosen, {}));
}

SourceId Workspace::select(const World& world, const std::optional<std::string>& name) {
  if (!name && ownFunction_) return *ownFunction_;
  const std::string wanted = name.value_or("final_density");
  if (std::ranges::count(routerFields(), wanted) == 0) {
    const std::string id = readId(wanted, {});
    if (const std::string hint = suggest(wanted, routerFields());
        !hint.empty() && resources_.find(kFunctions, id) == nullptr) {
      throw InputError({}, fmt::format("'{}' is neither a noise router field nor a density function", wanted), hint);
    }
    return graph_.add({.type = FunctionType::Reference, .name = id});
  }
  if (world.router) return readFunction(graph_, game_, (*world.router)[wanted]);

  const std::vector<std::string> own = resources_.listOwn(kSettings);
  throw InputError(
      {}, fmt::format("there are {} noise settings to take {} from", own.empty() ? "no" : "several", wanted),
      own.empty() ? "name a function with --function, or pass --game with the game's jar to use the overworld"
                  : fmt::format("choose one with --settings: {}", fmt::join(own, ", ")));
}

LoweredFunction Workspace::lower(const World& world, const std::optional<std::string>& name) {
  // The game asks for these a block at a time, and for the rest a cell at a time.
  const bool isPerBlock =
      name && (*name == "barrier" || *name == "vein_toggle" || *name == "vein_ridged" || *name == "vein_gap");
  return lower(world, select(world, name), isPerBlock);
}

LoweredFunction Workspace::lower(const World& world, SourceId function, bool isPerBlock) {
  const std::vector<SourceId> order = link({&function, 1});
  std::vector<Diagnostic> warnings = std::exchange(warnings_, {});
  std::ranges::move(review(graph_, order), std::back_inserter(warnings));
  Noises noises(resources_, game_, world.algorithm);
  Lowering lowering(
      graph_, noises,
      {world.shape.cell.width, world.shape.cell.height, isPerBlock ? ir::MixOrder::YXZ : ir::MixOrder::XYZ});
  return {lowering.builder().finish(lowering.lower(order)), std::move(warnings)};
}

}  // namespace tuff::frontend
