#include "frontend/resources.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "frontend/resource_id.h"

namespace tuff::frontend {
namespace {

constexpr std::string_view kExtension = ".json";

std::string folderOf(const std::string& layerFolder, std::string_view space, ResourceKind kind) {
  return fmt::format("{}data/{}/{}/", layerFolder, space, kind.folder);
}

}  // namespace

void Resources::addFiles(std::shared_ptr<Files> files, std::string folder) {
  layers_.push_back({std::move(files), std::move(folder)});
}
void Resources::addDefinitions() { layers_.emplace_back(); }

void Resources::define(ResourceKind kind, const std::string& id, Document document) {
  layers_.back().documents[{kind.folder, id}] = std::move(document);
}

void Resources::endVanilla(bool isComplete) {
  vanillaLayers_ = layers_.size();
  hasAllOfVanilla_ = isComplete;
}

const Document* Resources::find(ResourceKind kind, const std::string& id) {
  const size_t colon = id.find(':');
  for (Layer& layer : layers_ | std::views::reverse) {
    if (const auto known = layer.documents.find({kind.folder, id}); known != layer.documents.end()) {
      return &known->second;
    }
    if (!layer.files) continue;
    const std::string path =
        folderOf(layer.folder, id.substr(0, colon), kind) + id.substr(colon + 1) + std::string(kExtension);
    if (const std::optional<std::string> text = layer.files->read(path)) {
      Document document = parseJson(*text, layer.files->describe(path));
      return &(layer.documents[{kind.folder, id}] = std::move(document));
    }
  }
  return nullptr;
}

const Document& Resources::get(ResourceKind kind, const std::string& id, const Location& user) {
  if (const Document* document = find(kind, id)) return *document;
  std::string hint = suggest(id, list(kind));
  if (id.starts_with("minecraft:") && id.find_first_not_of("0123456789.-", id.find(':') + 1) == std::string::npos) {
    hint = "if this is meant as a number, remove its quotes";
  } else if (id.starts_with("minecraft:") && !hasAllOfVanilla_) {
    hint += hint.empty() ? "vanilla data" : " Vanilla data";
    hint +=
        " comes from the game: pass --game with its jar, as in --game ~/.minecraft/versions/26.2/26.2.jar, or with an "
        "installed version, as in --game 26.2";
  }
  throw InputError(user, fmt::format("{} '{}' is not defined", kind.name, id), hint);
}

bool Resources::hasWorldgenFrom(const Files& pack) const {
  for (const Layer& layer : layers_) {
    if (layer.files.get() != &pack) continue;
    for (const std::string& space : pack.subfolders(layer.folder + "data/")) {
      for (ResourceKind kind : {kSettings, kNoises, kFunctions}) {
        if (!pack.list(folderOf(layer.folder, space, kind)).empty()) return true;
      }
    }
  }
  return false;
}

bool Resources::isDefinedByScript(ResourceKind kind, const std::string& id) const {
  return std::ranges::any_of(layers_ | std::views::drop(vanillaLayers_), [&](const Layer& layer) {
    return !layer.files && layer.documents.contains({kind.folder, id});
  });
}

std::vector<std::string> Resources::listFrom(size_t firstLayer, ResourceKind kind) const {
  std::set<std::string> ids;
  for (const Layer& layer : layers_ | std::views::drop(firstLayer)) {
    for (const auto& [key, document] : layer.documents) {
      if (key.first == kind.folder) ids.insert(key.second);
    }
    if (!layer.files) continue;
    for (const std::string& space : layer.files->subfolders(layer.folder + "data/")) {
      const std::string folder = folderOf(layer.folder, space, kind);
      for (const std::string& path : layer.files->list(folder)) {
        // The game passes over files whose names are not ids.
        if (!path.ends_with(kExtension)) continue;
        const std::string name = path.substr(folder.size(), path.size() - folder.size() - kExtension.size());
        if (const auto id = normaliseId(fmt::format("{}:{}", space, name))) ids.insert(*id);
      }
    }
  }
  return {ids.begin(), ids.end()};
}

}  // namespace tuff::frontend
