#include "frontend/sources.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "frontend/pack_metadata.h"
#include "frontend/saved_world.h"

namespace tuff::frontend {
namespace {

namespace fs = std::filesystem;

fs::path versionsFolder() {
  const char* home = std::getenv("HOME");
  return fs::path(home != nullptr ? home : "~") / ".minecraft" / "versions";
}

std::shared_ptr<Files> openPack(const fs::path& path) {
  if (!fs::exists(path)) throw InputError(locationOfFile(path), "no such file or folder");
  if (!fs::is_directory(path) && (extensionOf(path) == ".lua" || extensionOf(path) == ".json")) return nullptr;
  std::shared_ptr<Files> pack = Files::open(path);
  if (pack->has("level.dat"))
    throw InputError(locationOfFile(path), "this archive holds a saved world", "unpack it, and name its folder");
  if (pack->subfolders("data/").empty() && !pack->has("pack.mcmeta")) {
    throw InputError(locationOfFile(path), "this is not a data pack",
                     "a pack has pack.mcmeta and a data folder at its top");
  }
  return pack;
}

/// The game passes over what it cannot open.
void openSavedPack(const fs::path& path, OpenSources& open) try {
  std::shared_ptr<Files> pack = openPack(path);
  if (pack->hasFolderOnTop()) throw InputError(locationOfFile(path), "the pack lies in a folder of the archive");
  open.sources.push_back({path, std::move(pack), true});
} catch (const InputError& error) {
  open.remarks.push_back(
      {locationOfFile(path), "the game passes over this: " + error.diagnostic().message, "", Severity::Warning});
}

/// Jars hold the worldgen data from 1.19.3 on.
bool hasWorldgenData(const Files& game) { return !game.list("data/minecraft/worldgen/noise_settings/").empty(); }

std::optional<Game> releaseNamed(const std::string& name) try {
  return Game::ofVersion(name);
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace

bool isCompiledLibrary(const fs::path& path) {
  return (extensionOf(path) == ".so" || extensionOf(path.stem()) == ".so") && fs::is_regular_file(path);
}

OpenSources openSources(const Sources& sources) {
  OpenSources open;
  for (const fs::path& path : sources.paths) {
    if (isCompiledLibrary(path)) {
      throw InputError(locationOfFile(path), "a compiled library holds no functions to read",
                       "it serves eval, chunk, biome, locate, render, mesh, generate and bench, as their only source");
    }
    if (extensionOf(path) == ".a" && fs::is_regular_file(path))
      throw InputError(locationOfFile(path), "a static library cannot be a source", "compile it to a .so");
    if (sources.texts.contains(path)) {
      open.sources.push_back({path, nullptr, false});
      continue;
    }
    const std::optional<SavedWorld> world = readSavedWorld(path);
    if (world && world->version) open.version = world->version;
    if (!world) open.sources.push_back({path, openPack(path), false});
    for (const fs::path& each : world ? world->packs : std::vector<fs::path>()) openSavedPack(each, open);
  }
  return open;
}

std::optional<Game> OpenSources::declaredGame() const {
  if (const std::optional<Game> saved = version ? Game::ofVersion(*version) : std::nullopt) return saved;
  std::optional<DeclaredFormat> newest;
  for (const OpenSource& source : sources) {
    if (!source.pack) continue;
    if (const std::optional<Game> game = versionOfGame(*source.pack)) return game;
    const std::optional<DeclaredFormat> declared = PackMetadata(*source.pack).format();
    if (declared && (!newest || declared->format > newest->format)) newest = declared;
  }
  return newest ? std::optional(Game::ofFormat(newest->format, newest->location)) : std::nullopt;
}

std::optional<Game> declaredGameIfKnown(const OpenSources& open) try {
  return open.declaredGame();
} catch (const InputError&) {
  return std::nullopt;
}

fs::path installedJar(const std::string& version) { return versionsFolder() / version / (version + ".jar"); }

GameData openGame(const std::string& game) {
  const std::optional<Game> named = fs::exists(game) ? std::nullopt : Game::ofVersion(game);
  const fs::path path = fs::exists(game) ? fs::path(game) : installedJar(game);
  if (!fs::exists(path)) {
    if (named) return {*named};
    throw InputError({}, fmt::format("cannot find the game '{}'", game),
                     "give the path of its jar, or a version such as 26.3");
  }
  const std::shared_ptr<Files> files = Files::open(path);
  std::optional<Game> version = versionOfGame(*files);
  if (const std::optional<DeclaredFormat> declared = version ? std::nullopt : PackMetadata(*files).format()) {
    version = Game::ofFormat(declared->format, declared->location);
  }
  if (!version) {
    throw InputError(locationOfFile(files->describe("version.json")), "the game's version file is missing",
                     "--game takes the game's jar, or a folder with its data and version.json");
  }
  if (!hasWorldgenData(*files)) {
    throw InputError(locationOfFile(files->describe("data")), "this game has no worldgen data",
                     "jars hold it from 1.19.3 on; for an earlier game, give a folder made by its data generator");
  }
  return {*version, files};
}

std::optional<std::string> installedVersionFor(const OpenSources& open) {
  const std::optional<Game> declared = open.declaredGame();
  if (!declared) return std::nullopt;
  const auto fits = [&](const Game& game) {
    // Packs claim to support games that did not exist yet, and 26.3 changed too much to believe that.
    return game.format == declared->format || (!open.version && game.isBinary32 == declared->isBinary32 &&
                                               std::ranges::all_of(open.sources, [&](const OpenSource& source) {
                                                 return !source.pack ||
                                                        PackMetadata(*source.pack).supports(game.format);
                                               }));
  };
  // By distance from the declared format, and then the latest patch first.
  std::set<std::pair<int, std::string>, std::greater<>> candidates;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(versionsFolder(), absent)) {
    const std::string name = entry.path().filename();
    const std::optional<Game> game = releaseNamed(name);
    if (game && fs::exists(installedJar(name), absent) && fits(*game))
      candidates.emplace(-std::abs(game->format - declared->format), name);
  }
  for (const auto& [nearness, name] : candidates) {
    if (hasWorldgenData(*Files::open(installedJar(name)))) return name;
  }
  return std::nullopt;
}

}  // namespace tuff::frontend
