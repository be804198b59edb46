#include <fmt/format.h>

#include <bit>
#include <random>

#include "frontend/export.h"
#include "frontend/files.h"
#include "frontend/resource_id.h"
#include "ir/interpreter.h"
#include "tools/commands.h"
#include "tools/publish.h"

namespace tuff::tools {
namespace {

namespace fs = std::filesystem;
using frontend::InputError;
using frontend::SourceId;
using frontend::Workspace;

constexpr size_t kSamples = 96;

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

void compareSamples(const ir::Graph& original, const ir::Graph& exported, const WorldShape& shape,
                    const std::string& name) {
  std::mt19937_64 random;
  for (ir::View view : {ir::View::Point, ir::View::Chunk}) {
    std::vector<Position> positions;
    for (size_t i = 0; i < kSamples; ++i) {
      const auto across = [&, reach = i % 2 == 0 ? 5000U : 30'000'000U] {
        return static_cast<int32_t>(random() % (2 * reach) - reach);
      };
      positions.push_back({across(), shape.minY + static_cast<int32_t>(random() % shape.height), across()});
    }
    const auto seed = static_cast<int64_t>(random());
    std::array<double, kSamples> expected{};
    std::array<double, kSamples> actual{};
    ir::makeInterpreter(original, view, seed)->points(positions, expected);
    ir::makeInterpreter(exported, view, seed)->points(positions, actual);
    for (size_t i = 0; i < kSamples; ++i) {
      if (std::bit_cast<uint64_t>(expected[i]) == std::bit_cast<uint64_t>(actual[i])) continue;
      const auto [x, y, z] = positions[i];
      throw InputError({},
                       fmt::format("{} would be {} instead of {} at {},{},{} under seed {}, so nothing was exported",
                                   name, actual[i], expected[i], x, y, z, seed),
                       "games differ in how they seed the nether's noises; load the sources with --game for the "
                       "version that they are for");
    }
  }
}

/// Loads what is about to be published, as its users would.
void verify(Workspace& workspace, const frontend::ExportSubject& subject, frontend::Sources sources,
            const fs::path& output, std::optional<int> format) {
  sources.paths = {output};
  Workspace reloaded(sources);
  if (subject.function) {
    const std::optional<std::string> name = format ? std::optional(subject.functionId) : std::nullopt;
    return compareSamples(workspace.lower(subject.world, *subject.function).graph,
                          reloaded.lower(subject.world, name).graph, subject.world.shape, "the function");
  }
  if (subject.isFunctionsOnly) {
    for (const std::string& id : workspace.resources().listOwn(frontend::kFunctions)) {
      compareSamples(workspace.lower(subject.world, id).graph, reloaded.lower(subject.world, id).graph,
                     subject.world.shape, id);
    }
    return;
  }
  const frontend::World world = reloaded.world(subject.world.id);
  for (const std::string& field : frontend::exportedFields(subject.world, format)) {
    compareSamples(workspace.lower(subject.world, field).graph, reloaded.lower(world, field).graph, world.shape, field);
  }
}

frontend::ExportSubject chooseSubject(Workspace& workspace, const CommonOptions& common, const ExportOptions& options) {
  frontend::ExportSubject subject{.world = workspace.world(common.settings)};
  const bool isOneFunction = common.function || workspace.isOneFunction();
  if (options.id && !isOneFunction) throw UsageError("--id names a single function; a world keeps its own id");
  // A copy of vanilla's settings would undo those of any pack beneath this one.
  const frontend::Resources& resources = workspace.resources();
  subject.isFunctionsOnly = !isOneFunction && !common.settings && frontend::extensionOf(options.output) != ".lua" &&
                            resources.listOwn(frontend::kSettings).empty() &&
                            !resources.listOwn(frontend::kFunctions).empty();
  if (subject.isFunctionsOnly) return subject;

  const SourceId main = workspace.select(subject.world, common.function);
  printWarnings(workspace.lower(subject.world, main).warnings);
  if (isOneFunction) {
    const bool hasId = common.function && common.function->find(':') != std::string::npos;
    subject.function = main;
    subject.functionId = frontend::readId(options.id.value_or(hasId ? *common.function : "tuff:main"), {});
  } else if (subject.world.id == "minecraft:overworld" &&
             subject.world.shape.filledRows() != WorldShape().filledRows()) {
    printWarnings({{{{},
                     "the overworld's dimension type has another min_y or height than this world",
                     "give the world an id of its own, or add a dimension_type to the pack"}}});
  }
  return subject;
}

}  // namespace

void exportCommand(const CommonOptions& common, const ExportOptions& options) {
  const std::string extension = frontend::extensionOf(options.output);
  if (extension == ".json") throw UsageError("export writes a folder, a .zip or a .lua");
  frontend::Sources sources = common.sources;
  if (!sources.game && extension != ".lua") throw UsageError("export needs the game to write for, as in --game 1.21.4");
  if (sources.game && !frontend::hasGameData(*sources.game)) {
    sources.fallback = frontend::Game::ofVersion(*sources.game);
    if (sources.fallback) sources.game.reset();
  }
  const std::unique_ptr<Workspace> workspace = openWorkspace(sources);
  const frontend::ExportSubject subject = chooseSubject(*workspace, common, options);

  const ScratchFolder scratch;
  if (extension == ".lua") {
    const std::string script = frontend::exportScript(*workspace, subject);
    publishScript(scratch / "out.lua", script);
    sources.fallback = workspace->game();
    verify(*workspace, subject, sources, scratch / "out.lua", std::nullopt);
    publishScript(options.output, script);
    return fmt::print(stderr, "wrote {}\n", options.output.string());
  }
  const int format = sources.fallback.value_or(workspace->game()).format;
  const FileTexts files = frontend::exportPack(*workspace, subject, format);
  publishFolder(scratch / "pack", files);
  verify(*workspace, subject, sources, scratch / "pack", format);
  (extension == ".zip" ? publishZip : publishFolder)(options.output, files);
  const std::string contents = subject.isFunctionsOnly ? "functions"
                               : subject.function      ? subject.functionId
                                                       : subject.world.id;
  fmt::print(stderr, "wrote {}: {} in {} files, for game {}\n", options.output.string(), contents, files.size(),
             frontend::releaseOf(format));
}

}  // namespace tuff::tools
