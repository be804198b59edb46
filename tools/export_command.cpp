#include <fmt/format.h>

#include <algorithm>

#include "frontend/export.h"
#include "frontend/files.h"
#include "frontend/resource_id.h"
#include "runtime/seed.h"
#include "tools/commands.h"
#include "tools/comparison.h"
#include "tools/publish.h"

namespace tuff::tools {
namespace {

namespace fs = std::filesystem;
using frontend::InputError;
using frontend::SourceId;
using frontend::Workspace;

class ScratchFolder {
 public:
  ScratchFolder() {
    if (mkdtemp(path_.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), "cannot make a temporary folder");
    }
  }
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  fs::path operator/(const char* name) const { return fs::path(path_) / name; }

 private:
  std::string path_ = fs::temp_directory_path() / "tuff-export-XXXXXX";
};

using Names = std::vector<std::string>;

/// One result for each name, of which an empty one is the sources' own function.
frontend::CanonicalGraph gatherAll(Workspace& workspace, const frontend::World& world, const Names& names) {
  std::vector<SourceId> roots;
  for (const std::string& name : names)
    roots.push_back(workspace.select(world, name.empty() ? std::nullopt : std::optional(name)));
  return workspace.gather(roots);
}

/// Loads what is about to be published, as its users would.
void verify(Workspace& workspace, const frontend::ExportSubject& subject, const frontend::NamedFunctions& functions,
            frontend::Sources sources, const fs::path& output) {
  sources.paths = {output};
  Workspace reloaded(sources);
  const bool isWorld = !subject.function && !subject.isFunctionsOnly;
  const frontend::WorldChoice choice = subject.world.hasOwnDimension() && frontend::extensionOf(output) != ".lua"
                                           ? frontend::WorldChoice{.dimension = subject.world.dimensionId}
                                           : frontend::WorldChoice{subject.world.id};
  const frontend::World world = isWorld ? reloaded.world(choice) : subject.world;
  // Functions that use one another are lowered together, or a long chain would take quadratic time.
  for (bool isPerBlock : {false, true}) {
    Names names;
    frontend::CanonicalGraph before{functions.graph.nodes};
    for (size_t i = 0; i < functions.names.size(); ++i) {
      if (frontend::isAskedPerBlock(functions.names[i]) != isPerBlock) continue;
      names.push_back(functions.names[i]);
      before.roots.push_back(functions.graph.roots[i]);
    }
    if (names.empty()) continue;
    const frontend::CanonicalGraph after = gatherAll(reloaded, world, names);
    requireSameBits(
        [&](frontend::View view) { return workspace.lower(subject.world, before, {view, {}, isPerBlock}).graph; },
        [&](frontend::View view) { return reloaded.lower(world, after, {view, {}, isPerBlock}).graph; }, world.shape,
        names);
  }
}

void reportTerrain(Workspace& before, Workspace& after, const CommonOptions& common) {
  const auto compile = [&](Workspace& workspace) {
    return Engine(workspace.lower(workspace.world(common.world), "final_density").graph,
                  engineOptions(common, Goal::Solid));
  };
  const auto [chunks, blocks, changed, moved, move] =
      compareTerrain(compile(before), compile(after), after.world(common.world).shape, parseSeed(common.seed));
  fmt::print(stderr, "  In {} scattered chunks, {} of {} blocks change between solid and not ({:.2g}%).\n", chunks,
             changed, blocks, 100.0 * static_cast<double>(changed) / static_cast<double>(blocks));
  if (moved > 0)
    fmt::print(stderr, "  The surface moves in {} of {} columns, by {} at most.\n", moved,
               chunks * kChunkWidth * kChunkWidth, move);
}

/// `after` holds the same sources as `before`, as 26.3 evaluates them.
void reportDifference(Workspace& before, Workspace& after, const frontend::ExportSubject& subject,
                      const CommonOptions& common) {
  fmt::print(stderr,
             "warning: game 26.3 cannot give exactly what {} does: it computes in binary32, and has no flat_cache.\n",
             before.game().name);
  const frontend::World world = before.world(common.world);
  Names names;
  if (subject.function) {
    names = {common.function.value_or("")};
  } else if (subject.isFunctionsOnly) {
    names = before.resources().listOwn(frontend::kFunctions);
  } else {
    reportTerrain(before, after, common);
    names = {"temperature", "vegetation", "continents", "erosion", "depth", "ridges"};
  }
  // Biomes come from the point view.
  const frontend::Question question{subject.function || subject.isFunctionsOnly ? frontend::View::Chunk
                                                                                : frontend::View::Point};
  const auto [difference, worst] = greatestDifference(
      before.lower(world, gatherAll(before, world, names), question).graph,
      after.lower(subject.world, gatherAll(after, subject.world, names), question).graph, world.shape);
  if (difference > 0) {
    fmt::print(stderr, "  At sampled positions, {} differs most: by up to {:.2g}.\n",
               names[worst].empty() ? "the function" : names[worst], difference);
  }
  if (subject.isFunctionsOnly)
    fmt::print(
        stderr,
        "  These will be used by 26.3's own noise settings. To keep and measure the whole world, add --settings.\n");
}

/// The sources as they are on their own, unless they are written for 26.3.
std::unique_ptr<Workspace> openBeforeUpgrade(frontend::Sources sources, const Workspace& upgraded) {
  sources.upgrades = false;
  sources.fallback.reset();
  if (upgraded.game().format < frontend::kFormat26_3) return openWorkspace(sources);
  if (std::ranges::any_of(upgraded.sources(), [](const auto& source) { return source.pack != nullptr; }) ||
      (sources.paths.empty() && sources.game))
    return nullptr;
  sources.game.reset();
  try {
    std::unique_ptr<Workspace> before = openWorkspace(sources);
    before->lower(before->world());
    return before->game().isBinary32 ? nullptr : std::move(before);
  } catch (const InputError&) {
    // They use what only 26.3 has.
    return nullptr;
  }
}

/// `--game` names the version to write for, and is also the one to read unless the sources are for another dialect.
frontend::Sources sourcesToRead(frontend::Sources sources, const frontend::GameData& target,
                                const ExportOptions& options) {
  const bool isInstalled = target.files != nullptr;
  std::optional<frontend::Game> own;
  if (options.from) {
    own = frontend::openGame(*options.from).game;
  } else {
    own = frontend::declaredGameIfKnown(frontend::openSources(sources));
  }
  if (own && own->isBinary32 && !target.game.isBinary32) {
    throw InputError({}, fmt::format("sources for 26.3 cannot be exported to {}", target.game.name));
  }
  if (options.from || !isInstalled || (own && own->isBinary32 != target.game.isBinary32)) sources.game = options.from;
  sources.fallback = target.game;
  sources.upgrades = target.game.isBinary32;
  return sources;
}

/// Its rules and biomes are about to be written as they are. Adds the warnings that are new.
void checkScriptedWorld(Workspace& workspace, const frontend::World& world,
                        std::vector<frontend::Diagnostic>& warnings) try {
  std::set<std::string> known;
  for (const frontend::Diagnostic& warning : warnings) known.insert(warning.format());
  for (frontend::Diagnostic& warning : frontend::planWorld(workspace, world, Reach::Surface).warnings) {
    if (!known.contains(warning.format())) warnings.push_back(std::move(warning));
  }
} catch (const InputError& error) {
  if (!error.diagnostic().needsVanilla && !error.diagnostic().needsOthers) throw;
  warnings.emplace_back(error.diagnostic()).severity = frontend::Severity::Warning;
}

frontend::ExportSubject chooseSubject(Workspace& workspace, const CommonOptions& common, const ExportOptions& options) {
  frontend::ExportSubject subject{.world = workspace.world(common.world)};
  const bool isOneFunction = common.function || workspace.isOneFunction();
  if (options.id && !isOneFunction) throw UsageError("--id names a single function; a world keeps its own id");
  // A copy of vanilla's settings would undo those of any pack beneath this one.
  const frontend::Resources& resources = workspace.resources();
  subject.isFunctionsOnly =
      !isOneFunction && !common.world.settings && !common.world.dimension && !common.world.preset &&
      frontend::extensionOf(options.output) != ".lua" && resources.listOwn(frontend::kSettings).empty() &&
      resources.listOwn(frontend::kDimensions).empty() && !resources.listOwn(frontend::kFunctions).empty();
  if (subject.isFunctionsOnly) return subject;

  const SourceId main = workspace.select(subject.world, common.function);
  std::vector<frontend::Diagnostic> warnings = workspace.lower(subject.world, workspace.gather({&main, 1})).warnings;
  if (!isOneFunction && !subject.world.settings->isStrict() && frontend::extensionOf(options.output) != ".lua")
    checkScriptedWorld(workspace, subject.world, warnings);
  printWarnings(warnings);
  if (isOneFunction) {
    const bool hasId = common.function && common.function->find(':') != std::string::npos;
    subject.function = main;
    subject.functionId = frontend::readId(options.id.value_or(hasId ? *common.function : "tuff:main"), {});
  } else if (subject.world.id == "minecraft:overworld" && !subject.world.dimension &&
             subject.world.shape.filledRows() != WorldShape().filledRows()) {
    printWarnings({{{{},
                     "the overworld's dimension type has another min_y or height than this world",
                     "give the world an id of its own, or add a dimension_type to the pack",
                     frontend::Severity::Warning}}});
  }
  return subject;
}

}  // namespace

