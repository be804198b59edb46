#include "frontend/lua_sandbox.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/files.h"
#include "frontend/lua_values.h"
#include "stdlib/stdlib.h"

namespace tuff::frontend {
namespace {

namespace fs = std::filesystem;

/// Compiles text, and never bytecode. Returns the chunk, or nil and a message.
int compile(lua_State* lua) {
  const std::string_view text = checkText(lua, 1);
  if (luaL_loadbufferx(lua, text.data(), text.size(), luaL_checkstring(lua, 2), "t") == LUA_OK) return 1;
  lua_pushnil(lua);
  lua_insert(lua, -2);
  return 2;
}

int raiseSyntaxError(lua_State* lua) {
  Diagnostic syntax{locationOfFile(std::string(checkText(lua, 2))), std::string(checkText(lua, 1))};
  syntax.location.line = stripPosition(syntax.message);
  throw InputError(syntax);
}

/// Returns a module's text and its chunk name.
int findModule(lua_State* lua, const fs::path& folder, const LookupListener& onLookup) {
  const std::string name(checkText(lua, 1));
  std::string stem = name;
  std::ranges::replace(stem, '.', '/');
  if (const std::optional<std::string_view> text = stdlibFile(stem + ".lua")) {
    pushText(lua, *text);
    pushText(lua, "=" + name);
    return 2;
  }
  for (const fs::path& path : {folder / (stem + ".lua"), folder / stem / "init.lua"}) {
    if (!confine(path, folder)) continue;
    if (onLookup) onLookup(path);
    if (!fs::is_regular_file(path)) continue;
    pushText(lua, readFile(path));
    pushText(lua, "@" + path.lexically_normal().string());
    return 2;
  }
  throw InputError({}, fmt::format("there is no module '{}'", name),
                   fmt::format("it would be {}.lua, beside the main script or below it", stem));
}

}  // namespace

std::optional<fs::path> confine(const fs::path& path, const fs::path& folder) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
  const fs::path inside = real.lexically_relative(fs::weakly_canonical(fs::absolute(folder)));
  // This refuses ".." as well. A link that is left is dangling, and could be made to create a file anywhere.
  const bool isHidden =
      std::ranges::any_of(inside, [](const fs::path& part) { return part.string().starts_with('.'); });
  std::error_code absent;
  const bool isCut = path.string().find('\0') != std::string::npos;
  return error || inside.empty() || isHidden || isCut || fs::is_symlink(real, absent) ? std::nullopt
                                                                                      : std::optional(real);
}

void openSandbox(LuaState& state, const fs::path& moduleFolder, bool isTrusted,
                 const std::function<void(std::string_view)>& log, const LookupListener& onLookup) {
  lua_State* lua = state.get();
  if (isTrusted) {
    luaL_openlibs(lua);
  } else {
    for (const luaL_Reg& library : {luaL_Reg{LUA_GNAME, luaopen_base},
                                    {LUA_TABLIBNAME, luaopen_table},
                                    {LUA_STRLIBNAME, luaopen_string},
                                    {LUA_MATHLIBNAME, luaopen_math},
                                    {LUA_UTF8LIBNAME, luaopen_utf8}}) {
      luaL_requiref(lua, library.name, library.func, 1);
      lua_pop(lua, 1);
    }
    for (const char* name : {"dofile", "loadfile", "load"}) {
      lua_pushnil(lua);
      lua_setglobal(lua, name);
    }
  }

  lua_newtable(lua);
  state.addFunction("compile", compile);
  state.addFunction("raise_syntax_error", raiseSyntaxError);
  state.addFunction("find_module", [=](lua_State* caller) { return findModule(caller, moduleFolder, onLookup); });
  // Standard output is for the command's results.
  state.addFunction("write_error", [log](lua_State* caller) {
    log ? log(checkText(caller, 1)) : fmt::print(stderr, "{}", checkText(caller, 1));
    return 0;
  });

  const std::string_view prelude = stdlibFile("tuff/prelude.lua").value_or("");
  if (luaL_loadbufferx(lua, prelude.data(), prelude.size(), "=tuff.prelude", "t") != LUA_OK) {
    throw std::logic_error(lua_tostring(lua, -1));
  }
  lua_pushvalue(lua, -2);
  state.call(1, 0);
}

}  // namespace tuff::frontend
