#include "tools/commands.h"
#include "tools/script_host.h"

namespace tuff::tools {

void runCommand(const CommonOptions& common, const RunOptions& options) {
  const std::string text = frontend::readFile(options.script);
  ScriptHost(common, std::filesystem::path(options.script).replace_filename("."))
      .run(text, options.script, options.arguments);
}

}  // namespace tuff::tools
