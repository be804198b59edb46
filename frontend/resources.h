// The merged contents of the game, packs and scripts. Files are read when they are first asked for.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "frontend/files.h"
#include "frontend/json.h"

namespace tuff::frontend {

struct ResourceKind {
  std::string_view folder;
  std::string_view name;
};

constexpr ResourceKind kFunctions{"worldgen/density_function", "density function"};
constexpr ResourceKind kNoises{"worldgen/noise", "noise"};
constexpr ResourceKind kSettings{"worldgen/noise_settings", "noise settings"};

class Resources {
 public:
  /// Each layer overrides those that were added before it. `folder` is empty or ends in a slash.
  void addFiles(std::shared_ptr<Files> files, std::string folder);
  /// A layer that `define` fills.
  void addDefinitions();
  void define(ResourceKind kind, const std::string& id, Document document);
  /// Marks the layers so far as the game's, and not the user's.
  void endVanilla(bool isComplete);

  /// Null if nothing defines the id.
  const Document* find(ResourceKind kind, const std::string& id);
  /// Throws `InputError` at `user` instead.
  const Document& get(ResourceKind kind, const std::string& id, const Location& user);

  /// Whether any script has defined the id.
  bool isDefinedByScript(ResourceKind kind, const std::string& id) const;

  bool hasWorldgenFrom(const Files& pack) const;

  /// Sorted ids.
  std::vector<std::string> list(ResourceKind kind) const { return listFrom(0, kind); }
  std::vector<std::string> listOwn(ResourceKind kind) const { return listFrom(vanillaLayers_, kind); }

 private:
  struct Layer {
    std::shared_ptr<Files> files;
    std::string folder;
    /// By the kind's folder and the id.
    std::map<std::pair<std::string_view, std::string>, Document> documents;
  };

  std::vector<std::string> listFrom(size_t firstLayer, ResourceKind kind) const;

  std::deque<Layer> layers_;
  size_t vanillaLayers_ = 0;
  bool hasAllOfVanilla_ = false;
};

}  // namespace tuff::frontend
