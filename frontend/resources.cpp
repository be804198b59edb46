#include "frontend/resources.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "frontend/input_limits.h"
#include "frontend/resource_id.h"

namespace tuff::frontend {
namespace {

constexpr std::string_view kExtension = ".json";

std::string folderOf(const std::string& layerFolder, std::string_view space, ResourceKind kind) {
  return fmt::format("{}data/{}/{}/", layerFolder, space, kind.folder);
}

std::string_view namespaceOf(std::string_view id) { return id.substr(0, id.find(':')); }
std::string fileNameOf(std::string_view id) { return fmt::format("{}{}", id.substr(id.find(':') + 1), kExtension); }

bool isHiddenBy(const FileFilter& hides, ResourceKind kind, std::string_view id) {
  return hides && hides(namespaceOf(id), fmt::format("{}/{}", kind.folder, fileNameOf(id)));
}

std::string_view lastPartOf(std::string_view folder) { return folder.substr(folder.rfind('/') + 1); }

bool isNear(std::string_view name, std::string_view meant) {
  return !suggest(name, std::array{std::string(meant)}).empty();
}

/// The folder that the game reads, if this one below a namespace only looks like it.
std::optional<std::string_view> folderMeantBy(std::string_view folder) {
  if (std::ranges::count(kResourceKinds, folder, &ResourceKind::folder) > 0) return std::nullopt;
  for (ResourceKind kind : kResourceKinds) {
    if (isNear(lastPartOf(folder), lastPartOf(kind.folder))) return kind.folder;
  }
  return std::nullopt;
}

}  // namespace

void Resources::addFiles(std::shared_ptr<Files> files, std::string folder) {
  layers_.push_back({std::move(files), std::move(folder)});
}

void Resources::addFilter(FileFilter hides) { layers_.push_back({.hides = std::move(hides)}); }

size_t Resources::addDefinitions() {
  layers_.emplace_back();
  return layers_.size() - 1;
}

void Resources::define(size_t layer, ResourceKind kind, const std::string& id, Document document) {
  layers_[layer].documents[{kind.folder, id}] = std::move(document);
}

void Resources::endVanilla(std::string remedy) {
  vanillaLayers_ = layers_.size();
  vanillaRemedy_ = std::move(remedy);
  for (const Layer& layer : layers_) {
    for (const auto& [key, document] : layer.documents) vanillaFiles_.insert(document.location.file);
  }
}

const Document* Resources::findIn(size_t number, ResourceKind kind, const std::string& id) {
  Layer& layer = layers_[number];
  if (const auto known = layer.documents.find({kind.folder, id}); known != layer.documents.end()) return &known->second;
  if (!layer.files) return nullptr;
  const std::string path = folderOf(layer.folder, namespaceOf(id), kind) + fileNameOf(id);
  if (!layer.files->has(path)) return nullptr;
  if (bytesRead_ > kMaxTotalBytes || valuesRead_ > kMaxTotalValues) {
    throw InputError({}, fmt::format("the sources hold more than {} MB of JSON, or {} values", kMaxTotalBytes >> 20,
                                     kMaxTotalValues));
  }
  std::string text = layer.files->read(path).value_or("");
  onRead(fmt::format("{} {}", kind.folder, id), text);
  Document document = parse(std::move(text), layer.files->describe(path));
  if (number < vanillaLayers_) vanillaFiles_.insert(document.location.file);
  return &(layer.documents[{kind.folder, id}] = std::move(document));
}

const Document* Resources::find(ResourceKind kind, const std::string& id) {
  for (size_t number = layers_.size(); number-- > 0 && !isHiddenBy(layers_[number].hides, kind, id);) {
    if (const Document* document = findIn(number, kind, id)) return document;
  }
  return nullptr;
}

std::vector<const Document*> Resources::findAll(ResourceKind kind, const std::string& id) {
  std::vector<const Document*> all;
  for (size_t number = layers_.size(); number-- > 0 && !isHiddenBy(layers_[number].hides, kind, id);) {
    if (const Document* document = findIn(number, kind, id)) all.push_back(document);
  }
  return all;
}

Document Resources::parse(std::string text, std::string file) {
  bytesRead_ += text.size();
  Document document = parseJson(std::move(text), std::move(file));
  valuesRead_ += document.size;
  return document;
}

const Document& Resources::get(ResourceKind kind, const std::string& id, const Location& user) {
  if (const Document* document = find(kind, id)) return *document;
  throw InputError(describeMissing(kind, id, user));
}

Diagnostic Resources::describeMissing(ResourceKind kind, const std::string& id, const Location& user) {
  Diagnostic missing{user, fmt::format("{} '{}' is not defined", kind.name, id)};
  const bool isVanillas = namespaceOf(id) == "minecraft";
  if (const std::vector<Definition> hidden = definitionsOf(kind, id); !hidden.empty()) {
    missing.hint = fmt::format("the filter in a later pack's pack.mcmeta hides {}", hidden[0].file);
  } else if (isVanillas && id.find_first_not_of("0123456789.-", id.find(':') + 1) == std::string::npos) {
    missing.hint = "if this is meant as a number, remove its quotes";
  } else {
    if (suggestionsLeft_ > 0) missing.hint = (--suggestionsLeft_, suggest(id, list(kind)));
    missing.needsOthers = !isVanillas;
    missing.needsVanilla = isVanillas && !hasAllOfVanilla();
    if (missing.needsVanilla) missing.hint += (missing.hint.empty() ? "" : " Otherwise, ") + vanillaRemedy_;
  }
  return missing;
}

std::vector<Resources::Definition> Resources::definitionsOf(ResourceKind kind, const std::string& id) const {
  std::vector<Definition> definitions;
  bool isHidden = false;
  for (size_t number = layers_.size(); number-- > 0;) {
    const Layer& layer = layers_[number];
    isHidden |= isHiddenBy(layer.hides, kind, id);
    const std::string path = folderOf(layer.folder, namespaceOf(id), kind) + fileNameOf(id);
    const auto add = [&](const std::string& file) { definitions.push_back({file, number < vanillaLayers_, isHidden}); };
    if (const auto known = layer.documents.find({kind.folder, id}); known != layer.documents.end()) {
      add(known->second.location.file ? *known->second.location.file : "a script");
    } else if (layer.files && layer.files->has(path)) {
      add(layer.files->describe(path));
    }
  }
  return definitions;
}

bool Resources::hasWorldgenFrom(const Files& pack) const {
  for (const Layer& layer : layers_) {
    if (layer.files.get() != &pack) continue;
    for (const std::string& space : pack.subfolders(layer.folder + "data/")) {
      for (ResourceKind kind : kResourceKinds) {
        if (!pack.list(folderOf(layer.folder, space, kind)).empty()) return true;
      }
    }
  }
  return false;
}

std::vector<Diagnostic> Resources::strayFolders() const {
  std::vector<Diagnostic> warnings;
  for (const Layer& layer : layers_ | std::views::drop(vanillaLayers_)) {
    if (!layer.files) continue;
    for (const std::string& space : layer.files->subfolders(layer.folder + "data/")) {
      const std::string top = fmt::format("{}data/{}/", layer.folder, space);
      const auto look = [&](const std::string& folder) {
        const std::optional<std::string_view> meant = folderMeantBy(folder);
        if (!meant || layer.files->list(top + folder + "/").empty()) return;
        warnings.push_back({locationOfFile(layer.files->describe(top + folder)), "the game passes over this folder",
                            fmt::format("did you mean data/{}/{}?", space == "worldgen" ? "NAMESPACE" : space, *meant),
                            Severity::Warning});
      };
      for (const std::string& folder : layer.files->subfolders(top)) {
        look(folder);
        if (!isNear(folder, "worldgen")) continue;
        for (const std::string& inner : layer.files->subfolders(top + folder + "/"))
          look(fmt::format("{}/{}", folder, inner));
      }
    }
  }
  return warnings;
}

bool Resources::isDefinedByScript(ResourceKind kind, const std::string& id) const {
  return std::ranges::any_of(layers_ | std::views::drop(vanillaLayers_), [&](const Layer& layer) {
    return !layer.files && layer.documents.contains({kind.folder, id});
  });
}

Resources::Listing Resources::listFrom(size_t firstLayer, ResourceKind kind) const {
  std::set<std::string> ids;
  std::set<std::string> strays;
  for (const Layer& layer : layers_ | std::views::drop(firstLayer)) {
    if (layer.hides) std::erase_if(ids, [&](const std::string& id) { return isHiddenBy(layer.hides, kind, id); });
    for (const auto& [key, document] : layer.documents) {
      if (key.first == kind.folder) ids.insert(key.second);
    }
    if (!layer.files) continue;
    for (const std::string& space : layer.files->subfolders(layer.folder + "data/")) {
      const std::string folder = folderOf(layer.folder, space, kind);
      for (const std::string& path : layer.files->list(folder)) {
        if (!path.ends_with(kExtension)) {
          // As an editor saves it, or as a careless hand types it.
          if (extensionOf(path) == kExtension || path.ends_with(".json.txt"))
            strays.insert(layer.files->describe(path));
          continue;
        }
        const std::string name = path.substr(folder.size(), path.size() - folder.size() - kExtension.size());
        const std::optional<std::string> id =
            space.empty() ? std::nullopt : normaliseId(fmt::format("{}:{}", space, name));
        (id ? ids : strays).insert(id ? *id : layer.files->describe(path));
      }
    }
  }
  return {{ids.begin(), ids.end()}, {strays.begin(), strays.end()}};
}

}  // namespace tuff::frontend
