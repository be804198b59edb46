#include "tools/script_host.h"

#include <fmt/format.h>

#include "frontend/lua_sandbox.h"
#include "frontend/lua_values.h"
#include "ir/passes/fold.h"
#include "ir/passes/markers.h"
#include "runtime/seed.h"
#include "tools/output_file.h"
#include "tools/scripted_world.h"
#include "tools/stopwatch.h"
#include "tools/terrain.h"

namespace tuff::tools {
namespace {

using frontend::checkText;
using frontend::InputError;
using frontend::pushText;

/// The metatable is hidden, so that a script cannot run the destructor itself.
template <class T, class... Arguments>
int pushObject(lua_State* lua, Arguments&&... arguments) {
  new (lua_newuserdatauv(lua, sizeof(T), 0)) T(std::forward<Arguments>(arguments)...);
  if (luaL_newmetatable(lua, typeid(T).name()) != 0) {
    lua_pushcfunction(lua, [](lua_State* owner) {
      std::destroy_at(static_cast<T*>(lua_touserdata(owner, 1)));
      return 0;
    });
    lua_setfield(lua, -2, "__gc");
    lua_pushboolean(lua, 0);
    lua_setfield(lua, -2, "__metatable");
  }
  lua_setmetatable(lua, -2);
  return 1;
}

template <class T>
T& self(lua_State* lua, int index = 1) {
  return *static_cast<T*>(luaL_checkudata(lua, index, typeid(T).name()));
}

int pushArray(lua_State* lua, SampleArray array) {
  // The collector cannot see this memory, and would let it pile up. To it, 0 means a whole step.
  if (const auto kilobytes = static_cast<int>(array.bytes() >> 10); kilobytes > 0) lua_gc(lua, LUA_GCSTEP, kilobytes);
  return pushObject<SampleArray>(lua, std::move(array));
}

int pushNumbers(lua_State* lua, std::initializer_list<double> numbers) {
  for (double number : numbers) lua_pushnumber(lua, number);
  return static_cast<int>(numbers.size());
}

int pushIntegers(lua_State* lua, std::span<const size_t> integers) {
  lua_newtable(lua);
  for (size_t i = 0; i < integers.size(); ++i) {
    lua_pushinteger(lua, static_cast<lua_Integer>(integers[i]));
    lua_rawseti(lua, -2, static_cast<lua_Integer>(i) + 1);
  }
  return 1;
}

int32_t checkCoordinate(lua_State* lua, int index) {
  int isWhole = 0;
  const lua_Integer value = lua_tointegerx(lua, index, &isWhole);
  if (isWhole == 0 || value < -kCoordinateLimit || value > kCoordinateLimit) {
    throw InputError({}, fmt::format("expected a whole number within ±{}, found {}", kCoordinateLimit,
                                     luaL_tolstring(lua, index, nullptr)));
  }
  return static_cast<int32_t>(value);
}

/// An origin, a size and a step for x, y and z.
Box checkBox(lua_State* lua) {
  const auto extent = [&](int first) {
    return Extent{checkCoordinate(lua, first), checkCoordinate(lua, first + 1), checkCoordinate(lua, first + 2)};
  };
  return {extent(3), extent(6), extent(9)};
}

/// Fills and returns argument 2, or a new array if that is nil.
int fillArray(lua_State* lua, const std::function<void(SampleArray&)>& fill) {
  SampleArray fresh;
  const bool refills = !lua_isnil(lua, 2);
  fill(refills ? self<SampleArray>(lua, 2) : fresh);
  if (!refills) return pushArray(lua, std::move(fresh));
  lua_pushvalue(lua, 2);
  return 1;
}

/// Takes a terrain, an array to refill or nil, and a box.
template <void (Terrain::*Sample)(const Box&, SampleArray&)>
int sampleBox(lua_State* lua) {
  return fillArray(lua, [&](SampleArray& array) { (self<Terrain>(lua).*Sample)(checkBox(lua), array); });
}

std::vector<Position> checkPositions(lua_State* lua) {
  luaL_checktype(lua, 2, LUA_TTABLE);
  std::vector<Position> positions;
  for (lua_Integer i = 1; lua_rawgeti(lua, 2, i) != LUA_TNIL; ++i, lua_pop(lua, 4)) {
    if (!lua_istable(lua, -1)) throw InputError({}, "points expects a list of { x, y, z }");
    for (int axis = 1; axis <= 3; ++axis) lua_rawgeti(lua, -axis, axis);
    positions.push_back({checkCoordinate(lua, -3), checkCoordinate(lua, -2), checkCoordinate(lua, -1)});
  }
  return positions;
}

int describe(lua_State* lua) {
  const Terrain& terrain = self<Terrain>(lua);
  const ir::Graph folded = ir::fold(ir::resolveMarkers(terrain.function()));
  const ir::Node& result = folded[folded.results[0]];
  const WorldShape& shape = terrain.world().shape;
  return pushNumbers(lua, {static_cast<double>(result.axes), result.range.lo, result.range.hi,
                           static_cast<double>(shape.minY), static_cast<double>(shape.filledRows().size)});
}

}  // namespace

ScriptHost::ScriptHost(const CommonOptions& options, const std::filesystem::path& moduleFolder)
    : options_(options),
      searchedSeed_(parseSeed(options.seed)),
      workspace_(options.sources),
      script_(workspace_.startScript(moduleFolder)) {
  frontend::LuaState& state = script_.state();
  state.pushModule("tuff.native");
  lua_newtable(state.get());
  pushText(state.get(), options.seed);
  lua_setfield(state.get(), -2, "seed");
  state.addFunction("reach_seed", [this](lua_State* lua) {
    searchedSeed_ = luaL_checkinteger(lua, 1);
    return 0;
  });
  addTerrains();
  addWorlds();
  addArrays();
  addFiles();
  lua_setfield(state.get(), -2, "host");
  state.pushModule("tuff.host_setup");
  lua_settop(state.get(), 0);
}

void ScriptHost::run(std::string_view text, const std::string& name, const std::vector<std::string>& arguments) {
  lua_State* lua = script_.state().get();
  frontend::pushList(lua, arguments);
  lua_setglobal(lua, "arg");
  if (lua_checkstack(lua, static_cast<int>(arguments.size()) + LUA_MINSTACK) == 0)
    throw UsageError("too many arguments");
  for (const std::string& argument : arguments) pushText(lua, argument);
  script_.run(text, name, static_cast<int>(arguments.size()));
}

/// Takes the id of a world or nil; a function, the name of one or nil; and the name of a view.
int ScriptHost::makeTerrain(lua_State* lua) {
  const auto textOr = [&](int index, const std::optional<std::string>& otherwise) {
    return lua_isnil(lua, index) ? otherwise : std::optional(std::string(checkText(lua, index)));
  };
  frontend::World world = workspace_.world(lua_isnil(lua, 1) ? options_.world : frontend::WorldChoice{textOr(1, {})});
  const std::optional<frontend::SourceId> given = frontend::toFunction(lua, 2);
  const std::optional<std::string> name = given ? std::nullopt : textOr(2, options_.function);
  const frontend::SourceId root = given ? *given : workspace_.select(world, name);
  const frontend::CanonicalGraph graph = workspace_.gather({&root, 1});
  const std::string_view view = checkText(lua, 3);
  frontend::LoweredFunction lowered = workspace_.lower(world, graph,
                                                       {view == "point" ? frontend::View::Point : frontend::View::Chunk,
                                                        {},
                                                        frontend::isAskedPerBlock(name.value_or(""))});
  Terrain::VolumeLowerer lowerVolume;
  if (view == "volume" && workspace_.game().isBinary32) {
    lowerVolume = [this, world, graph](const Box& box) {
      return workspace_.lower(world, graph, {frontend::View::Volume, box}).graph;
    };
  }
  printWarnings(lowered.warnings);
  return pushObject<Terrain>(lua, options_, std::move(world), std::move(lowered.graph), std::move(lowerVolume), poll(),
                             searchedSeed_);
}

std::function<void()> ScriptHost::poll() const {
  return [&interrupted = script_.state().interruption()] {
    if (interrupted) throw InputError({}, "interrupted");
  };
}

RenderOptions ScriptHost::checkMap(lua_State* lua) const {
  return {checkPath(lua, 2, ".png"),
          {checkCoordinate(lua, 3), checkCoordinate(lua, 4), checkCoordinate(lua, 5), checkCoordinate(lua, 6),
           checkCoordinate(lua, 7)}};
}

void ScriptHost::addWorlds() {
  frontend::LuaState& state = script_.state();
  state.addFunction("world", [this](lua_State* lua) {
    CommonOptions options = options_;
    if (!lua_isnil(lua, 1)) options.world = {std::string(checkText(lua, 1))};
    if (!lua_isnil(lua, 1)) options.function = "final_density";
    pushObject<ScriptedWorld>(lua, workspace_, options, checkText(lua, 2) == "noise" ? Reach::Noise : Reach::Surface,
                              poll(), searchedSeed_);
    const ScriptedWorld& world = self<ScriptedWorld>(lua, -1);
    std::vector<std::string> blocks;
    for (const BlockState& block : world.recipe().blocks) blocks.push_back(block.describe());
    frontend::pushList(lua, blocks);
    frontend::pushList(lua, world.recipe().biomes.value_or(BiomeRecipe()).names);
    lua_pushinteger(lua, world.recipe().shape.minY);
    lua_pushinteger(lua, world.recipe().shape.height);
    return 5;
  });
  state.addFunction("reseed_world", [](lua_State* lua) {
    self<ScriptedWorld>(lua).seed.set(parseSeed(checkText(lua, 2)));
    return 0;
  });
  state.addFunction("chunks", [](lua_State* lua) {
    return fillArray(lua, [&](SampleArray& array) {
      self<ScriptedWorld>(lua).chunks(checkCoordinate(lua, 3), checkCoordinate(lua, 4), checkCoordinate(lua, 5), array);
    });
  });
  state.addFunction(
      "biomes", [](lua_State* lua) { return pushArray(lua, self<ScriptedWorld>(lua).biomes(checkPositions(lua))); });
  state.addFunction("render_world", [this](lua_State* lua) {
    RenderOptions options = checkMap(lua);
    options.layer = checkText(lua, 8) == "biomes" ? Layer::Biomes : Layer::Terrain;
    if (!lua_isnoneornil(lua, 9)) options.y = checkCoordinate(lua, 9);
    pushText(lua, self<ScriptedWorld>(lua).render(options));
    return 1;
  });
}

void ScriptHost::addTerrains() {
  frontend::LuaState& state = script_.state();
  state.addFunction("terrain", [this](lua_State* lua) { return makeTerrain(lua); });
  state.addFunction("describe", describe);
  state.addFunction("reseed", [](lua_State* lua) {
    self<Terrain>(lua).seed.set(parseSeed(checkText(lua, 2)));
    return 0;
  });
  state.addFunction("points",
                    [](lua_State* lua) { return pushArray(lua, self<Terrain>(lua).points(checkPositions(lua))); });
  state.addFunction("values", sampleBox<&Terrain::values>);
  state.addFunction("solid", sampleBox<&Terrain::solid>);
  state.addFunction("heights", sampleBox<&Terrain::heights>);
  state.addFunction("render", [this](lua_State* lua) {
    self<Terrain>(lua).render(checkMap(lua));
    return 0;
  });
  state.addFunction("code", [this](lua_State* lua) {
    const Terrain& terrain = self<Terrain>(lua);
    pushText(lua, showCode(terrain.function(), options_, {.assembly = lua_toboolean(lua, 2) != 0}));
    return 1;
  });
  state.addFunction("clock",
                    [stopwatch = Stopwatch()](lua_State* lua) { return pushNumbers(lua, {stopwatch.seconds()}); });
}

void ScriptHost::addArrays() {
  frontend::LuaState& state = script_.state();
  state.addFunction("shape", [](lua_State* lua) { return pushIntegers(lua, self<SampleArray>(lua).shape); });
  state.addFunction("element", [](lua_State* lua) {
    const SampleArray& array = self<SampleArray>(lua);
    const size_t index = static_cast<size_t>(luaL_checkinteger(lua, 2)) - 1;
    return index < array.size() ? pushNumbers(lua, {array[index]}) : 0;
  });
  state.addFunction("statistics", [](lua_State* lua) {
    const SampleArray::Statistics all = self<SampleArray>(lua).statistics();
    return pushNumbers(lua, {static_cast<double>(all.count), static_cast<double>(all.aboveZero), all.least,
                             all.greatest, all.mean, all.deviation});
  });
  state.addFunction("histogram", [](lua_State* lua) {
    const lua_Integer bins = luaL_checkinteger(lua, 2);
    if (bins < 1 || bins > 1'000'000) throw InputError({}, "a histogram has from 1 to a million bins");
    return pushIntegers(lua,
                        self<SampleArray>(lua).histogram(bins, luaL_checknumber(lua, 3), luaL_checknumber(lua, 4)));
  });
  state.addFunction("save_npy", [this](lua_State* lua) {
    self<SampleArray>(lua).saveNpy(checkPath(lua, 2, ".npy"));
    return 0;
  });
  state.addFunction("save_png", [this](lua_State* lua) {
    std::vector<uint32_t> ramp;
    for (int index = 5; index <= std::max(6, lua_gettop(lua)); ++index)
      ramp.push_back(static_cast<uint32_t>(luaL_checkinteger(lua, index)));
    self<SampleArray>(lua).savePng(checkPath(lua, 2, ".png"), luaL_checknumber(lua, 3), luaL_checknumber(lua, 4), ramp);
    return 0;
  });
}

void ScriptHost::addFiles() {
  frontend::LuaState& state = script_.state();
  state.addFunction("write_output", [](lua_State* lua) {
    fmt::print("{}", checkText(lua, 1));
    return 0;
  });
  state.addFunction("read_file", [this](lua_State* lua) {
    const std::filesystem::path path = checkPath(lua, 1);
    if (options_.sources.onLookup) options_.sources.onLookup(path);
    pushText(lua, frontend::readFile(path));
    return 1;
  });
  state.addFunction("write_file", [this](lua_State* lua) {
    const std::filesystem::path path = checkPath(lua, 1);
    if (lua_toboolean(lua, 3) != 0 && exists(path)) {
      throw InputError({}, fmt::format("'{}' exists already", checkText(lua, 1)));
    }
    writeFile(path, checkText(lua, 2));
    return 0;
  });
}

std::filesystem::path ScriptHost::checkPath(lua_State* lua, int index, std::string_view extension) const {
  const std::filesystem::path path = checkText(lua, index);
  if (!extension.empty() && frontend::extensionOf(path) != extension) {
    throw InputError({}, fmt::format("the name '{}' must end in {}", path.string(), extension));
  }
  if (const auto allowed = options_.sources.isTrusted ? path : frontend::confine(path, ".")) return *allowed;
  throw InputError({}, fmt::format("'{}' is hidden, or outside the working folder", path.string()),
                   "if you trust the script, --trust lets it use any file");
}

}  // namespace tuff::tools
