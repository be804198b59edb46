#pragma once

#include "runtime/world_source.h"

namespace tuff {

/// Everything that a host may ask of a world under one seed, for areas of any size. Each part is set up when it is
/// first asked for. Its members throw `Unavailable`.
class SeededWorld {
 public:
  /// `world` must outlive it.
  SeededWorld(const RecipeWorld& world, int64_t seed)
      : world_(world), seed_(seed), samplers_(world.samplers(seed)), beard_(world.recipe(), samplers_) {}

  /// The place of a function among those that can be sampled. Null is the first.
  size_t functionNamed(const char* name) const;

  void points(size_t function, Query query, std::span<const Position> blocks, std::span<double> out);
  void values(size_t function, const Box& box, std::span<double> out);
  void solid(size_t function, const Box& box, std::span<uint64_t> out);
  void heights(size_t function, const Box& box, std::span<int32_t> out);
  BiomeFinder& biomes();
  void biomeGrid(const Box& cells, std::span<BiomeId> out);
  void chunks(Reach stage, const Box& area, const std::function<void(const Chunk&)>& take);
  Beard& beard() { return beard_; }

  /// Drops whatever an exception may have left half done.
  void recover();

 private:
  Sampler& samplerOf(size_t function, Query query);

  const RecipeWorld& world_;
  int64_t seed_;
  SamplerFactory samplers_;
  Beard beard_;
  std::map<FunctionId, std::unique_ptr<Sampler>> made_;
  std::map<Reach, Generator> generators_;
  std::optional<BiomeFinder> biomes_;
};

}  // namespace tuff
