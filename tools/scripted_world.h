#pragma once

#include "tools/commands.h"
#include "tools/layers.h"
#include "tools/sample_array.h"

namespace tuff::tools {

/// A world as a script generates it, on all cores.
class ScriptedWorld {
 public:
  ScriptedWorld(frontend::Workspace& workspace, const CommonOptions& options, Reach reach, Poll poll)
      : engine_(compileWorld(workspace, options, reach)), poll_(std::move(poll)) {}

  const WorldRecipe& recipe() const { return engine_.recipe(); }
  void reseed(int64_t seed);

  /// The places in the palette, from 1, of the blocks of a square of chunks. It refills the array.
  void chunks(int32_t chunkX, int32_t chunkZ, int32_t side, SampleArray& array);
  /// The places among the biomes, from 1.
  SampleArray biomes(std::span<const Position> blocks);
  /// Returns the legend, if there is one.
  std::string render(const RenderOptions& options) const;

 private:
  WorldEngine engine_;
  Poll poll_;
  int64_t seed_ = 0;
  std::optional<ThreadGenerators> generators_;
  std::optional<ThreadBiomeFinders> finders_;
};

}  // namespace tuff::tools
