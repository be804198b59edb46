// Conditions, traced fields, maths and modules.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/dice.h"
#include "tests/support/fixtures.h"

namespace tuff::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

double at(const std::string& script, Position position = {}) { return valueAt(loadLua(script), position); }
std::string errorIn(const std::string& script) {
  return errorOf([&] { loadLua(script); });
}

TEST(Field, GivesWhatLuaWouldForNumbers) {
  const std::string body = R"(local function body(x, y, z)
      if y < -3 or y == 5 and x ~= z then return x + 100 end
      local n = 0
      if not (x >= y) then n = n + 1 elseif 2 == z then n = n + 2 end
      if x > 0 == (z <= 0) then n = n + 4 end
      return y ~= 0 and n + math.max(x, z, -1) + math.floor(y / 2) + x % 3 + z // -2 or math.abs(x)
    end )";
  const Engine traced = compiled(loadLua(body + "return df.field(body)").graph, Goal::Points);
  Dice dice(1);
  for (int round = 0; round < 150; ++round) {
    const Position p{dice.between(-4, 4), dice.between(-5, 6), dice.between(-3, 3)};
    EXPECT_EQ(pointsOf(traced, {&p, 1})[0], at(body + fmt::format("return body({}, {}, {})", p.x, p.y, p.z)))
        << p.x << ' ' << p.y << ' ' << p.z;
  }
}

TEST(Field, ComparesInfinitiesAndNanAsLuaDoes) {
  const std::vector<std::string> values{"1 / 0", "-1 / 0", "0 / 0", "0", "-0.0", "5e-324", "1e308", "-1e308"};
  const std::string compare =
      "local function all(a, b) return (a < b and 1 or 0) + (a <= b and 2 or 0) + (a == b and 4 or 0) + (a ~= b and 8 "
      "or 0) end "
      "local function f(v) return v ~= v and df.invert(0) * 0 or math.abs(v) == 1 / 0 and df.invert(1 / v) or "
      "df.constant(v) end ";
  for (const std::string& a : values) {
    for (const std::string& b : values) {
      EXPECT_EQ(at(compare + fmt::format("return df.field(function() return all(f({}), f({})) end)", a, b)),
                at(compare + fmt::format("return all({}, {})", a, b)))
          << a << " and " << b;
    }
  }
}

TEST(Field, StatesItsLimits) {
  EXPECT_THAT(
      errorIn(
          "return df.field(function(x, y) local n = 0 for i = 1, 11 do if y < i then n = n + 1 end end return n end)"),
      HasSubstr("more than 1024 paths"));
  EXPECT_THAT(errorIn("return df.field(function(x, y) while y > 0 do y = y - 1 end return y end)"),
              HasSubstr("a loop may not depend"));
  EXPECT_THAT(errorIn("return df.field(function(x, y)\nif y < 0 then return 1 end end)"),
              HasSubstr("returned nil after the comparison on line 2"));
  EXPECT_THAT(
      errorIn(
          "local first = true return df.field(function(x, y) if first and y < 0 then first = false end return 1 end)"),
      HasSubstr("another course"));
}

TEST(Comparisons, AreErrorsOutsideAField) {
  for (const char* test : {"y == 64", "64 ~= y", "y < 64", "y >= y", "y + 1 == 2 * y",
                           "(function() return y end)() == 1", "({ y })[1] == #'a'"}) {
    EXPECT_THAT(errorIn(fmt::format("local y = df.y\nif {} then return 1 end return 0", test)),
                AllOf(HasSubstr("f.lua:2: error"), HasSubstr("df.field")))
        << test;
  }
  for (const char* misuse :
       {"local c = y:lt(3) local f = df.select(c, 1, 0) if c then return f end", "repeat until y:lt(3) return 1",
        "return df.select(y:lt(3) and y:gt(0), 1, 0)", "return df.select(not y:eq(3), 1, 0)"}) {
    EXPECT_THAT(errorIn(fmt::format("local y = df.y\n{}", misuse)),
                AllOf(HasSubstr("f.lua:2: error"), HasSubstr("df.field")))
        << misuse;
  }
  EXPECT_EQ(at("return df.y ~= nil and df.y ~= 'y' and 1 or 0"), 1);
}

TEST(Comparisons, LeaveOrdinaryLuaAlone) {
  EXPECT_EQ(at(R"(local s, t = "a == b \" ~= ", { ['=='] = 1 == 1, f = function(v) return v == 2 end } -- x == y
      --[==[ a == ]] b ]==] local long = [[ == ]]
      local a = 1 == 1 local b = 2 ~= 2 t.c = a == true == true
      local function none() end
      local c = 1 == 1 (assert)(c and not not 2 ^ 2 and not-1 == false and (nil or function() return 3 end)() == 3)
      repeat local done = a ~= b until done == true
      assert(s == 'a == b " ~= ' and t["=="] and t.f(2) and t.f"2" == false and long == " =" .. "= " and a and not b and t.c)
      assert(1 | 2 == 3 and 1 < 2 == true and not nil == true and none() == none() and 1e+1 == 0xa and 0xe+1 == 15 and -.5 == -0.5)
      assert(setmetatable({}, { __eq = function() return true end }) == {} and type { 1 } == "table" and select("#", ...) == 0)
      for i = 1, 2 do if i == 1 then goto next elseif i ~= 2 then error "wrong" end ::next:: end
      return 7 -- ==)"),
            7);
}

