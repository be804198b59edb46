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
#include "frontend/term_bindings.h"
#include "frontend/world.h"

namespace tuff::frontend {
namespace {

/// Returns a list of keys for each spelling of a type, in which those that may be left out end in a question mark.
int fields(lua_State* lua) {
  const std::string_view name = checkText(lua, 1);
  int count = 0;
  for (const Schema& schema : schemas()) {
    if (schema.name != name) continue;
    std::vector<std::string> keys;
    for (const Field& field : schema.fields) keys.push_back(fmt::format("{}{}", field.key, field.fallback ? "?" : ""));
    count += pushList(lua, keys);
  }
  return count;
}

Json nodeOf(SourceId function) { return {.kind = Json::Kind::Node, .number = static_cast<double>(function)}; }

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

void requireRoom(const SourceGraph& graph, const ScriptOptions& options) {
  if (!options.isTrusted && graph.size() > kMaxNodes) {
    throw InputError({}, fmt::format("the script builds more than {} nodes", kMaxNodes),
                     "if you trust the script, --trust lifts its limits");
  }
}

Script::Script(const ScriptTarget& target, const ScriptOptions& options)
    : target_(target), options_(options), layer_(target.resources.addDefinitions()), state_(options.limits) {
  openSandbox(state_, options.moduleFolder, options.isTrusted, options.hostLog, options.onLookup);
  state_.addFunction("read", [this](lua_State* lua) { return read(lua); });
  state_.addFunction("define", [this](lua_State* lua) { return define(lua); });
  state_.addFunction("original", [this](lua_State* lua) { return original(lua); });
  state_.addFunction("settings", [this](lua_State* lua) { return settings(lua); });
  state_.addFunction(
      "ids", [this](lua_State* lua) { return pushList(lua, target_.resources.list(kindNamed(checkText(lua, 1)))); });
  state_.addFunction("name_game", [this](lua_State* lua) { return nameGame(lua); });
  state_.addFunction("define_type", [this](lua_State* lua) { return defineType(lua); });
  state_.addFunction("declare", [this](lua_State* lua) { return declare(lua); });
  state_.addFunction("is_binary32", [this](lua_State* lua) {
    lua_pushboolean(lua, target_.game.isBinary32 ? 1 : 0);
    return 1;
  });
  state_.addFunction("router_fields", [](lua_State* lua) { return pushList(lua, routerFieldNames()); });
  addTermFunctions(state_, target_, options_);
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
  const std::unique_ptr<Watchdog> watchdog = watch(locationOfFile(name));
  run(text, name);
  if (const std::optional<SourceId> function = toFunction(lua, -1)) return function;
  if (lua_type(lua, -1) == LUA_TNUMBER) {
    const Document constant{locationOfFile(name), toDocument(lua, -1).root, /*isStrict=*/false};
    return target_.reader.read(JsonCursor(constant));
  }
  if (definesAnything_ || definesTypes_) return std::nullopt;
  const std::string returned = lua_isnil(lua, -1) ? "nothing" : std::string("a ") + luaL_typename(lua, -1);
  throw InputError(locationOfFile(name), "the script returns " + returned,
                   "it must return a density function or df.world { ... }; a misspelt name is nil");
}

std::unique_ptr<Watchdog> Script::watch(const Location& location) const {
  if (!options_.limits.time || options_.hostLog || state_.isRunning()) return nullptr;
  const auto limit = std::chrono::ceil<std::chrono::seconds>(*options_.limits.time);
  const Diagnostic stuck{location, fmt::format("the script has run for more than {} seconds", limit.count())};
  return std::make_unique<Watchdog>(limit + std::chrono::seconds(2), stuck.format());
}

int Script::nameGame(lua_State* lua) {
  const std::optional<Game> named = Game::ofVersion(checkText(lua, 1));
  if (!named) throw InputError({}, fmt::format("'{}' is not a version such as 26.3", checkText(lua, 1)));
  Game& game = target_.game;
  if (named->isBinary32 != game.isBinary32 && !options_.upgrades) {
    if (!game.isAssumed) {
      throw InputError(
          {}, fmt::format("the script is for game {}, and cannot be loaded into {}", checkText(lua, 1), game.name));
    }
    // The library itself has made df.y, which is the same in every game.
    if (target_.graph.size() > 1) throw InputError({}, "df.game must come before any function is built");
  }
  if (game.isAssumed && !options_.upgrades) game = *named;
  return 0;
}

int Script::declare(lua_State* lua) {
  const std::optional<SourceId> function = toFunction(lua, 1);
  if (!function || lua_type(lua, 2) != LUA_TNUMBER || lua_type(lua, 3) != LUA_TNUMBER)
    throw InputError({}, "a declared range is two numbers");
  const SourceId declared = target_.graph.add(
      {FunctionType::CacheOnce, {*function}, {lua_tonumber(lua, 2), lua_tonumber(lua, 3)}, {}, authorLocation(lua)});
  return pushRead(lua, JsonCursor(Document{.root = nodeOf(declared)}));
}

int Script::defineType(lua_State* lua) {
  const std::string id = readId(checkText(lua, 1), {});
  if (id.starts_with("minecraft:"))
    throw InputError({}, fmt::format("'{}' needs a mod's namespace, as in mod:name", checkText(lua, 1)));
  std::string caveat(checkText(lua, 2));
  lua_settop(lua, 3);
  const int builder = luaL_ref(lua, LUA_REGISTRYINDEX);
  target_.types[id] = {[this, builder](const JsonCursor& object) { return buildCustom(builder, object); },
                       std::move(caveat)};
  definesTypes_ = true;
  return 0;
}

/// A copy in which each object below the top that has a type is the function that it spells out.
Json Script::withFunctions(const JsonCursor& value, bool isTop) {
  const bool isObject = value.is(Json::Kind::Object);
  if (isObject && !isTop && value.find("type")) return nodeOf(target_.reader.read(value));
  if (!isObject && !value.is(Json::Kind::List)) return *value;
  Json copy{.kind = value->kind, .keys = value->keys};
  for (const JsonCursor& item : isObject ? value.members() : value.list())
    copy.items.push_back(withFunctions(item, false));
  return copy;
}

SourceId Script::buildCustom(int builder, const JsonCursor& object) {
  const Json fields = withFunctions(object, /*isTop=*/true);
  const Location location = object.location();
  const std::unique_ptr<Watchdog> watchdog = watch(location);
  const auto firstBuilt = static_cast<SourceId>(target_.graph.size());
  lua_State* lua = state_.get();
  if (lua_checkstack(lua, 2 * kMaxNesting + LUA_MINSTACK) == 0) object.fail("modded types are nested too deeply");
  lua_rawgeti(lua, LUA_REGISTRYINDEX, builder);
  pushJson(lua, fields);
  try {
    state_.call(1, 1);
  } catch (const InputError& error) {
    const auto& [where, message, hint, severity, needsVanilla, needsOthers] = error.diagnostic();
    object.fail(fmt::format("{}: {}", object["type"].string(), message),
                where.file && object.isStrict()
                    ? fmt::format("that is from its definition, at {}:{}", *where.file, where.line)
                    : hint);
  }
  const std::optional<SourceId> function = toFunction(lua, -1);
  lua_pop(lua, 1);
  if (!function) object.fail("the definition of this type gave no function");

  std::map<std::string, Location> ids;
  for (const JsonCursor& field : object.members()) {
    if (const auto id = field.is(Json::Kind::String) ? normaliseId(field.string()) : std::nullopt)
      ids.emplace(*id, field.location());
  }
  for (SourceId id = firstBuilt; id < target_.graph.size(); ++id) {
    // Ids and noises were written in the object. The rest has no text of its own there to quote or to criticise.
    SourceNode& node = target_.graph[id];
    node.location = location;
    node.nameLocation = nullptr;
    if (node.name.empty()) node.location.text = nullptr;
    if (const auto written = ids.find(node.name); written != ids.end()) {
      node.nameLocation = std::make_shared<const Location>(written->second);
      if (node.type == FunctionType::Reference) node.location = written->second;
    }
  }
  return *function;
}

int Script::pushRead(lua_State* lua, const JsonCursor& value) {
  requireRoom(target_.graph, options_);
  pushFunction(lua, target_.reader.read(value));
  return 1;
}

int Script::read(lua_State* lua) { return pushRead(lua, JsonCursor(toDocument(lua, 1))); }

int Script::original(lua_State* lua) {
  return pushRead(lua, JsonCursor(target_.resources.get(kFunctions, readId(checkText(lua, 1), {}), {})));
}

/// The router's fields become functions, with those of the aquifers among them, and rules become JSON text.
int Script::settings(lua_State* lua) {
  const std::string id = readId(checkText(lua, 1), {});
  const World world = readWorld(id, JsonCursor(target_.resources.get(kSettings, id, {})), target_.game);
  const JsonCursor& given = *world.settings;
  Json router = json::object({});
  for (const std::string& name : routerFieldNames()) {
    if (const std::optional<JsonCursor> field = world.findField(name))
      json::set(router, name, nodeOf(target_.reader.read(*field)));
  }
  Json settings = json::object({{"aquifers_enabled", json::boolean(given.find("aquifers").has_value())}});
  for (const std::string& key : given->keys) {
    if (key == "aquifers" || key == "debug_functions") continue;
    json::set(settings, key,
              isCarriedAsText(key) && !given[key].is(Json::Kind::String) ? json::string(writeJson(*given[key]))
                                                                         : *given[key]);
  }
  json::set(settings, "noise_router", std::move(router));
  pushJson(lua, settings);
  return 1;
}

int Script::define(lua_State* lua) {
  Document document = toDocument(lua, 3);
  const std::string id = readId(checkText(lua, 2), document.location);
  const ResourceKind kind = kindNamed(checkText(lua, 1));
  if (kind.folder == kNoises.folder) {
    const NoiseParameters parameters = readNoiseParameters(document, target_.game);
    if (noises_.try_emplace(id, parameters).first->second != parameters && !mayRedefineNoises) {
      throw InputError(document.location, fmt::format("noise '{}' is already defined with other parameters", id),
                       "give each noise an id of its own");
    }
  } else {
    if (kind.folder == kSettings.folder) readWorld(id, JsonCursor(document), target_.game);
    definesAnything_ = true;
  }
  target_.resources.define(layer_, kind, id, std::move(document));
  return 0;
}

}  // namespace tuff::frontend
