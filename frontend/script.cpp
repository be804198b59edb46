#include "frontend/script.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/function_reader.h"
#include "frontend/input_limits.h"
#include "frontend/json_writer.h"
#include "frontend/lua_sandbox.h"
#include "frontend/lua_values.h"
#include "frontend/resource_id.h"
#include "frontend/schema.h"
#include "frontend/world.h"

namespace tuff::frontend {
namespace {

int fields(lua_State* lua) {
  const auto schema = std::ranges::find(schemas(), checkText(lua, 1), &Schema::name);
  if (schema == schemas().end()) return luaL_argerror(lua, 1, "no such type");
  std::vector<std::string> keys;
  for (const Field& field : schema->fields) keys.emplace_back(field.key);
  return pushList(lua, keys);
}

int framed(lua_State* lua) {
  const auto forward = [](lua_State* caller) {
    lua_pushvalue(caller, lua_upvalueindex(1));
    lua_insert(caller, 1);
    lua_call(caller, lua_gettop(caller) - 1, LUA_MULTRET);
    return lua_gettop(caller);
  };
  lua_pushcclosure(lua, forward, 1);
  return 1;
}

int where(lua_State* lua) {
  const Location location = authorLocation(lua);
  pushText(lua, location.file ? *location.file : "");
  lua_pushinteger(lua, location.line);
  return 2;
}

int raiseAt(lua_State* lua) {
  Location location = locationOfFile(std::string(checkText(lua, 1)));
  location.line = static_cast<int>(luaL_checkinteger(lua, 2));
  throw InputError(location, std::string(checkText(lua, 3)), std::string(checkText(lua, 4)));
}

int numberOf(lua_State* lua) {
  const std::optional<SourceId> id = toFunction(lua, 1);
  if (id) lua_pushinteger(lua, *id);
  return id ? 1 : 0;
}

ResourceKind kindNamed(std::string_view name) {
  return name == "noise" ? kNoises : name == "function" ? kFunctions : kSettings;
}

}  // namespace

Script::Script(const ScriptTarget& target, const ScriptOptions& options)
    : target_(target), isLimited_(!options.isTrusted), state_(options.limits) {
  target_.resources.addDefinitions();
  openSandbox(state_, options.moduleFolder, options.isTrusted);
  state_.addFunction("read", [this](lua_State* lua) { return read(lua); });
  state_.addFunction("define", [this](lua_State* lua) { return define(lua); });
  state_.addFunction("original", [this](lua_State* lua) { return original(lua); });
  state_.addFunction("settings", [this](lua_State* lua) { return settings(lua); });
  state_.addFunction(
      "ids", [this](lua_State* lua) { return pushList(lua, target_.resources.list(kindNamed(checkText(lua, 1)))); });
  state_.addFunction("router_fields", [](lua_State* lua) { return pushList(lua, routerFields()); });
  state_.addFunction("fields", fields);
  state_.addFunction("framed", framed);
  state_.addFunction("where", where);
  state_.addFunction("raise_at", raiseAt);
  state_.addFunction("number_of", numberOf);
  luaL_newmetatable(state_.get(), kFunctionMetatable);
  lua_setfield(state_.get(), -2, "metatable");
  lua_settop(state_.get(), 0);
}

void Script::run(std::string_view text, const std::string& name, int arguments) {
  pushText(state_.get(), text);
  pushText(state_.get(), name);
  lua_rotate(state_.get(), -2 - arguments, 2);
  try {
    state_.callLibrary("tuff.loader", "run", 2 + arguments, 1);
  } catch (const InputError& error) {
    if (error.diagnostic().location.file) throw;
    throw InputError(locationOfFile(name), error.diagnostic().message, error.diagnostic().hint);
  }
}

std::optional<SourceId> Script::build(std::string_view text, const std::string& name) {
  lua_State* lua = state_.get();
  run(text, name);
  if (const std::optional<SourceId> function = toFunction(lua, -1)) return function;
  if (lua_type(lua, -1) == LUA_TNUMBER) {
    const Document constant{locationOfFile(name), toDocument(lua, -1).root, /*isStrict=*/false};
    return readFunction(target_.graph, target_.game, JsonCursor(constant));
  }
  if (definesAnything_) return std::nullopt;
  const std::string returned = lua_isnil(lua, -1) ? "nothing" : std::string("a ") + luaL_typename(lua, -1);
  throw InputError(locationOfFile(name), "the script returns " + returned,
                   "it must return a density function or df.world { ... }; a misspelt name is nil");
}

int Script::pushRead(lua_State* lua, const JsonCursor& value) {
  if (isLimited_ && target_.graph.size() > kMaxNodes) {
    throw InputError({}, fmt::format("the script builds more than {} nodes", kMaxNodes),
                     "if you trust the script, --trust lifts its limits");
  }
  pushFunction(lua, readFunction(target_.graph, target_.game, value));
  return 1;
}

int Script::read(lua_State* lua) { return pushRead(lua, JsonCursor(toDocument(lua, 1))); }

int Script::original(lua_State* lua) {
  return pushRead(lua, JsonCursor(target_.resources.get(kFunctions, readId(checkText(lua, 1), {}), {})));
}

/// The router's fields become functions, and the parts that Tuff only carries along become JSON text.
int Script::settings(lua_State* lua) {
  const std::string id = readId(checkText(lua, 1), {});
  const Document& document = target_.resources.get(kSettings, id, {});
  const World world = readWorld(id, document);
  Json json = document.root;
  for (size_t i = 0; i < json.keys.size(); ++i) {
    Json& value = json.items[i];
    if (isCarriedAsText(json.keys[i]) && value.kind != Json::Kind::String) {
      value = {.kind = Json::Kind::String, .text = writeJson(value)};
    }
    for (size_t field = 0; json.keys[i] == "noise_router" && field < value.keys.size(); ++field) {
      if (std::ranges::count(routerFields(), value.keys[field]) == 0) continue;
      const SourceId function = readFunction(target_.graph, target_.game, (*world.router)[value.keys[field]]);
      value.items[field] = {.kind = Json::Kind::Node, .number = static_cast<double>(function)};
    }
  }
  pushJson(lua, json);
  return 1;
}

int Script::define(lua_State* lua) {
  Document document = toDocument(lua, 3);
  const std::string id = readId(checkText(lua, 2), document.location);
  const ResourceKind kind = kindNamed(checkText(lua, 1));
  if (kind.folder == kNoises.folder) {
    const NoiseParameters parameters = readNoiseParameters(document);
    if (noises_.try_emplace(id, parameters).first->second != parameters && !mayRedefineNoises) {
      throw InputError(document.location, fmt::format("noise '{}' is already defined with other parameters", id),
                       "give each noise an id of its own");
    }
  } else {
    if (kind.folder == kSettings.folder) readWorld(id, document);
    definesAnything_ = true;
  }
  target_.resources.define(kind, id, std::move(document));
  return 0;
}

}  // namespace tuff::frontend