TEST(Conditions, Combine) {
  const Loaded band = loadLua("local y = df.y return df.select(y:ge(2) & y:le(6) & y:ne(4) | ~y:gt(-3), 1, 0)");
  for (int32_t y = -5; y < 9; ++y) {
    EXPECT_EQ(valueAt(band, {0, y, 0}), (y >= 2 && y <= 6 && y != 4) || y <= -3 ? 1 : 0) << y;
  }
}

TEST(Conditions, DecideInsideAField) {
  const Loaded traced = loadLua(R"(local high = df.y:gt(5)
      return df.field(function(_, y)
        if high then return 1 elseif not (y:gt(0) & y:lt(math.huge)) then return 2 end
        return y:eq(3) == true and 3 or df.select(y:eq(4) | y:eq(5), 4, 5)
      end))");
  for (const auto& [y, expected] : {std::pair{6, 1}, {0, 2}, {3, 3}, {4, 4}, {1, 5}}) {
    EXPECT_EQ(valueAt(traced, {0, y, 0}), expected) << y;
  }
}

TEST(Maths, IsAccurate) {
  struct Case {
    std::string name;
    double (*exact)(double);
    double scale;
  };
  for (const Case& test : std::vector<Case>{{"sin", std::sin, 0.731},
                                            {"cos", std::cos, 731},
                                            {"exp", std::exp, 0.76},
                                            {"log", std::log, 0.01},
                                            {"log", std::log, 1e-310},
                                            {"log", std::log, 1e300},
                                            {"sqrt", std::sqrt, 3},
                                            {"floor", std::floor, 0.25},
                                            {"ceil", std::ceil, 0x1p42 + 0.5},
                                            {"round", std::nearbyint, 0.5}}) {
    const Box line{{-1000, 2001}, {}, {}};
    const std::vector<double> values = valuesOf(
        compiled(loadLua(fmt::format("return df.{}(df.x * {})", test.name, test.scale)).graph, Goal::Values), line);
    for (int32_t i = 0; i < line.x.size; ++i) {
      const double exact = test.exact(line.x[i] * test.scale);
      const double tolerance = test.name == "exp"      ? 1e-15 * exact + 1e-323
                               : test.name.size() == 3 ? 1e-15 * std::max(1.0, std::abs(exact))
                                                       : 0;
      ASSERT_THAT(values[i], testing::NanSensitiveDoubleNear(exact, std::isfinite(tolerance) ? tolerance : 0))
          << test.name << " of " << line.x[i] * test.scale;
    }
  }
}

TEST(Shaping, ComputesWhatItSays) {
  const std::vector<std::pair<std::string, double>> cases{{"df.lerp(0.25, y, 10)", 7},
                                                          {"y:remap(4, 8, 10, 20)", 15},
                                                          {"y:smoothstep(4, 8)", 0.5},
                                                          {"y:smoothstep(0, 4)", 1},
                                                          {"y:smooth_min(6, 2)", 5.5},
                                                          {"y:smooth_max(9, 2)", 9},
                                                          {"y:terraces(4)", 4},
                                                          {"(y + 1.5):terraces(4)", 6},
                                                          {"(y + 43) // 49", 1},
                                                          {"y:at { y = y * 0.25 }", 1.5},
                                                          {"(y - 2) ^ 0.5", 2},
                                                          {"df.sign(-y)", -1},
                                                          {"y:spline { { 6, { y, { 0, 0 }, { 12, 4 } } } }", 2}};
  for (const auto& [expression, expected] : cases) {
    EXPECT_EQ(at("local y = df.y return " + expression, {0, 6, 0}), expected) << expression;
  }
  EXPECT_NEAR(at("return 2 ^ df.y", {0, 6, 0}), 64, 1e-13);
}

TEST(Shaping, SamplesElsewhereWithTheSameBits) {
  const std::string f =
      "local f = df.noise 'ridge' * df.old_blended_noise(1, 1, 80, 160, 8) + df.shift_b 'offset' + "
      "df.y_clamped_gradient(0, 37, 1, 2) ";
  EXPECT_EQ(at(f + "return df.flat_cache(f):at { x = df.z + 3, z = -5, y = df.y + 1 }", {1, 20, 30}),
            at(f + "return f", {33, 21, -5}));
  EXPECT_EQ(at("return df.end_islands():at { x = 40.5 }"), at("return df.end_islands()", {40, 0, 0}));
  EXPECT_THAT(errorIn("return df.find_top_surface(df.x - df.y, 99, 0, 8):at { x = df.y }"), HasSubstr("depends on y"));
}

