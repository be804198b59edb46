#include "tests/support/fixtures.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <zip.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>

namespace tuff::test {

TempFolder::TempFolder() {
  std::string pattern = fs::temp_directory_path() / "tuff-test-XXXXXX";
  check(mkdtemp(pattern.data()) != nullptr, "a temporary folder can be made");
  path_ = pattern;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TempFolder::write(const std::string& name, const std::string& contents) const {
  fs::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << contents;
  return path_ / name;
}

fs::path TempFolder::writeFolder(const std::string& name, const FileSet& files) const {
  for (const auto& [file, contents] : files) write(fs::path(name) / file, contents);
  return path_ / name;
}

fs::path TempFolder::writeZip(const std::string& name, const FileSet& files) const {
  zip_t* zip = zip_open((path_ / name).c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  for (const auto& [file, contents] : files) {
    zip_file_add(zip, file.c_str(), zip_source_buffer(zip, contents.data(), contents.size(), 0), 0);
  }
  check(zip_close(zip) == 0, "the zip can be written");
  return path_ / name;
}

std::vector<TableRow> gameValues(const std::string& name) {
  std::ifstream file(kShared / "game-values" / name);
  std::vector<TableRow> rows;
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    rows.emplace_back(std::istream_iterator<std::string>(words), std::istream_iterator<std::string>());
  }
  return {rows.begin() + 1, rows.end()};
}

std::string functionFile(const std::string& name) { return "data/t/worldgen/density_function/" + name + ".json"; }

Loaded load(const Selection& selection) {
  frontend::Workspace workspace(selection.sources);
  const frontend::World world = workspace.world({selection.settings});
  frontend::LoweredFunction lowered = workspace.lower(world, selection.function, selection.question);
  return {world.shape, std::move(lowered.graph), std::move(lowered.warnings)};
}

Loaded loadLua(const std::string& script, frontend::View view) {
  return load({{{TempFolder().write("f.lua", "local df = require 'tuff' " + script)}}, {}, {}, {view}});
}
Loaded loadJson(const std::string& json) { return load({{{TempFolder().write("f.json", json)}}}); }

void simulateGpu() { ASSERT_NE(dlopen(SIMULATED_GPU, RTLD_NOW), nullptr) << dlerror(); }

Engine interpreted(const ir::Graph& graph) { return {graph, {.backend = Backend::Interpreter}}; }

Engine compiled(const ir::Graph& graph, Goal goal, bool optimise) {
  return {graph, {.pipeline = {.goal = goal, .optimise = optimise}}};
}

std::vector<double> pointsOf(const Engine& engine, std::span<const Position> positions, int64_t seed) {
  std::vector<double> out(positions.size());
  engine.makeSampler(seed)->points(positions, out);
  return out;
}

std::vector<double> valuesOf(const Engine& engine, const Box& box, int64_t seed) {
  std::vector<double> out(box.volume());
  engine.makeSampler(seed)->values(box, out);
  return out;
}

std::vector<uint64_t> solidOf(const Engine& engine, const Box& box, int64_t seed) {
  std::vector<uint64_t> out(box.columns() * box.wordsPerColumn(), ~uint64_t{0});
  engine.makeSampler(seed)->solid(box, out);
  return out;
}

std::vector<int32_t> heightsOf(const Engine& engine, const Box& box, int64_t seed) {
  std::vector<int32_t> out(box.columns());
  engine.makeSampler(seed)->heights(box, out);
  return out;
}

double valueAt(const Loaded& loaded, Position position) {
  return pointsOf(interpreted(loaded.graph), {&position, 1})[0];
}

testing::AssertionResult sameBits(std::span<const double> expected, std::span<const double> actual) {
  if (expected.size() != actual.size()) {
    return testing::AssertionFailure() << actual.size() << " values, not " << expected.size();
  }
  for (size_t i = 0; i < expected.size(); ++i) {
    if (std::bit_cast<uint64_t>(expected[i]) != std::bit_cast<uint64_t>(actual[i])) {
      return testing::AssertionFailure() << fmt::format("value {} is {}, not {}", i, actual[i], expected[i]);
    }
  }
  return testing::AssertionSuccess();
}

Outcome run(const std::vector<std::string>& command, const std::string& input, const fs::path& cache) {
  const TempFolder folder;
  std::vector<std::string> words{"env", "XDG_CACHE_HOME=" + (cache.empty() ? folder.path() : cache).string()};
  words.insert(words.end(), command.begin(), command.end());
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

  const std::array streams{folder.write("in", input), folder.write("out", ""), folder.write("err", "")};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream) {
    posix_spawn_file_actions_addopen(&actions, stream, streams[stream].c_str(), O_RDWR, 0);
  }
  pid_t child = 0;
  int status = 0;
  check(posix_spawnp(&child, "env", &actions, nullptr, arguments.data(), environ) == 0, "the program starts");
  posix_spawn_file_actions_destroy(&actions);
  waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), frontend::readFile(streams[1]),
          frontend::readFile(streams[2])};
}

FileSet filesIn(const fs::path& folder) {
  FileSet files;
  std::error_code absent;
  for (const fs::path& path : fs::recursive_directory_iterator(folder, absent)) {
    if (is_regular_file(path)) files[relative(path, folder)] = frontend::readFile(path);
  }
  return files;
}

Outcome runTuff(std::vector<std::string> arguments, const std::string& input, const fs::path& cache) {
  arguments.insert(arguments.begin(), TUFF_PROGRAM);
  return run(arguments, input, cache);
}

std::string outputOf(const std::vector<std::string>& command) {
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.status, 0) << testing::PrintToString(command) << "\n" << outcome.out << outcome.err;
  return outcome.out;
}

}  // namespace tuff::test
