#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>

#include "tests/support/worlds.h"

namespace tuff::test {
namespace {

using testing::HasSubstr;

class Compile : public testing::Test {
 protected:
  std::string at(const std::string& name) const { return folder.path() / name; }
  std::string compile(const std::string& name, std::vector<std::string> arguments = {}) const {
    arguments.insert(arguments.begin(), {"compile", "-o", at(name)});
    const Outcome outcome = runTuff(arguments, "", folder.path() / "cache");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return at(name);
  }
  static std::string desertChunk() {
    return outputOf({TUFF_PROGRAM, "chunk", "--stage", "surface", "--seed", "dune", "--at=-9,51"});
  }

  TempFolder folder;
};

TEST_F(Compile, LibrariesServeTheCommandsThatSample) {
  const std::string library = compile("libw.so", {"--with", "temperature", "--prefix", "mine"});
  for (std::vector<std::string> command : std::vector<std::vector<std::string>>{
           {"eval", "--at=3,70,-900", "--view", "point"},
           {"eval", "--at=3,70,-900"},
           {"eval", "--at=3,70,9", "--function", "temperature"},
           {"chunk", "--at=5,-2"},
           {"chunk", "--stage", "noise", "--json"},
           {"chunk", "--stage", "surface", "--json", "--at=-9,51"},
           {"biome", "--at=1,64,1"},
           {"locate", "desert"},
           {"render", "--size", "96", "-o", at("a.png")},
           {"render", "--layer", "terrain", "--size", "96", "-o", at("a.png")},
           {"render", "--layer", "biomes", "--size", "999", "--scale", "8", "-o", at("a.png")}}) {
    const auto result = [&] {
      const Outcome outcome = runTuff(command, "", folder.path() / "cache");
      EXPECT_EQ(outcome.status, 0) << outcome.err;
      return outcome.out + (command[0] == "render" ? frontend::readFile(at("a.png")) : "");
    };
    command.insert(command.end(), {"--seed", "9"});
    const std::string expected = result();
    command.push_back(library);
    EXPECT_TRUE(result() == expected) << testing::PrintToString(command);
  }
}

TEST_F(Compile, GivesTheSameFileAndNeedsOnlyTheSystem) {
  for (const std::string extension : {".so", ".a"}) {
    const std::string first = frontend::readFile(compile("first" + extension, {"--threads", "1"}));
    EXPECT_TRUE(first == frontend::readFile(compile("second" + extension, {"--no-cache"})));
  }
  EXPECT_THAT(outputOf({"objdump", "-p", at("first.so")}),
              testing::ContainsRegex("Section:\n +NEEDED +libstdc...so.6\n +NEEDED +libm.so.6\n +NEEDED "
                                     "+libgcc_s.so.1\n +NEEDED +libc.so.6\n +[^N ]"));
  EXPECT_THAT(outputOf({"nm", "-gj", "--defined-only", at("first.a")}), testing::MatchesRegex("(tuff_[a-z_]+\n)+"));
}

TEST_F(Compile, SaysWhatIsWrongAndLosesNothing) {
  const std::string library = compile("libw.so", {"--stage", "solid", "--cpu", "x86-64"});
  const std::string bytes = frontend::readFile(library);
  folder.write("libmine.h", "int mine;");
  for (const auto& [command, status, message] : std::vector<std::tuple<std::vector<std::string>, int, std::string>>{
           {{"compile", "-o", at("w.dll")}, 2, ".so or .a"},
           {{"compile", "-o", library, "--prefix", "a(); //"}, 2, "name in C"},
           {{"compile", "-o", library, "--target", "riscv64-linux-gnu"}, 2, "there are x86_64"},
           {{"compile", "-o", library, "--cpu", "znver3"}, 2, "list with commas"},
           {{"compile", "-o", library, "--seed", "1"}, 2, "when it runs"},
           {{"compile", "-o", library, "--with", "t:none"}, 1, "not defined"},
           {{"compile", "-o", at("libmine.so")}, 1, "did not write"},
           {{"chunk", library, "--stage", "noise"}, 1, "without this stage"},
           {{"eval", library, "--function", "depth"}, 1, "--with"},
           {{"eval", library, "--game", "26.2"}, 2, "when it was compiled"},
           {{"check", library}, 1, "no functions to read"},
           {{"eval", folder.write("cut.so", bytes.substr(0, bytes.size() / 2))}, 1, "not a whole library"},
           {{"eval", folder.write("other.so", frontend::readFile(TUFF_BUILD_DIR "/libtuff.so"))},
            1,
            "not a whole library"}}) {
    const Outcome outcome = runTuff(command);
    EXPECT_EQ(outcome.status, status) << message;
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr(message));
  }
  EXPECT_TRUE(frontend::readFile(library) == bytes);
  EXPECT_EQ(frontend::readFile(at("libmine.h")), "int mine;");
}

/// These link with the system's own compilers, which know nothing of a sanitized runtime.
using Linked = Compile;

TEST_F(Linked, SeveralWorldsLiveInOneProgram) {
  const auto constant = [&](const std::string& name, const char* value) {
    return std::vector<std::string>{folder.write(name + ".json", value), "--prefix", name, "--stage", "solid"};
  };
  const fs::path program = folder.write("main.cpp", R"(
    #include <iostream>
    #include <tuff/tuff.hpp>
    #include "liba.h"
    #include "libb.h"
    #include "libc.h"
    int main() {
      for (auto open : {a_open, b_open, c_open}) {
        double value[1];
        auto sampler = tuff::host::World(open).seed(0);
        sampler.points({{{0, 0, 0}}}, value);
        try { sampler.grid({}, value); } catch (const tuff::host::Error& error) { std::cout << value[0] << error.status; }
      }
    })");
  outputOf({"c++", "-std=c++20", "-I", kSourceFolder / "include", program, compile("liba.a", constant("a", "7")),
            compile("libb.a", constant("b", "8")), compile("libc.so", constant("c", "9")), "-o", at("main")});
  EXPECT_EQ(outputOf({at("main")}), "718191");
}

TEST_F(Linked, OtherProcessorsGiveTheSameBits) {
  const fs::path printer = folder.write("bits.c", R"(
    #include <stdio.h>
    #include "libworld.h"
    int main(void) {
      static double values[9 * 50 * 9];
      tuff_world* world;
      tuff_sampler* sampler;
      const tuff_box box = {{-29999999, 9, 7000001}, {0, 50, 3}, {-40, 9, 11}};
      if (world_open(&world, 0) || tuff_seed(world, 77, &sampler, 0) || tuff_grid(sampler, 0, &box, values, 4050, 0)) return 1;
      for (int i = 0; i < 4050; ++i) printf("%a\n", values[i]);
    })");
  std::vector<std::vector<std::string>> worlds{{kDesert}};
  if (fs::exists(kShared / "vanilla")) worlds.push_back({"--game", vanillaFolder("26.3")});
  for (std::vector<std::string> world : worlds) {
    std::vector<std::string> reference{TUFF_PROGRAM, "chunk", "--stage", "surface", "--seed", "dune", "--at=-9,51"};
    reference.insert(reference.end(), world.begin(), world.end());
    const std::string chunk = outputOf(reference);
    world.insert(world.end(), {"--prefix", "world", "--target", ""});
    std::optional<std::string> bits;
    for (const auto& [target, library, emulator, kernels] :
         std::vector<std::tuple<std::string, std::string, std::vector<std::string>, std::string>>{
             {"x86_64-linux-gnu", "libworld.so", {"qemu-x86_64", "-cpu", "Haswell"}, "x86-64-v3\n"},
             {"x86_64-linux-gnu", "libworld.a", {"qemu-x86_64", "-cpu", "qemu64"}, "x86-64\n"},
             {"aarch64-linux-gnu", "libworld.so", {"qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"}, "generic\n"},
             {"aarch64-linux-gnu", "libworld.a", {"qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"}, "generic\n"}}) {
      world.back() = target;
      const std::string path = compile(library, world);
      std::vector<std::string> command = emulator;
      command.insert(command.end(), {at("host"), "dune", "-9", "51", "1"});
      const auto runHost = [&, compiler = target + "-gcc"](const fs::path& source) {
        outputOf(
            {compiler, "-Wall", "-Werror", "-I", folder.path(), source, path, "-lstdc++", "-lm", "-o", at("host")});
        return run(command);
      };
      const Outcome outcome = runHost(kSourceFolder / "examples/hosts/c/chunk.c");
      EXPECT_TRUE(outcome.out == chunk) << target << library << outcome.err;
      EXPECT_THAT(outcome.err, testing::EndsWith(kernels));
      const std::string printed = runHost(printer).out;
      EXPECT_EQ(std::ranges::count(printed, '\n'), 4050);
      EXPECT_TRUE(printed == bits.emplace(bits.value_or(printed))) << target << library;
    }
  }
}

TEST_F(Linked, HostsRunAgainstAnInstalledCopy) {
  const std::string prefix = at("installed here");
  const fs::path hosts = prefix + "/share/doc/tuff/examples/hosts";
  outputOf({"cmake", "--install", TUFF_BUILD_DIR, "--prefix", prefix});
  const auto build = [&](const std::string& language) {
    outputOf({"cmake", "-S", hosts / language, "-B", at(language), "-G", "Ninja", "-DCMAKE_PREFIX_PATH=" + prefix});
    outputOf({"cmake", "--build", at(language)});
    return at(language + "/chunk");
  };
  const std::string library = at("libdesert.so");
  outputOf({prefix + "/bin/tuff", "compile", "-o", library});
  const std::string jna = "/usr/share/java/jna.jar";
  outputOf({"javac", "-Xlint:all,-path", "-Werror", "-cp", jna, "-d", at("java"), hosts / "java/Chunk.java"});
  const std::string expected = desertChunk();
  for (std::vector<std::string> command :
       std::vector<std::vector<std::string>>{{build("c")},
                                             {build("cpp"), kDesert},
                                             {"/usr/bin/python3", hosts / "python/chunk.py", library},
                                             {"java", "-cp", jna + ":" + at("java"), "Chunk", library}}) {
    command.insert(command.end(), {"dune", "-9", "51"});
    EXPECT_TRUE(outputOf(command) == expected) << command[0];
  }

  std::ofstream(hosts / "../desert.lua") << "return require('tuff').world { id = 't:w', final_density = 1 }";
  EXPECT_THAT(outputOf({build("c"), "0", "0", "0"}), testing::StartsWith("0 0 minecraft:stone*"));

  const std::string script = R"sh(
    export PKG_CONFIG_PATH=$(dirname "$(find "$1" -name tuff.pc)")
    eval "flags=($(pkg-config --cflags --libs tuff))"
    c++ -std=c++20 "$2" "${flags[@]}" -o "$3"
    source "$1/share/bash-completion/completions/tuff"
    COMP_WORDS=(tuff chunk --stage s) COMP_CWORD=3; _tuff tuff s --stage; echo "${COMPREPLY[@]}"
    COMP_WORDS=(tuff compile --ta) COMP_CWORD=2; _tuff tuff --ta compile; echo "${COMPREPLY[@]}"
  )sh";
  EXPECT_EQ(outputOf({"bash", "-ec", script, "-", prefix, hosts / "cpp/chunk.cpp", at("packaged")}),
            "solid surface\n--target\n");
  const Outcome page = run({"groff", "-man", "-ww", "-Tascii", "-P-cbou", prefix + "/share/man/man1/tuff.1"});
  EXPECT_THAT(page.out, HasSubstr("--prefix NAME"));
  EXPECT_EQ(page.err, "");
  EXPECT_TRUE(fs::exists(prefix + "/share/tuff/lua/tuff/world.lua"));
}

TEST_F(Linked, VanillaGivesTheGamesChunks) {
  REQUIRE_SHARED();
  for (const auto& [stage, settings, seed, chunk, blocks, tied] : gameChunks()) {
    const std::string library = at(settings + ".so");
    if (!fs::exists(library)) compile(settings + ".so", {"--game", vanillaFolder("26.2"), "--settings", settings});
    const std::string runs = outputOf({TUFF_PROGRAM, "chunk", library, "--stage", stage, fmt::format("--seed={}", seed),
                                       fmt::format("--at={},{}", chunk.x, chunk.z)});
    EXPECT_EQ(countDifferences(namesInRuns(runs), blocks), tied) << stage << settings << chunk.x;
  }
  EXPECT_LT(fs::file_size(at("overworld.so")), 5'000'000);
}

}  // namespace
}  // namespace tuff::test
