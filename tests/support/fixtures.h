#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/engine.h"
#include "frontend/workspace.h"

namespace tuff::test {

namespace fs = std::filesystem;

const fs::path kSourceFolder = TUFF_SOURCE_DIR;
const std::string kDesert = kSourceFolder / "examples/desert.lua";
/// The game's data and values, real packs and a reference evaluator, none of which may be part of the project.
const fs::path kShared = kSourceFolder.parent_path() / "shared";

#define REQUIRE_SHARED() \
  if (!fs::exists(kShared / "vanilla")) GTEST_SKIP() << "needs the reference data in ../shared"

inline std::string vanillaFolder(const std::string& version) { return kShared / "vanilla" / version; }

using TableRow = std::vector<std::string>;
/// The words of each line of a file in `game-values`, after its header.
std::vector<TableRow> gameValues(const std::string& name);

/// By path.
using FileSet = std::map<std::string, std::string>;

class TempFolder {
 public:
  TempFolder();
  ~TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;

  const fs::path& path() const { return path_; }
  fs::path write(const std::string& name, const std::string& contents) const;
  fs::path writeFolder(const std::string& name, const FileSet& files) const;
  fs::path writeZip(const std::string& name, const FileSet& files) const;

 private:
  fs::path path_;
};

/// The path in a pack of the function `t:name`.
std::string functionFile(const std::string& name);

struct Selection {
  frontend::Sources sources;
  std::optional<std::string> settings;
  std::optional<std::string> function;
  frontend::Question question;
};

struct Loaded {
  WorldShape shape;
  ir::Graph graph;
  std::vector<frontend::Diagnostic> warnings;
};

Loaded load(const Selection& selection);
/// From the text of a script or of a lone function, which are called f.lua and f.json. A script has `df` already.
Loaded loadLua(const std::string& script, frontend::View view = frontend::View::Chunk);
Loaded loadJson(const std::string& json);

/// From now on, `Backend::Cuda` in this process runs on the stand-in for a driver in tests/gpu.
void simulateGpu();

Engine interpreted(const ir::Graph& graph);
Engine compiled(const ir::Graph& graph, Goal goal, bool optimise = true);

std::vector<double> pointsOf(const Engine& engine, std::span<const Position> positions, int64_t seed = 0);
std::vector<double> valuesOf(const Engine& engine, const Box& box, int64_t seed = 0);
std::vector<uint64_t> solidOf(const Engine& engine, const Box& box, int64_t seed = 0);
std::vector<int32_t> heightsOf(const Engine& engine, const Box& box, int64_t seed = 0);
/// By the interpreter.
double valueAt(const Loaded& loaded, Position position = {});

testing::AssertionResult sameBits(std::span<const double> expected, std::span<const double> actual);

/// The message of the `InputError` that `action` throws, or "no error".
template <class Action>
std::string errorOf(Action action) {
  try {
    action();
  } catch (const frontend::InputError& error) {
    return error.what();
  }
  return "no error";
}

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs a program, without a shell, and with a cache folder of its own unless one is given.
Outcome run(const std::vector<std::string>& command, const std::string& input = "", const fs::path& cache = {});
/// Its standard output. The test fails if it does.
std::string outputOf(const std::vector<std::string>& command);
/// Each file below a folder, by its path there.
FileSet filesIn(const fs::path& folder);
Outcome runTuff(std::vector<std::string> arguments, const std::string& input = "", const fs::path& cache = {});

}  // namespace tuff::test
