// The merged contents of the game, packs and scripts. Files are read when they are first asked for.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <set>

#include "frontend/files.h"
#include "frontend/json.h"
#include "runtime/program.h"

namespace tuff::frontend {

struct ResourceKind {
  std::string_view folder;
  std::string_view name;
};

constexpr ResourceKind kFunctions{"worldgen/density_function", "density function"};
constexpr ResourceKind kNoises{"worldgen/noise", "noise"};
constexpr ResourceKind kSettings{"worldgen/noise_settings", "noise settings"};
constexpr ResourceKind kMaterialRules{"worldgen/material_rule", "material rule"};
constexpr ResourceKind kMaterialConditions{"worldgen/material_condition", "material condition"};
constexpr ResourceKind kPresets{"worldgen/world_preset", "world preset"};
constexpr ResourceKind kDimensions{"dimension", "dimension"};
constexpr ResourceKind kDimensionTypes{"dimension_type", "dimension type"};
constexpr ResourceKind kBiomes{"worldgen/biome", "biome"};
constexpr ResourceKind kBiomeLists{"worldgen/multi_noise_biome_source_parameter_list", "biome parameter list"};
constexpr ResourceKind kBiomeTags{"tags/worldgen/biome", "biome tag"};
inline constexpr std::array kResourceKinds{
    kFunctions, kNoises,     kSettings,       kMaterialRules, kMaterialConditions,
    kPresets,   kDimensions, kDimensionTypes, kBiomes,        kBiomeLists};

/// Takes a namespace, and a file's path below it.
using FileFilter = std::function<bool(std::string_view space, std::string_view path)>;

class Resources {
 public:
  /// Each layer overrides those that were added before it. `folder` is empty or ends in a slash.
  void addFiles(std::shared_ptr<Files> files, std::string folder);
  /// Hides files of the layers so far.
  void addFilter(FileFilter hides);
  /// Returns the number of a layer for `define` to fill.
  size_t addDefinitions();
  void define(size_t layer, ResourceKind kind, const std::string& id, Document document);
  /// Marks the layers so far as the game's, and not the user's. Unless they are all of it, `remedy` says how to get it.
  void endVanilla(std::string remedy);

  bool hasAllOfVanilla() const { return vanillaRemedy_.empty(); }
  const std::string& vanillaRemedy() const { return vanillaRemedy_; }
  /// Whether a place is in one of the game's own files.
  bool isVanilla(const Location& location) const { return vanillaFiles_.contains(location.file); }

  /// Null if nothing defines the id. Throws `InputError` if its file is not JSON.
  const Document* find(ResourceKind kind, const std::string& id);
  /// From the one that wins down, for a kind whose files add up.
  std::vector<const Document*> findAll(ResourceKind kind, const std::string& id);
  /// Throws `describeMissing` instead.
  const Document& get(ResourceKind kind, const std::string& id, const Location& user);
  Diagnostic describeMissing(ResourceKind kind, const std::string& id, const Location& user);

  struct Definition {
    std::string file;
    bool isVanilla = false;
    /// By the filter of a later pack.
    bool isHidden = false;
  };

  /// Everything that defines an id, from the one that wins down.
  std::vector<Definition> definitionsOf(ResourceKind kind, const std::string& id) const;

  /// Whether any script has defined the id.
  bool isDefinedByScript(ResourceKind kind, const std::string& id) const;
  bool hasWorldgenFrom(const Files& pack) const;

  /// Sorted ids.
  std::vector<std::string> list(ResourceKind kind) const { return listFrom(0, kind).ids; }
  std::vector<std::string> listOwn(ResourceKind kind) const { return listFrom(vanillaLayers_, kind).ids; }
  /// The user's files that the game passes over, because their names are not ids.
  std::vector<std::string> strayFiles(ResourceKind kind) const { return listFrom(vanillaLayers_, kind).strays; }

  /// Warnings of the user's folders that it passes over, because they are misspelt or misplaced.
  std::vector<Diagnostic> strayFolders() const;

  ReadListener onRead = [](const std::string&, std::string_view) {};
  /// Those that scripts have loaded.
  std::map<std::string, std::shared_ptr<Image>> images;

 private:
  struct Layer {
    std::shared_ptr<Files> files;
    std::string folder;
    FileFilter hides;
    /// By the kind's folder and the id.
    std::map<std::pair<std::string_view, std::string>, Document> documents;
  };

  struct Listing {
    std::vector<std::string> ids;
    std::vector<std::string> strays;
  };

  const Document* findIn(size_t number, ResourceKind kind, const std::string& id);
  Listing listFrom(size_t firstLayer, ResourceKind kind) const;
  Document parse(std::string text, std::string file);

  std::deque<Layer> layers_;
  size_t vanillaLayers_ = 0;
  std::string vanillaRemedy_;
  std::set<std::shared_ptr<const std::string>> vanillaFiles_;
  size_t bytesRead_ = 0;
  size_t valuesRead_ = 0;
  /// Each suggestion looks at every id, so only the first few faults get one.
  int suggestionsLeft_ = 50;
};

}  // namespace tuff::frontend
