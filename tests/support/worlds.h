#pragma once

#include "engine/world_engine.h"
#include "tests/support/fixtures.h"

namespace tuff::test {

frontend::WorldPlan planOf(const frontend::Sources& sources, const frontend::WorldChoice& choice, Reach reach);
/// From the fields of a `df.world` besides its id. The script has `df` and `rule` already.
frontend::WorldPlan planOfScript(const std::string& fields, Reach reach = Reach::Surface, const std::string& game = "");

std::vector<Chunk> chunksOf(const WorldEngine& engine, int64_t seed, const Box& area);

/// The name of each block, by column and then from the bottom up.
using BlockNames = std::vector<std::string>;
BlockNames namesIn(const Chunk& chunk, const WorldRecipe& world);
BlockNames generateNames(const WorldEngine& engine, int64_t seed, int32_t chunkX, int32_t chunkZ);
/// From what `tuff chunk` prints.
BlockNames namesInRuns(const std::string& text);

/// The number of places at which they differ. Any that only one of them has count too.
size_t countDifferences(const BlockNames& a, const BlockNames& b);

/// A chunk that game 26.2 generated.
struct GameChunk {
  std::string stage;
  std::string settings;
  int64_t seed = 0;
  Position at;
  BlockNames blocks;
  /// The blocks where two biomes are equally near, and the game's choice depends on what it looked up before.
  size_t tied = 0;
};
std::vector<GameChunk> gameChunks();

}  // namespace tuff::test