TEST(Modules, LoadOnceAndReportTheirOwnLines) {
  const TempFolder folder;
  folder.writeFolder("src", {{"lib/shapes.lua", "count = (count or 0) + 1 return { size = 4 }"},
                             {"bad/init.lua", "\nlocal x = nil + 1"},
                             {"loop.lua", "require 'loop'"}});
  const auto run = [&](const std::string& script) { return valueAt(load({{{folder.write("src/main.lua", script)}}})); };
  EXPECT_EQ(run("return require('lib.shapes').size + require('lib.shapes').size + count"), 9);
  EXPECT_THAT(errorOf([&] { run("require 'bad'"); }), HasSubstr("bad/init.lua:2: error"));
  EXPECT_THAT(errorOf([&] { run("require 'loop'"); }), HasSubstr("requires itself"));
}

TEST(Overrides, WrapAPacksFunctionForAllItsUsers) {
  const TempFolder folder;
  const fs::path pack = folder.writeFolder(
      "pack", {{functionFile("base"), "5"}, {functionFile("f"), R"({"type": "square", "argument": "t:base"})"}});
  const fs::path script = folder.write("s.lua", "require('tuff').override('t:base', function(old) return old + 1 end)");
  EXPECT_EQ(valueAt(load({{{pack, script}}, {}, "t:f"})), 36);
  EXPECT_EQ(valueAt(load({{{pack, script, script}}, {}, "t:f"})), 49);

  const Loaded derived = loadLua(R"(df.world { id = "t:w", height = 64, final_density = 2, erosion = 3 }
      df.world { id = "t:w", base = "t:w", final_density = df.router("t:w", "final_density") * df.router("t:w", "erosion") })");
  EXPECT_EQ(valueAt(derived), 6);
  EXPECT_EQ(derived.shape.height, 64);
}

TEST(Sandbox, KeepsScriptsIn) {
  EXPECT_EQ(at("return (os or io or debug or package or load or dofile or loadfile) and 1 or 0"), 0);
  EXPECT_THAT(errorIn("require('tuff.loader').run(string.dump(function() end), 'b')"), HasSubstr("binary chunk"));
  EXPECT_THAT(errorIn("df.write_file('a', '')"), HasSubstr("only builds a graph"));
  EXPECT_THAT(errorIn("local s = ('x'):rep(1 << 30)"), AllOf(HasSubstr("f.lua: error"), HasSubstr("more than 512 MB")));

  const TempFolder folder;
  const fs::path secret = folder.write("secret.lua", "return 1");
  const fs::path script = folder.write("src/main.lua", "");
  fs::create_symlink(secret, folder.path() / "src/link.lua");
  for (const std::string& name :
       {std::string("link"), std::string("../secret"), fs::path(secret).replace_extension().string()}) {
    folder.write("src/main.lua", fmt::format("return require '{}'", name));
    EXPECT_THAT(errorOf([&] { load({{{script}}}); }), HasSubstr("there is no module")) << name;
  }
  EXPECT_EQ(valueAt(load({{.paths = {folder.write("t.lua", "return os.time and 1")}, .isTrusted = true}})), 1);
}

TEST(Sandbox, StopsScriptsThatNeverEnd) {
  const TempFolder folder;
  const fs::path loop = folder.write("loop.lua", "\nwhile true do pcall(function() while true do end end) end");
  const fs::path pattern = folder.write("pattern.lua", "return (('a'):rep(99):find(('a*'):rep(30) .. 'b'))");
  const Outcome both = run({"sh", "-c", R"("$0" eval "$1" & "$0" eval "$2"; wait)", TUFF_PROGRAM, loop, pattern});
  EXPECT_THAT(both.err, AllOf(HasSubstr("loop.lua:2: error: the script has run for more than"),
                              HasSubstr("pattern.lua: error: the script has run for more than")));
}

TEST(Sandbox, GivesTheSameGraphEveryTime) {
  const TempFolder folder;
  const fs::path script = folder.write("f.lua", R"(local df, sum, set, list = require "tuff", 0, {}, {}
      for i = 1, 300 do set["key" .. i], list[i] = i, { i % 3, i } end
      table.sort(list, function(a, b) return a[1] < b[1] end)
      for _, i in pairs(set) do sum = sum + df.y * (list[i][2] + math.random()) end
      return sum + tonumber(("%s"):format({}):match "%d+$") + select(2, next(set)))");
  const Outcome first = runTuff({"ir", script});
  ASSERT_EQ(first.status, 0) << first.err;
  EXPECT_EQ(first.out, runTuff({"ir", script}).out);
  EXPECT_EQ(at("local l = { 3, 1, 2, 5, 4 } table.sort(l) return tonumber(table.concat(l))"), 12345);
  EXPECT_THAT(errorIn("for _ in pairs { [{}] = 1, [{}] = 2 } do end"), HasSubstr("no fixed order"));
}

}  // namespace
}  // namespace tuff::test
