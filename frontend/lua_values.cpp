#include "frontend/lua_values.h"

#include <fmt/format.h>

#include <map>

#include <climits>
#include <utility>
#include "frontend/input_limits.h"

namespace tuff::frontend {
namespace {

/// A table that is shared counts each time that it is reached.
constexpr size_t kMaxValues = 1'000'000;

class Converter {
 public:
  Converter(lua_State* lua, const Location& location) : lua_(lua), location_(location) {}

  Json convert(int index, size_t depth) {
    const int outer = std::exchange(line_, lineOf(index));
    Json json = convertValue(index, depth);
    json.line = std::exchange(line_, outer);
    return json;
  }

 private:
  /// The line that a table's metatable names, if that is in the document's file, and else that of the table around it.
  int lineOf(int index) const {
    const int top = lua_gettop(lua_);
    const int value = lua_absindex(lua_, index);
    const bool isNamed = location_.file && lua_istable(lua_, value) && lua_checkstack(lua_, 3) != 0 &&
                         luaL_getmetafield(lua_, value, "__file") == LUA_TSTRING &&
                         checkText(lua_, -1) == *location_.file &&
                         luaL_getmetafield(lua_, value, "__line") == LUA_TNUMBER;
    const int line = isNamed ? static_cast<int>(std::clamp<lua_Integer>(lua_tointeger(lua_, -1), 0, INT_MAX)) : line_;
    lua_settop(lua_, top);
    return line;
  }

  Json convertValue(int index, size_t depth) {
    if (depth > kMaxNesting || ++values_ > kMaxValues || lua_checkstack(lua_, 3) == 0) {
      throw InputError(location_, "this table is too large, is nested too deeply, or contains itself");
    }
    if (const std::optional<SourceId> id = toFunction(lua_, index)) {
      return {.kind = Json::Kind::Node, .number = static_cast<double>(*id)};
    }
    switch (lua_type(lua_, index)) {
      case LUA_TNIL: return {};
      case LUA_TBOOLEAN:
        return {.kind = Json::Kind::Boolean, .number = static_cast<double>(lua_toboolean(lua_, index))};
      // Through its shortest text, a number becomes the same binary32 as it would in a pack.
      case LUA_TNUMBER: return Json::ofNumber(fmt::format("{}", lua_tonumber(lua_, index)));
      case LUA_TSTRING: return {.kind = Json::Kind::String, .text = stringAt(index)};
      case LUA_TTABLE: return convertTable(lua_absindex(lua_, index), depth);
      default:
        throw InputError(location_, fmt::format("expected a number or a density function, found a Lua {}",
                                                luaL_typename(lua_, index)));
    }
  }

  std::string stringAt(int index) { return std::string(checkText(lua_, index)); }

  /// Lua's order of keys differs between runs, so it must not reach the result.
  Json convertTable(int table, size_t depth) {
    std::map<std::string, Json> named;
    std::map<lua_Integer, Json> numbered;
    for (lua_pushnil(lua_); lua_next(lua_, table) != 0; lua_pop(lua_, 1)) {
      if (lua_type(lua_, -2) == LUA_TSTRING) {
        named[stringAt(-2)] = convert(-1, depth + 1);
      } else {
        numbered[lua_tointeger(lua_, -2)] = convert(-1, depth + 1);
      }
    }
    const bool isSequence =
        numbered.empty() || (numbered.begin()->first == 1 && numbered.rbegin()->first == std::ssize(numbered));
    if (!isSequence || (!named.empty() && !numbered.empty())) {
      throw InputError(location_, "expected a list without gaps, or a table of named fields",
                       "a gap is usually a variable that is nil");
    }
    Json json{.kind = named.empty() ? Json::Kind::List : Json::Kind::Object};
    for (auto& [number, item] : numbered) json.items.push_back(std::move(item));
    for (auto& [key, item] : named) {
      json.keys.push_back(key);
      json.items.push_back(std::move(item));
    }
    return json;
  }

  lua_State* lua_;
  const Location& location_;
  size_t values_ = 0;
  int line_ = 0;
};

}  // namespace

std::string_view checkText(lua_State* lua, int index) {
  size_t size = 0;
  const char* text = luaL_checklstring(lua, index, &size);
  return {text, size};
}

void pushText(lua_State* lua, std::string_view text) { lua_pushlstring(lua, text.data(), text.size()); }

int pushList(lua_State* lua, std::span<const std::string> texts) {
  lua_newtable(lua);
  for (size_t i = 0; i < texts.size(); ++i) {
    pushText(lua, texts[i]);
    lua_rawseti(lua, -2, static_cast<lua_Integer>(i) + 1);
  }
  return 1;
}

void pushJson(lua_State* lua, const Json& value) {
  luaL_checkstack(lua, 2, nullptr);
  switch (value.kind) {
    case Json::Kind::Null: return lua_pushnil(lua);
    case Json::Kind::Boolean: return lua_pushboolean(lua, value.number != 0 ? 1 : 0);
    case Json::Kind::Number: return lua_pushnumber(lua, value.number);
    case Json::Kind::String: return pushText(lua, value.text);
    case Json::Kind::Node: return pushFunction(lua, static_cast<SourceId>(value.number));
    default: lua_newtable(lua);
  }
  for (size_t i = 0; i < value.items.size(); ++i) {
    pushJson(lua, value.items[i]);
    if (value.kind == Json::Kind::Object) {
      lua_setfield(lua, -2, value.keys[i].c_str());
    } else {
      lua_rawseti(lua, -2, static_cast<lua_Integer>(i) + 1);
    }
  }
}

void pushFunction(lua_State* lua, SourceId id) {
  *static_cast<SourceId*>(lua_newuserdatauv(lua, sizeof id, 0)) = id;
  luaL_setmetatable(lua, kFunctionMetatable);
}

std::optional<SourceId> toFunction(lua_State* lua, int index) {
  const auto* id = static_cast<const SourceId*>(luaL_testudata(lua, index, kFunctionMetatable));
  return id != nullptr ? std::optional(*id) : std::nullopt;
}

Location authorLocation(lua_State* lua) {
  // The library's chunks have names that start with "=", and files' with "@".
  lua_Debug frame{};
  for (int level = 0; lua_getstack(lua, level, &frame) != 0; ++level) {
    lua_getinfo(lua, "Sl", &frame);
    if (frame.source[0] != '@') continue;
    Location location = locationOfFile(frame.source + 1);
    location.line = frame.currentline;
    return location;
  }
  return {};
}

Document toDocument(lua_State* lua, int index) {
  Document document{.location = authorLocation(lua), .isStrict = false};
  document.root = Converter(lua, document.location).convert(index, 0);
  return document;
}

}  // namespace tuff::frontend
