#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/fixtures.h"

namespace tuff::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string metadata(int format, const std::string& rest = "") {
  return fmt::format(R"({{"pack": {{"pack_format": {}}}{}}})", format, rest);
}
std::string sum(const std::string& a, const std::string& b) {
  return fmt::format(R"({{"type": "add", "argument1": {}, "argument2": {}}})", a, b);
}

std::string settings(const std::string& noise, const std::string& density = "1") {
  return fmt::format(R"({{"sea_level": 0, "legacy_random_source": false, "default_block": {{"Name": "stone"}},
      "default_fluid": {{"Name": "water"}}, "noise": {{{}}}, "noise_router": {{"final_density": {}}}}})",
                     noise, density);
}

const std::string kShape = R"("min_y": 0, "height": 32, "size_horizontal": 1, "size_vertical": 2)";

class Packs : public testing::Test {
 protected:
  static double valueOf(const frontend::Sources& sources, const std::string& function = "t:f") {
    return valueAt(load({sources, {}, function}));
  }
  std::string errorIn(const FileSet& files, const std::optional<std::string>& function = "t:f") {
    return errorOf([&] { load({{{folder.writeFolder(fmt::format("pack{}", ++count_), files)}}, {}, function}); });
  }

  TempFolder folder;

 private:
  int count_ = 0;
};

TEST_F(Packs, LaterOnesOverrideAndReferencesBindAfterMerging) {
  const fs::path a = folder.writeFolder("a", {{functionFile("f"), sum("10", R"("t:g")")}, {functionFile("g"), "1"}});
  const fs::path b = folder.writeFolder("b", {{functionFile("g"), "2"}});
  EXPECT_EQ(valueOf({{a, b}}), 12);
  EXPECT_EQ(valueOf({{b, a}}), 11);
}

TEST_F(Packs, ArchivesGiveWhatFoldersDo) {
  const FileSet files{{"pack.mcmeta", metadata(48)},
                      {functionFile("f"), "\xEF\xBB\xBF// a note\r\n3\r\n"},
                      {functionFile("old Copy"), "junk"}};
  FileSet wrapped{{"__MACOSX/My Pack/._pack.mcmeta", "junk"}};
  for (const auto& [name, contents] : files) wrapped["My Pack/" + name] = contents;
  EXPECT_EQ(valueOf({{folder.writeFolder("pack", files)}}), 3);
  EXPECT_EQ(valueOf({{folder.writeZip("plain.zip", files)}}), 3);
  EXPECT_EQ(valueOf({{folder.writeZip("wrapped.zip", wrapped)}}), 3);
  wrapped["Other/pack.mcmeta"] = metadata(48);
  EXPECT_THAT(errorOf([&] { valueOf({{folder.writeZip("two.zip", wrapped)}}); }),
              HasSubstr("several packs: My Pack, Other"));
  EXPECT_THAT(errorOf([&] { valueOf({{folder.write("bad.zip", "text")}}); }), HasSubstr("cannot open this as a zip"));
}

TEST_F(Packs, TheGameComesFromAClientOrServerJar) {
  const fs::path client =
      folder.writeZip("client.jar", {{"version.json", R"({"pack_version": {"data": 61}})"},
                                     {"data/minecraft/worldgen/noise_settings/overworld.json", settings(kShape, "5")}});
  const fs::path server =
      folder.writeZip("server.jar", {{"META-INF/versions/1/server-1.jar", frontend::readFile(client)}});
  EXPECT_EQ(valueOf({{}, client}, "final_density"), 5);
  EXPECT_EQ(valueOf({{}, server}, "final_density"), 5);
  EXPECT_THAT(errorOf([&] { valueOf({{}, "0.0.0"}); }), HasSubstr("versions/0.0.0/0.0.0.jar"));
}

