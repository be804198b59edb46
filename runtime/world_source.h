#pragma once

#include "runtime/generator.h"

namespace tuff {

/// A world that is ready to be used under any seed. Several threads may use it at once, and it must outlive what it
/// makes.
class WorldSource {
 public:
  virtual ~WorldSource() = default;

  virtual const WorldFacts& facts() const = 0;
  virtual std::span<const std::string> biomeNames() const = 0;
  /// Compiles what every chunk needs, or also the rules of all biomes. Returns whether nothing needed compiling.
  virtual bool prepareForChunks(bool /*includesRules*/) const { return true; }

  /// For the terrain's density.
  virtual std::unique_ptr<Sampler> makeSampler(Query query, int64_t seed) const = 0;
  virtual std::unique_ptr<ChunkSource> makeGenerator(int64_t seed) const = 0;
  virtual std::unique_ptr<BiomeLookup> makeBiomeLookup(int64_t seed) const = 0;
};

/// One whose recipe is at hand. The JIT and compiled libraries differ only in where its functions come from.
class RecipeWorld : public WorldSource {
 public:
  explicit RecipeWorld(WorldRecipe recipe) : recipe_(std::move(recipe)) {}

  const WorldRecipe& recipe() const { return recipe_; }
  SamplerFactory samplers(int64_t seed) const {
    return [this, seed](FunctionId id) { return samplerOf(id, seed); };
  }
  /// The name of the one that its kernels are for.
  virtual std::string processor() const = 0;

  const WorldFacts& facts() const override { return recipe_; }
  std::span<const std::string> biomeNames() const override {
    return recipe_.biomes ? recipe_.biomes->names : std::span<const std::string>();
  }
  std::unique_ptr<Sampler> makeSampler(Query query, int64_t seed) const override {
    return samplerOf(query == Query::Solid ? recipe_.solid : recipe_.sampled.at(0)[query], seed);
  }
  std::unique_ptr<ChunkSource> makeGenerator(int64_t seed) const override {
    return std::make_unique<Generator>(recipe_, seed, samplers(seed));
  }
  std::unique_ptr<BiomeLookup> makeBiomeLookup(int64_t seed) const override {
    return std::make_unique<BiomeCells>(recipe_.biomes.value(), samplers(seed));
  }

 private:
  virtual std::unique_ptr<Sampler> samplerOf(FunctionId id, int64_t seed) const = 0;

  WorldRecipe recipe_;
};

/// One thread's look-ups of biomes.
struct BiomeFinder {
  BiomeFinder(const WorldSource& world, int64_t seed)
      : shape(world.facts().shape), cells(world.makeBiomeLookup(seed)), jitter(seed) {}

  std::vector<BiomeId> ofBlocks(std::span<const Position> blocks) {
    std::vector<BiomeId> biomes(blocks.size());
    findBiomes(*cells, jitter, shape, blocks, biomes);
    return biomes;
  }

  WorldShape shape;
  std::unique_ptr<BiomeLookup> cells;
  BiomeJitter jitter;
};

}  // namespace tuff
