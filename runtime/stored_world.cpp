#include "runtime/stored_world.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

#include "runtime/check.h"
#include "runtime/kernel_sampler.h"

namespace tuff {

// The binding does not compile unless it names every member, so a new one cannot be forgotten.
#define TUFF_ARCHIVE(Type, ...)                                        \
  template <class Archive>                                             \
  void serialize(Archive& archive, std::type_identity_t<Type>& data) { \
    auto& [__VA_ARGS__] = data;                                        \
    archive(__VA_ARGS__);                                              \
  }
TUFF_ARCHIVE(CellShape, width, height)
TUFF_ARCHIVE(WorldShape, minY, height, cell, fillsWholeCells)
TUFF_ARCHIVE(BlockState, name, properties)
TUFF_ARCHIVE(ClimateBox, least, greatest, offset)
TUFF_ARCHIVE(NoiseLayer, frequencies, amplitude, weight, smear, slopeAxis)
TUFF_ARCHIVE(SeedingStep, action, number, layer)
TUFF_ARCHIVE(NoiseStack, algorithm, name, seedOffset, ignoresSeed, seeding, layers)
TUFF_ARCHIVE(HullSource, stage, slot)
TUFF_ARCHIVE(Layout, goal, cell, columnHulls, rowHulls, needsWeightlessCorners, sharesFaces, readsChunk, inputs,
             isSheet)
TUFF_ARCHIVE(Image, samples, least, greatest)
TUFF_ARCHIVE(GroundRecipe, function, readsChunk, isSurveyNear)
TUFF_ARCHIVE(AquiferRecipe, pool, barrier, density, leastDensity, hasCeiling)
TUFF_ARCHIVE(VeinRecipe, extent, density, richness, gap, rawChance, ore, rawOre, filler)
TUFF_ARCHIVE(BiomeRecipe, kind, names, choices, squareBits, index, climateAtPoints, climateInBoxes, isLayered)
TUFF_ARCHIVE(SurfaceRecipe::Gradient, name, first, end)
TUFF_ARCHIVE(SurfaceRecipe::Biome, warmth, isFrozen, landmark, rules)
TUFF_ARCHIVE(SurfaceRecipe::Rule, function, reads, foregone, mayOpen)
TUFF_ARCHIVE(SurfaceRecipe, rules, columnNoise, landmarks, ground, readsGround, burial, gradients, veins, biomes, clays,
             snow, ice)
TUFF_ARCHIVE(SampledRecipe, name, functions)
TUFF_ARCHIVE(BeardRecipe, parts, partCount, join)
TUFF_ARCHIVE(WorldFacts, reach, shape, seaLevel, blocks, stone, fluid, game)
TUFF_ARCHIVE(WorldSteps, algorithm, lava, solid, ground, aquifers, veins, biomes, surface, sampled, beard)

#undef TUFF_ARCHIVE

/// Its images are archived once for all variants.
template <class Archive>
void serialize(Archive& archive, Program& program) {
  [[maybe_unused]] auto& [layout, lanes, scratchBytes, kernels, noise, images] = program;
  archive(layout, lanes, scratchBytes, kernels, noise);
}

template <class Archive>
void serialize(Archive& archive, GpuCode& code) {
  auto& [program, ptx] = code;
  archive(program, program.images, ptx);
}

template <class Archive>
void serialize(Archive& archive, Kernel& kernel) {
  [[maybe_unused]] auto& [run, prepare, mixFaces, results, columnSlots, rowNoiseBytes] = kernel;
  archive(results, columnSlots, rowNoiseBytes);
}

namespace {

using ImagesByFunction = std::vector<std::vector<std::shared_ptr<Image>>>;

template <class... Part>
std::string archived(const Part&... parts) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(parts...);
  return std::move(bytes).str();
}

template <class... Part>
void unarchive(std::string bytes, Part&... parts) {
  std::istringstream stream(std::move(bytes));
  cereal::BinaryInputArchive{stream}(parts...);
}

bool canRun([[maybe_unused]] std::string_view processor) {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (processor == "x86-64-v4") return __builtin_cpu_supports("x86-64-v4");
  if (processor == "x86-64-v3") return __builtin_cpu_supports("x86-64-v3");
  if (processor == "x86-64-v2") return __builtin_cpu_supports("x86-64-v2");
#endif
  return true;
}

class StoredWorld final : public RecipeWorld {
 public:
  StoredWorld(WorldRecipe recipe, Variant variant, const GpuFunctions& onGpu)
      : RecipeWorld(std::move(recipe)), variant_(std::move(variant)) {
    for (const auto& [id, code] : onGpu) {
      cuda::requireDevice();

      onGpu_.try_emplace(id, code);
    }
  }

  std::string processor() const override { return onGpu_.empty() ? variant_.processor : std::string(kGpuName); }
  bool prepareForChunks(bool /*includesRules*/) const override {
    if (onGpu_.contains(recipe().solid)) onGpu_.at(recipe().solid).load();
    return true;
  }

 private:
  std::unique_ptr<Sampler> samplerOf(FunctionId id, int64_t seed) const override {
    return onGpu_.contains(id) ? onGpu_.at(id).makeSampler(seed)
                               : std::make_unique<KernelSampler>(variant_.programs[id], seed);
  }

  Variant variant_;
  std::map<FunctionId, GpuProgram> onGpu_;
};

}  // namespace

/// Each variant's programs are archived apart, so that only one's need be read.
std::string storeWorld(const WorldRecipe& recipe, std::span<const Variant> variants, const GpuFunctions& onGpu) {
  std::vector<std::string> processors;
  std::vector<std::string> programs;
  for (const Variant& variant : variants) {
    processors.push_back(variant.processor);
    programs.push_back(archived(variant.programs));
  }
  ImagesByFunction images;
  for (const Program& program : variants[0].programs) images.push_back(program.images);
  return archived<WorldFacts, WorldSteps>(recipe, recipe, processors, programs, images, onGpu);
}

std::unique_ptr<RecipeWorld> openStoredWorld(std::string_view stored, const Kernel::Entry* entries) {
  WorldRecipe recipe;
  std::vector<std::string> processors;
  std::vector<std::string> programs;
  ImagesByFunction images;
  GpuFunctions onGpu;
  unarchive<WorldFacts, WorldSteps>(std::string(stored), recipe, recipe, processors, programs, images, onGpu);
  if (!canRun(processors[0]))
    throw Unavailable("this library needs a processor of level " + processors[0] + "; compile it without --cpu");
  const size_t chosen = std::ranges::count_if(processors, canRun) - 1;

  Variant variant{processors[chosen]};
  unarchive(std::move(programs[chosen]), variant.programs);
  for (size_t number = chosen * variant.programs.size(); Program & program : variant.programs) {
    for (size_t stage = 0; stage < kStageCount; ++stage) {
      for (size_t member = 0; member < kEntryMembers.size(); ++member)
        program.kernels.at(stage).*kEntryMembers[member] = entries[placeOfEntry(number, stage, member)];
    }
    program.images = std::move(images[number++ % images.size()]);
  }
  return std::make_unique<StoredWorld>(std::move(recipe), std::move(variant), onGpu);
}

}  // namespace tuff
