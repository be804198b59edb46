#pragma once

#include "tools/commands.h"
#include "tools/layers.h"
#include "tools/sample_array.h"
#include "tools/script_seed.h"

namespace tuff::tools {

/// A world as a script generates it, on all cores.
class ScriptedWorld {
 public:
  ScriptedWorld(frontend::Workspace& workspace, const CommonOptions& options, Reach reach, Poll poll,
                const int64_t& usualSeed)
      : seed(usualSeed), engine_(compileWorld(workspace, options, reach)), poll_(std::move(poll)) {}

  ScriptSeed seed;

  const WorldRecipe& recipe() const { return engine_.recipe(); }

  /// The places in the palette, from 1, of the blocks of a square of chunks. It refills the array.
  void chunks(int32_t chunkX, int32_t chunkZ, int32_t side, SampleArray& array);
  /// The places among the biomes, from 1.
  SampleArray biomes(std::span<const Position> blocks);
  /// Returns the legend, if there is one.
  std::string render(const RenderOptions& options) const;

 private:
  void followSeed();

  WorldEngine engine_;
  Poll poll_;

  std::optional<ThreadGenerators> generators_;
  std::optional<ThreadBiomeFinders> finders_;
};

}  // namespace tuff::tools