TEST_F(Packs, OverlaysFollowTheFormat) {
  const std::string overlays =
      R"(, "overlays": {"entries": [{"directory": "a", "formats": [41, 61]}, {"directory": "b", "formats": 48},
      {"directory": "c", "formats": {"min_inclusive": 57, "max_inclusive": 61}}, {"directory": "d", "min_format": [88, 0], "max_format": 99}]})";
  for (const auto& [format, expected] : {std::pair{26, 0}, {41, 1}, {48, 2}, {61, 3}, {88, 4}}) {
    const FileSet files{{"pack.mcmeta", metadata(format, overlays)},
                        {functionFile("f"), "0"},
                        {"a/" + functionFile("f"), "1"},
                        {"b/" + functionFile("f"), "2"},
                        {"c/" + functionFile("f"), "3"},
                        {"d/" + functionFile("f"), "4"}};
    EXPECT_EQ(valueOf({{folder.writeFolder("pack", files)}}), expected) << format;
  }
  EXPECT_THAT(
      errorIn({{"pack.mcmeta", metadata(48, R"(, "overlays": {"entries": [{"directory": "../x", "formats": 48}]})")}}),
      HasSubstr("directly inside"));
}

TEST_F(Packs, TheFormatDecidesWhatIsAllowed) {
  const std::string invert = R"({"type": "invert", "argument": 4})";
  const std::string clamp = R"({"type": "clamp", "input": "y", "min": 0, "max": 1})";
  EXPECT_THAT(errorIn({{"pack.mcmeta", metadata(61)}, {functionFile("f"), invert}}),
              AllOf(HasSubstr("game 1.21.4 has no type 'invert'"), HasSubstr("added in 1.21.9")));
  EXPECT_EQ(errorIn({{"pack.mcmeta", metadata(88)}, {functionFile("f"), invert}}), "no error");
  EXPECT_THAT(errorIn({{"pack.mcmeta", metadata(101)}, {functionFile("f"), clamp}}), HasSubstr("may not be a bare id"));
  EXPECT_EQ(errorIn({{"pack.mcmeta", metadata(107)}, {functionFile("f"), clamp}}), "no error");
  EXPECT_THAT(errorIn({{"pack.mcmeta", metadata(9)}}), HasSubstr("before 1.19"));
}

TEST_F(Packs, BadReferencesAreErrors) {
  EXPECT_THAT(errorIn({{functionFile("f"), sum("1", R"("t:hils")")}, {functionFile("hills"), "1"}}),
              AllOf(HasSubstr("f.json:1:46: error: density function 't:hils' is not defined"), HasSubstr("$.argument2"),
                    HasSubstr("did you mean 't:hills'?")));
  EXPECT_THAT(errorIn({{functionFile("f"), sum(R"("y")", R"("t:g")")}, {functionFile("g"), R"("t:f")"}}),
              HasSubstr("t:f -> t:g -> t:f"));
  EXPECT_THAT(errorIn({{functionFile("f"), R"("t:f")"}}), HasSubstr("t:f -> t:f"));
  EXPECT_THAT(errorIn({{functionFile("f"), "1"}}, std::nullopt), HasSubstr("--function"));
  EXPECT_THAT(errorIn({{"readme.txt", ""}}), HasSubstr("not a data pack"));
}

TEST_F(Packs, ShapesThatTheGameMishandlesAreRefused) {
  const auto errorWith = [&](const std::string& change) {
    return errorIn({{"data/t/worldgen/noise_settings/w.json", settings(kShape + change)}}, std::nullopt);
  };
  EXPECT_EQ(errorWith(""), "no error");
  EXPECT_THAT(errorWith(R"(, "size_horizontal": 3)"), HasSubstr("do not fit a chunk"));
  EXPECT_THAT(errorWith(R"(, "size_vertical": 3, "min_y": -64)"), HasSubstr("not a multiple of the cell height 12"));
  EXPECT_THAT(errorWith(R"(, "height": 40)"), HasSubstr("multiple of 16"));
}

TEST_F(Packs, LongChainsAndSharedFilesCostOnlyTheirSize) {
  constexpr int kLength = 10000;
  FileSet files{{functionFile("f0"),
                 R"({"type": "y_clamped_gradient", "from_y": 0, "to_y": 8, "from_value": 0, "to_value": 8})"}};
  for (int i = 1; i <= kLength; ++i) {
    const std::string previous = fmt::format(R"("t:f{}")", i - 1);
    files[functionFile(fmt::format("f{}", i))] = sum(previous, i <= 40 ? previous : "1");
  }
  const Loaded chain = load({{{folder.writeZip("chain.zip", files)}}, {}, fmt::format("t:f{}", kLength)});
  const Position position{0, 3, 0};
  EXPECT_EQ(pointsOf(compiled(chain.graph, Goal::Points), {&position, 1})[0], 3 * 0x1p40 + kLength - 40);
}

}  // namespace
}  // namespace tuff::test
