#include "frontend/workspace.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/builtin_vanilla.h"
#include "frontend/input_limits.h"
#include "frontend/inventory.h"
#include "frontend/lower.h"
#include "frontend/moved_samples.h"
#include "frontend/pack_metadata.h"
#include "frontend/resource_id.h"
#include "frontend/review.h"
#include "frontend/upgrade.h"

namespace tuff::frontend {
namespace {

namespace fs = std::filesystem;

/// Whether the packs lack a world, or anything of vanilla's that they name.
bool needVanilla(const OpenSources& open, const Game& game) {
  Sources packs{.game = game.name, .usesGameData = false};
  for (const OpenSource& source : open.sources) {
    if (source.pack) packs.paths.push_back(source.path);
  }
  Workspace alone(packs);
  std::vector<Diagnostic> faults;
  const std::vector<SourceId> roots = readAllFunctions(alone, faults);
  std::ranges::move(alone.link(roots).faults, std::back_inserter(faults));
  return alone.resources().listOwn(kSettings).empty() || std::ranges::any_of(faults, &Diagnostic::needsVanilla);
}

}  // namespace

Workspace::Workspace(const Sources& sources)
    : isTrusted_(sources.isTrusted),
      upgrades_(sources.upgrades),
      hostLog_(sources.hostLog),
      onLookup_(sources.onLookup),
      open_(openSources(sources)) {
  remarks_ = open_.remarks;
  if (sources.onRead) resources_.onRead = sources.onRead;
  loadGame(sources);
  const auto textOf = [&](const fs::path& path) {
    return sources.texts.contains(path) ? sources.texts.at(path) : readFile(path);
  };
  for (const OpenSource& source : open_.sources) {
    if (source.pack) {
      loadPack(source);
    } else if (extensionOf(source.path) == ".lua") {
      runScript(textOf(source.path), source.path);
    } else {
      const std::string text = textOf(source.path);
      resources_.onRead(fmt::format("function {}", &source - open_.sources.data()), text);
      const JsonCursor root(ownDocument_.emplace(parseJson(text, source.path)));
      if (root.is(Json::Kind::Object) && !root.find("type")) {
        root.fail("missing field 'type'",
                  "a lone .json file must be a density function; for noise settings or noises, name their pack");
      }
      ownFunction_.reset();
    }
  }
}

void Workspace::loadGame(const Sources& sources) {
  GameData data;
  if (sources.game) {
    data = sources.usesGameData ? openGame(*sources.game) : GameData{Game::ofVersion(*sources.game).value()};
  } else {
    data.game = open_.declaredGame().value_or(sources.fallback.value_or(Game{}));
    if (const std::optional<std::string> installed = installedVersionFor(open_);
        installed && needVanilla(open_, data.game)) {
      data = openGame(installedJar(*installed));
      remarks_.push_back(
          {{},
           fmt::format("using the data of game {}, from {}", *installed, installedJar(*installed).string()),
           "",
           Severity::Note});
    }
  }
  game_ = data.game;
  game_.isBinary32 |= sources.upgrades;
  if (data.files) {
    resources_.addFiles(data.files, "");
    return resources_.endVanilla("");
  }
  addBuiltInVanilla(resources_);

  resources_.endVanilla(fmt::format(
      "vanilla data comes from the game: pass {} with its jar, or start {} once from the launcher, which puts it at {}",
      sources.upgrades && game_.format < kFormat26_3 ? "--from" : "--game", game_.name,
      installedJar(game_.name).string()));
}

void Workspace::loadPack(const OpenSource& source) {
  const PackMetadata metadata(*source.pack);
  if (FileFilter filter = metadata.filter()) resources_.addFilter(std::move(filter));
  resources_.addFiles(source.pack, "");
  for (std::string& overlay : metadata.overlaysFor(game_.format)) resources_.addFiles(source.pack, std::move(overlay));
  for (Diagnostic& objection : metadata.overlayObjections(game_.format)) {
    objection.severity = Severity::Warning;
    remarks_.push_back(std::move(objection));
  }
  // A save has many packs that are not about terrain.
  if (!source.isFromSave && !resources_.hasWorldgenFrom(*source.pack)) {
    remarks_.push_back({locationOfFile(source.path), "this pack has no density functions, noises or noise settings",
                        "they belong under data/NAMESPACE/worldgen, in density_function, noise and noise_settings",
                        Severity::Warning});
  }
}

Script& Workspace::addScript(ScriptOptions options, std::map<std::string, CustomType>& types) {
  options.upgrades = upgrades_;
  options.hostLog = hostLog_;
  options.onLookup = onLookup_;
  return scripts_.emplace_back(ScriptTarget{graph_, resources_, reader_, game_, types}, options);
}

void Workspace::runScript(const std::string& text, const fs::path& name) {
  resources_.onRead(fmt::format("script {}", scripts_.size()), text);
  ScriptOptions options{.moduleFolder = fs::path(name).replace_filename("."), .isTrusted = isTrusted_};
  if (!isTrusted_) options.limits = {std::chrono::seconds(kMaxScriptSeconds), kMaxScriptBytes};
  Script& script = addScript(options, types_);
  const std::optional<SourceId> function = script.build(text, name);
  // One that only describes types leaves the function to the sources before it.
  if (!function && script.definesOnlyTypes()) return;
  ownFunction_ = function;
  ownDocument_.reset();
}

Script& Workspace::startScript(const fs::path& moduleFolder) { return addScript({moduleFolder, isTrusted_}, types_); }

std::optional<SourceId> Workspace::readCustom(const std::string& type, const JsonCursor& object) {
  if (!types_.contains(type) && knownTypes_.empty())
    addScript({}, knownTypes_).build("require 'tuff.mods'", "built-in types");
  const std::map<std::string, CustomType>& types = types_.contains(type) ? types_ : knownTypes_;
  const auto found = types.find(type);
  if (found == types.end()) return std::nullopt;
  if (typesMet_.insert(type).second && !found->second.caveat.empty()) {
    remarks_.push_back({object["type"].location(),
                        fmt::format("'{}' may not have the mod's own bits: {}", type, found->second.caveat), "",
                        Severity::Warning});
  }
  // A definition may replace itself while it runs.
  return CustomType(found->second).build(object);
}

SourceId Workspace::select(const World& world, const std::optional<std::string>& name) {
  if (!name && isOneFunction()) return ownFunction_ ? *ownFunction_ : read(JsonCursor(*ownDocument_));
  const std::string wanted = name.value_or("final_density");
  if (std::ranges::count(routerFieldNames(), wanted) == 0) {
    const std::string id = readId(wanted, {});
    if (const std::string hint = suggest(wanted, routerFieldNames());
        !hint.empty() && resources_.find(kFunctions, id) == nullptr) {
      throw InputError({}, fmt::format("'{}' is neither a noise router field nor a density function", wanted), hint);
    }
    return graph_.add({.type = FunctionType::Reference, .name = id});
  }
  if (world.settings)
    return read(world.findField(wanted) ? *world.findField(wanted) : (*world.settings)["noise_router"][wanted]);

  const std::vector<std::string> own = resources_.listOwn(kSettings);
  throw InputError({},
                   fmt::format("there are {} noise settings to take {} from", own.empty() ? "no" : "several", wanted),
                   own.empty() ? "name a function with --function; " + resources_.vanillaRemedy()
                               : fmt::format("choose one with --settings: {}", fmt::join(own, ", ")));
}

CanonicalGraph Workspace::gather(std::span<const SourceId> roots) {
  const Linker::Linked linked = link(roots);
  if (!linked.faults.empty()) throw InputError(linked.faults);
  return canonicalise(graph_, linked.order, roots).graph;
}

CanonicalGraph Workspace::inDialect(CanonicalGraph graph, const World& world) const {
  if (game_.isBinary32 && !game_.namesNetherClimate() && world.algorithm == RandomAlgorithm::Legacy)
    nameLegacyNoises(graph);
  return game_.isBinary32 ? upgrade(expandMovedSamples(graph), world.shape.cell) : std::move(graph);
}

LoweredFunction Workspace::lower(const World& world, const std::optional<std::string>& name, Question question) {
  question.isPerBlock = name && isAskedPerBlock(*name);
  const SourceId function = select(world, name);
  return lower(world, gather({&function, 1}), question);
}

CanonicalGraph Workspace::prepare(const CanonicalGraph& graph, const World& world, std::vector<Diagnostic>& warnings) {
  CanonicalGraph ready = inDialect(graph, world);
  std::ranges::move(takeRemarks(), std::back_inserter(warnings));
  for (Diagnostic& problem : review(ready, game_, Thoroughness::Usual)) {
    if (problem.severity == Severity::Error) throw InputError(problem);
    warnings.push_back(std::move(problem));
  }
  return ready;
}

LoweredFunction Workspace::lower(const World& world, const CanonicalGraph& graph, const Question& question) {
  std::vector<Diagnostic> warnings;
  const CanonicalGraph ready = prepare(graph, world, warnings);
  Noises noises(resources_, game_, world.algorithm);
  const std::unique_ptr<Lowering> lowering = Lowering::forGame(game_, {ready, noises, world.shape, question});
  std::vector<ir::Value> results;
  for (SourceId root : ready.roots) results.push_back(lowering->lower(root));
  return {lowering->builder().finish(results), std::move(warnings)};
}

}  // namespace tuff::frontend
