#include "frontend/script.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <map>

#include "frontend/function_reader.h"
#include "frontend/lua_values.h"
#include "frontend/noises.h"
#include "frontend/resource_id.h"
#include "frontend/schema.h"
#include "frontend/world.h"
#include "stdlib/stdlib.h"

namespace tuff::frontend {
namespace {

/// Removes the "file:line: " that Lua puts before a message, and returns the line.
int stripPosition(std::string& message) {
  for (size_t colon = message.find(':'); colon != std::string::npos; colon = message.find(':', colon + 1)) {
    const size_t end = message.find_first_not_of("0123456789", colon + 1);
    if (end == colon + 1 || end > colon + 9 || message.compare(end, 2, ": ") != 0) continue;
    const int line = std::stoi(message.substr(colon + 1));
    message.erase(0, end + 2);
    return line;
  }
  return 0;
}

template <class Strings>
int pushList(lua_State* lua, const Strings& strings) {
  lua_newtable(lua);
  lua_Integer index = 0;
  for (std::string_view text : strings) {
    lua_pushlstring(lua, text.data(), text.size());
    lua_rawseti(lua, -2, ++index);
  }
  return 1;
}

class Script {
 public:
  explicit Script(const ScriptTarget& target) : target_(target) {
    *static_cast<Script**>(lua_getextraspace(lua_.get())) = this;
    openLibraries();
  }

  std::optional<SourceId> run(std::string_view text, const std::string& name) {
    lua_State* lua = lua_.get();
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    lua_pushcfunction(lua, bind<&Script::recordError>);
    if (luaL_loadbufferx(lua, text.data(), text.size(), ("@" + name).c_str(), "t") != LUA_OK) {
      Diagnostic syntax{locationOfFile(name), lua_tostring(lua, -1)};
      syntax.location.line = stripPosition(syntax.message);
      throw InputError(syntax);
    }
    if (lua_pcall(lua, 0, 1, -2) != LUA_OK)
      throw InputError(error_.value_or(Diagnostic{locationOfFile(name), "out of memory"}));
    if (const std::optional<SourceId> function = toFunction(lua, -1)) return function;
    if (lua_type(lua, -1) == LUA_TNUMBER)
      return readFunction(target_.graph, target_.game, JsonCursor(toDocument(lua, -1)));
    if (definesWorld_) return std::nullopt;
    throw InputError(locationOfFile(name),
                     fmt::format("the script returns {}",
                                 lua_isnil(lua, -1) ? "nothing" : std::string("a ") + luaL_typename(lua, -1)),
                     "end it with 'return' and a density function, or df.world { ... }");
  }

 private:
  /// Lua would catch a C++ exception and lose its text, so it travels as a Lua error, with the original kept aside.
  template <int (Script::*Method)(lua_State*)>
  static int bind(lua_State* lua) {
    Script& script = **static_cast<Script**>(lua_getextraspace(lua));
    try {
      return (script.*Method)(lua);
    } catch (const InputError& error) {
      script.error_ = error.diagnostic();
      lua_pushstring(lua, error.diagnostic().message.c_str());
    } catch (const std::exception& error) {
      lua_pushstring(lua, error.what());
    }
    return lua_error(lua);
  }

  int recordError(lua_State* lua) {
    std::string message = luaL_tolstring(lua, 1, nullptr);
    if (error_ && error_->message == message) return 1;
    stripPosition(message);
    error_ = {authorLocation(lua), message};
    return 1;
  }

  /// Scripts come inside other people's packs, so they get no access to files or programs.
  void openLibraries() {
    lua_State* lua = lua_.get();
    for (const luaL_Reg& library : {luaL_Reg{LUA_GNAME, luaopen_base},
                                    {LUA_TABLIBNAME, luaopen_table},
                                    {LUA_STRLIBNAME, luaopen_string},
                                    {LUA_MATHLIBNAME, luaopen_math},
                                    {LUA_UTF8LIBNAME, luaopen_utf8},
                                    {"tuff.native", openNative}}) {
      luaL_requiref(lua, library.name, library.func, library.func != openNative ? 1 : 0);
    }
    for (const char* name : {"dofile", "loadfile", "load"}) {
      lua_pushnil(lua);
      lua_setglobal(lua, name);
    }
    lua_register(lua, "require", require);
    lua_register(lua, "print", print);
    (void)luaL_dostring(lua, "math.randomseed(0)");
    lua_settop(lua, 0);
  }

