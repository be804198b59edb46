// From the paths that the user gave to open packs, and the game that they are for. All of it throws `InputError`.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <span>

#include "frontend/files.h"
#include "frontend/game.h"

namespace tuff::frontend {

struct Sources {
  /// Scripts, single functions, packs and saves. Later ones override earlier ones.
  std::vector<std::filesystem::path> paths;
  /// A jar, a folder with the same contents, or a version.
  std::optional<std::string> game;
  /// The version to follow if neither `game` nor a pack names one.
  std::optional<Game> fallback;
  /// Gives scripts all of Lua's libraries, and no limits.
  bool isTrusted = false;
  /// Evaluates in binary32, as 26.3 would once the sources were exported to it.
  bool upgrades = false;
  /// Without it, `game` is a version whose rules alone are wanted.
  bool usesGameData = true;
  /// Scripts and single functions among `paths` that are not files.
  std::map<std::filesystem::path, std::string> texts;
  /// For a host, whose process Tuff may neither print in nor end: takes what scripts print.
  std::function<void(std::string_view)> hostLog;
  /// Told of each module, image and other file that a script looks for, found or not, before it is read.
  LookupListener onLookup;
  /// Told of each file of a pack that is used, and each source that is a script or a function.
  ReadListener onRead;
};

struct OpenSource {
  std::filesystem::path path;
  /// Null for a script or a single function.
  std::shared_ptr<Files> pack;
  bool isFromSave = false;
};

struct OpenSources {
  std::vector<OpenSource> sources;
  std::vector<Diagnostic> remarks;
  /// That of a save.
  std::optional<std::string> version;

  /// What a save says or else, since it must be new enough for every pack, what the newest of them does.
  std::optional<Game> declaredGame() const;
};

bool isCompiledLibrary(const std::filesystem::path& path);
OpenSources openSources(const Sources& sources);

/// Nothing for a format that Tuff has no rules for, which `--game` would override.
std::optional<Game> declaredGameIfKnown(const OpenSources& open);

struct GameData {
  Game game;
  /// Null for a version that is not installed.
  std::shared_ptr<Files> files;
};

/// For `Sources::game`.
GameData openGame(const std::string& game);

/// Where the launcher keeps a version.
std::filesystem::path installedJar(const std::string& version);

/// The installed release that suits the packs best, if any does.
std::optional<std::string> installedVersionFor(const OpenSources& open);

}  // namespace tuff::frontend
