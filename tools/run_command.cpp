#include "frontend/lua_values.h"
#include "tools/commands.h"
#include "tools/script_host.h"

namespace tuff::tools {

void runCommand(const CommonOptions& common, const RunOptions& options) {
  const std::string text = frontend::readFile(options.script);
  ScriptHost host(common, std::filesystem::path(options.script).replace_filename("."));
  lua_State* lua = host.script().state().get();
  frontend::pushList(lua, options.arguments);
  lua_setglobal(lua, "arg");
  if (lua_checkstack(lua, static_cast<int>(options.arguments.size()) + LUA_MINSTACK) == 0) {
    throw UsageError("too many arguments");
  }
  for (const std::string& argument : options.arguments) frontend::pushText(lua, argument);
  host.script().run(text, options.script, static_cast<int>(options.arguments.size()));
}

}  // namespace tuff::tools