  static int openNative(lua_State* lua) {
    const std::array<luaL_Reg, 6> functions{
        {{"read", bind<&Script::read>},
         {"define", bind<&Script::define>},
         {"fields", fields},
         {"router_fields", [](lua_State* state) { return pushList(state, routerFields()); }},
         {"framed", framed},
         {}}};
    lua_newtable(lua);
    luaL_setfuncs(lua, functions.data(), 0);
    luaL_newmetatable(lua, kFunctionMetatable);
    lua_setfield(lua, -2, "metatable");
    return 1;
  }

  static int require(lua_State* lua) {
    const char* name = luaL_checkstring(lua, 1);
    luaL_requiref(
        lua, name,
        [](lua_State* state) {
          const std::string module = lua_tostring(state, 1);
          std::string path = module;
          std::ranges::replace(path, '.', '/');
          const std::optional<std::string_view> text = stdlibFile(path + ".lua");
          if (!text) return luaL_error(state, "there is no module '%s'", module.c_str());
          if (luaL_loadbufferx(state, text->data(), text->size(), ("=" + module).c_str(), "t") != LUA_OK)
            return lua_error(state);
          lua_call(state, 0, 1);
          if (lua_isnil(state, -1)) lua_pushboolean(state, 1);
          return 1;
        },
        0);
    return 1;
  }

  /// Standard output is for the command's results.
  static int print(lua_State* lua) {
    std::vector<std::string> parts;
    for (int i = 1, count = lua_gettop(lua); i <= count; ++i, lua_pop(lua, 1))
      parts.emplace_back(luaL_tolstring(lua, i, nullptr));
    fmt::print(stderr, "{}\n", fmt::join(parts, "\t"));
    return 0;
  }

  static int framed(lua_State* lua) {
    lua_pushcclosure(
        lua,
        [](lua_State* state) {
          lua_pushvalue(state, lua_upvalueindex(1));
          lua_insert(state, 1);
          lua_call(state, lua_gettop(state) - 1, LUA_MULTRET);
          return lua_gettop(state);
        },
        1);
    return 1;
  }

  static int fields(lua_State* lua) {
    const auto schema = std::ranges::find(schemas(), std::string_view(luaL_checkstring(lua, 1)), &Schema::name);
    if (schema == schemas().end()) return luaL_argerror(lua, 1, "no such type");
    std::vector<std::string_view> keys;
    for (const Field& field : schema->fields) keys.push_back(field.key);
    return pushList(lua, keys);
  }

  int read(lua_State* lua) {
    pushFunction(lua, readFunction(target_.graph, target_.game, JsonCursor(toDocument(lua, 1))));
    return 1;
  }

  int define(lua_State* lua) {
    Document document = toDocument(lua, 3);
    const std::string id = readId(luaL_checkstring(lua, 2), document.location);
    const bool isNoise = std::string_view(luaL_checkstring(lua, 1)) == "noise";
    if (isNoise) {
      const NoiseParameters parameters = readNoiseParameters(document);
      if (noises_.try_emplace(id, parameters).first->second != parameters) {
        throw InputError(document.location, fmt::format("noise '{}' is already defined with other parameters", id),
                         "give each noise an id of its own");
      }
    } else {
      readWorld(id, document);
      definesWorld_ = true;
    }
    target_.resources.define(isNoise ? kNoises : kSettings, id, std::move(document));
    return 0;
  }

  ScriptTarget target_;
  std::map<std::string, NoiseParameters> noises_;
  bool definesWorld_ = false;
  std::optional<Diagnostic> error_;
  /// Last, because closing it runs finalisers, which may use the rest.
  std::unique_ptr<lua_State, decltype(&lua_close)> lua_{luaL_newstate(), lua_close};
};

}  // namespace

std::optional<SourceId> runScript(const ScriptTarget& target, const std::string& text, const std::string& name) {
  return Script(target).run(text, name);
}

}  // namespace tuff::frontend
