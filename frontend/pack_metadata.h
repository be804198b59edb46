#pragma once

#include <optional>
#include <string>
#include <vector>

#include "frontend/files.h"
#include "frontend/json.h"

namespace tuff::frontend {

struct DeclaredFormat {
  int format = 0;
  Location location;
};

/// What a pack's `pack.mcmeta` says. A pack without one declares nothing.
class PackMetadata {
 public:
  explicit PackMetadata(const Files& pack);

  std::optional<DeclaredFormat> format() const;
  /// The folders, with a closing slash, that a game of the given format lays over the pack, lowest first.
  std::vector<std::string> overlaysFor(int format) const;

 private:
  std::optional<Document> document_;
};

/// From the game's `version.json`.
std::optional<DeclaredFormat> formatOfGame(const Files& game);

}  // namespace tuff::frontend
