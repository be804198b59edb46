// For libFuzzer. The input is a pack: files that each start with a line of "@" and a path. It is loaded as a folder
// and checked, each function is lowered and exported, and its world is planned. Any failure but `InputError` is a
// fault.
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "frontend/check.h"
#include "frontend/export.h"
#include "frontend/plan.h"
#include "ir/pipeline.h"

namespace tuff::frontend {
namespace {

namespace fs = std::filesystem;

void unpack(const std::string& input, const fs::path& folder) {
  fs::remove_all(folder);
  fs::create_directories(folder);
  std::istringstream lines(input);
  std::ofstream file;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with('@')) {
      file << line << '\n';
    } else if (const fs::path path = line.substr(1); path.is_relative() && line.find("..") == std::string::npos) {
      std::error_code ignored;
      fs::create_directories((folder / path).parent_path(), ignored);
      file = std::ofstream(folder / path, std::ios::binary);
    }
  }
}

template <class Step>
void allowingInputErrors(Step step) try {
  step();
} catch (const InputError& error) {
  check(!error.diagnostic().message.empty(), "an error says something");
}

void exercise(const fs::path& folder) {
  Workspace workspace({{folder}});
  for (const Diagnostic& problem : checkSources(workspace).problems) problem.format();
  const World world = workspace.world();
  allowingInputErrors([&] {
    for (const WorldPlan::Function& function : planWorld(workspace, world, Reach::Surface).functions)
      ir::runPasses(function.graph, {function.goal});
    exportPack(workspace, {world}, workspace.game().format);
  });
  for (const std::string& id : workspace.resources().listOwn(kFunctions)) {
    allowingInputErrors([&] {
      ir::runPasses(workspace.lower(world, id).graph, {Goal::Solid});
      const ExportSubject subject{world, workspace.select(world, id), id};
      exportScript(workspace, subject);
      exportPack(workspace, subject, workspace.game().format);
    });
  }
}

}  // namespace
}  // namespace tuff::frontend

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  using namespace tuff::frontend;
  static const fs::path kFolder = fs::temp_directory_path() / ("tuff-fuzz-" + std::to_string(getpid()));
  unpack({bytes, bytes + size}, kFolder);
  allowingInputErrors([] { exercise(kFolder); });
  return 0;
}