void exportCommand(const CommonOptions& common, const ExportOptions& options) {
  const std::string extension = frontend::extensionOf(options.output);
  if (extension == ".json") throw UsageError("export writes a folder, a .zip or a .lua");
  if (!common.sources.game && extension != ".lua")
    throw UsageError("export needs the game to write for, as in --game 1.21.4");
  if (options.from && extension == ".lua")
    throw UsageError("a script is written for the game of its sources, which --game names");
  const frontend::GameData target =
      common.sources.game ? frontend::openGame(*common.sources.game) : frontend::GameData{};
  const frontend::Sources sources = extension == ".lua" && (!common.sources.game || target.files)
                                        ? common.sources
                                        : sourcesToRead(common.sources, target, options);
  const std::unique_ptr<Workspace> workspace = openWorkspace(sources);
  const frontend::ExportSubject subject = chooseSubject(*workspace, common, options);

  const ScratchFolder scratch;
  if (extension == ".lua") {
    const frontend::ExportedScript script = frontend::exportScript(*workspace, subject);
    publishScript(scratch / "out.lua", script.text);
    frontend::Sources asWritten = sources;
    asWritten.fallback = workspace->game();
    verify(*workspace, subject, script.functions, asWritten, scratch / "out.lua");
    publishScript(options.output, script.text);
    return fmt::print(stderr, "wrote {}\n", options.output.string());
  }

  const auto [files, functions] = frontend::exportPack(*workspace, subject, target.game.format);
  printWarnings(workspace->takeRemarks());
  publishFolder(scratch / "pack", files);
  verify(*workspace, subject, functions, common.sources, scratch / "pack");
  if (const std::unique_ptr<Workspace> before = sources.upgrades ? openBeforeUpgrade(sources, *workspace) : nullptr) {
    reportDifference(*before, *workspace, subject, common);
  }
  (extension == ".zip" ? publishZip : publishFolder)(options.output, files);
  const std::string contents = subject.isFunctionsOnly ? "functions"
                               : subject.function      ? subject.functionId
                                                       : subject.world.id;
  fmt::print(stderr, "wrote {}: {} in {} files, for game {}\n", options.output.string(), contents, files.size(),
             target.game.name);
}

}  // namespace tuff::tools
