#pragma once

#include <functional>
#include <map>

#include "tools/commands.h"
#include "tools/sample_array.h"
#include "tools/script_seed.h"

namespace tuff::tools {

/// A function as a script samples it, on all cores. It is compiled for each goal when that is first asked for.
class Terrain {
 public:
  using VolumeLowerer = std::function<ir::Graph(const Box&)>;

  /// With `lowerVolume`, each box is a function of its own. `poll` is called from any thread between pieces of work,
  /// and may throw to stop it.
  Terrain(const CommonOptions& options, frontend::World world, ir::Graph function, VolumeLowerer lowerVolume,
          std::function<void()> poll, const int64_t& usualSeed);

  ScriptSeed seed;

  SampleArray points(std::span<const Position> positions);
  /// Each of these replaces the array, in the memory that it has if that fits.
  void values(const Box& box, SampleArray& array);
  void solid(const Box& box, SampleArray& array);
  void heights(const Box& box, SampleArray& array);
  void render(const RenderOptions& options);

  const frontend::World& world() const { return world_; }
  const ir::Graph& function() const { return function_; }

 private:
  ThreadSamplers& samplersFor(Goal goal);
  template <class T>
  void sampleBox(Goal goal, const Box& box, size_t perColumn, void (Sampler::*sample)(const Box&, std::span<T>),
                 SampleArray& array);

  const CommonOptions& options_;
  frontend::World world_;
  ir::Graph function_;
  VolumeLowerer lowerVolume_;
  std::function<void()> poll_;

  std::map<Goal, Engine> engines_;
  std::map<Goal, ThreadSamplers> samplers_;
};

}  // namespace tuff::tools
