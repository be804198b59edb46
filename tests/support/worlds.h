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

}  // namespace tuff::test
