// The random graphs of property_test.cpp run on the simulated GPU too.
#include <gmock/gmock.h>

#include "tests/support/dice.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_graph.h"

namespace tuff::test {
namespace {

Engine onGpu(const ir::Graph& graph, Goal goal) { return {graph, {Backend::Cuda, {goal}}}; }

bool hasRealGpu() {
  return runTuff({"eval", "--backend", "cuda", "--at=0,0,0"}).err.find("--backend jit") == std::string::npos;
}

TEST(Gpu, NvidiasAssemblerAcceptsTheCode) {
  if (run({"ptxas", "--version"}).status != 0) GTEST_SKIP() << "needs ptxas, from the CUDA toolkit";
  const TempFolder folder;
  for (int round = 0; round < rounds(9); ++round) {
    Dice dice(round);
    const ir::Schedule schedule = ir::runPasses(randomGraph(dice), {static_cast<Goal>(round % 3)});
    const fs::path code = folder.write("k.ptx", jit::ObjectCode::of(schedule, jit::Target::gpu(), {}).bytes);
    const Outcome outcome = run({"ptxas", "-arch=sm_90", "--warning-as-error", code, "-o", folder.path() / "k.cubin"});
    ASSERT_EQ(outcome.status, 0) << "round " << round << ": " << outcome.err;
  }
}

TEST(Gpu, TheSimulatorRefusesWhatMayRoundOtherwise) {
  simulateGpu();
  const auto load = [](const std::string& instruction) {
    cuda::Module(".entry k(){ " + instruction + " %a, %b, %c;\n}");
  };
  EXPECT_NO_THROW(load("mul.rn.f64"));
  for (const char* loose : {"mul.f64", "add.rn.ftz.f32", "div.full.f32", "sqrt.approx.f32", "cvt.ftz.f64.f32"})
    EXPECT_THROW(load(loose), Unavailable) << loose;
}

TEST(Gpu, ABoxThatIsTooLargeForOneLaunchIsCutUp) {
  simulateGpu();
  // Many results fill the memory of a launch with little work.
  const Loaded slope = loadLua("return df.interpolated(df.x + 3 * df.z) + df.interpolated(df.y * 1e-9)");
  ir::Graph many = slope.graph;
  many.results.resize(300, many.results[0]);
  const Box box{{-9, 45}, {0, 25}, {-20, 39}};
  std::vector<double> expected(300 * box.volume());
  std::vector<double> values(expected.size());
  compiled(many, Goal::Values).makeSampler(0)->values(box, expected);
  onGpu(many, Goal::Values).makeSampler(0)->values(box, values);
  EXPECT_TRUE(sameBits(expected, values));
}

TEST(Gpu, TheCellOfANanIsTheSameWhateverItsBits) {
  simulateGpu();
  // The minimum of a NaN and a number has the bits of both.
  const Loaded loaded = loadLua(R"(local noise = require "tuff.noise"
    local moved = df.min(df.invert(df.z) - df.invert(df.x), 0.1 + df.y)
    return noise.displace(noise.cellular("t:c", { feature = "id" }), { x = moved }))");
  const std::vector<Position> positions{{0, 2, 0}, {-5, 7, 1}, {0, 0, 0}};
  const std::vector<double> expected = pointsOf(interpreted(loaded.graph), positions);
  EXPECT_TRUE(sameBits(expected, pointsOf(compiled(loaded.graph, Goal::Points), positions)));
  EXPECT_TRUE(sameBits(expected, pointsOf(onGpu(loaded.graph, Goal::Points), positions)));
}

TEST(Gpu, AChoiceOfZerosIsNotMadeAMinimumThereOrOnArm) {
  simulateGpu();
  const std::vector<Position> positions{{-1, 0, 0}, {1, 0, 0}, {-1, 0, 2}, {1, 0, 2}};
  for (const std::string game : {"", "df.game '26.3'"}) {
    for (const char* choices : {"a, 0", "0, a", "a, -0.0", "-0.0, a", "a, df.y", "df.y, a"}) {
      SCOPED_TRACE(game + choices);
      const ir::Graph graph =
          loadLua(game + " local a = df.x * df.z return df.interval_select(a, { 0 }, { " + choices + " })").graph;
      EXPECT_TRUE(sameBits(pointsOf(interpreted(graph), positions), pointsOf(onGpu(graph, Goal::Points), positions)));
      const jit::Target arm = jit::Target::forCpu("aarch64-linux-gnu", "generic");
      EXPECT_THAT(jit::GeneratedCode(ir::runPasses(graph, {Goal::Points}), arm).translate(jit::Output::Assembly),
                  testing::Not(testing::ContainsRegex("fm(in|ax)")));
    }
  }
}

TEST(Gpu, RealWorldsHaveTheProcessorsBitsWhenSimulated) {
  REQUIRE_SHARED();
  simulateGpu();
  const std::vector<fs::path> tectonic{kShared / "packs/tectonic-2.4.3", kShared / "packs/tectonic-defaults"};
  Dice dice(5);
  for (const auto& [sources, settings] :
       std::vector<std::pair<frontend::Sources, std::string>>{{{{}, vanillaFolder("26.2")}, "overworld"},
                                                              {{{}, vanillaFolder("26.3")}, "overworld"},
                                                              {{{}, vanillaFolder("26.3")}, "end"},
                                                              {{tectonic, vanillaFolder("1.21.4")}, "overworld"}}) {
    const Loaded loaded = load({sources, settings});
    const std::array solid{compiled(loaded.graph, Goal::Solid), onGpu(loaded.graph, Goal::Solid)};
    const std::array values{compiled(loaded.graph, Goal::Values), onGpu(loaded.graph, Goal::Values)};
    for (int round = 0; round < rounds(1); ++round) {
      const int64_t seed = dice.seed();
      const Box chunk = loaded.shape.chunks(dice.coordinate() / 16, dice.coordinate() / 16);
      SCOPED_TRACE(*sources.game + " " + settings);
      ASSERT_EQ(solidOf(solid[0], chunk, seed), solidOf(solid[1], chunk, seed));
      ASSERT_EQ(heightsOf(solid[0], chunk, seed), heightsOf(solid[1], chunk, seed));
      const Box line{chunk.x, chunk.y, chunk.z.slice(3, 2)};
      ASSERT_TRUE(sameBits(valuesOf(values[0], line, seed), valuesOf(values[1], line, seed)));
    }
  }
}

TEST(Gpu, CommandsAndLibrariesUseItOrSayThatThereIsNone) {
  const TempFolder folder;
  const std::string library = folder.path() / "libw.so";
  ASSERT_EQ(runTuff({"compile", "--target", "cuda", "--cpu",
                     jit::Target::runnable().triple.starts_with("x86") ? "x86-64" : "generic", "-o", library})
                .status,
            0);
  EXPECT_THAT(outputOf({"objdump", "-p", library}), testing::Not(testing::HasSubstr("cuda")));
  const bool isReal = hasRealGpu();
  for (const auto& command : std::vector<std::vector<std::string>>{{"eval", "--at=3,70,-900", "--view", "point"},
                                                                   {"chunk", "--stage", "surface"}}) {
    for (const std::string& choice : {std::string("--backend=cuda"), library}) {
      std::vector<std::string> words{"env", "LD_LIBRARY_PATH=" + fs::path(SIMULATED_GPU).parent_path().string(),
                                     TUFF_PROGRAM};
      words.insert(words.end(), command.begin(), command.end());
      words.push_back(choice);
      EXPECT_EQ(outputOf(words), runTuff(command).out);
      const Outcome alone = run({words.begin() + 2, words.end()});
      EXPECT_EQ(alone.status, isReal ? 0 : 1);
      EXPECT_TRUE(isReal || alone.err.find("GPU") != std::string::npos) << alone.err;
    }
  }
}

TEST(Gpu, RealOneHasTheProcessorsBitsOnTenThousandChunks) {
  if (!hasRealGpu()) GTEST_SKIP() << "needs an NVIDIA GPU";
  std::vector<std::string> sources{kDesert, kSourceFolder / "examples/continent.lua"};
  if (fs::exists(kShared / "vanilla"))
    sources.insert(sources.end(), {"--game=" + vanillaFolder("26.2"), "--game=" + vanillaFolder("26.3")});
  for (const std::string& source : sources) {
    for (const std::string layer : {"solid", "heights", "function"}) {
      const TempFolder folder;
      for (const std::string backend : {"jit", "cuda"})
        outputOf({TUFF_PROGRAM, "generate", source, "--layer", layer, "--size", layer == "function" ? "128" : "1600",
                  "--backend", backend, "-o", folder.path() / backend});
      EXPECT_TRUE(filesIn(folder.path() / "jit") == filesIn(folder.path() / "cuda")) << source << ' ' << layer;
    }
  }
}

}  // namespace

}  // namespace tuff::test
