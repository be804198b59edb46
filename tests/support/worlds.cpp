#include "tests/support/worlds.h"

#include <sstream>

namespace tuff::test {

frontend::WorldPlan planOf(const frontend::Sources& sources, const frontend::WorldChoice& choice, Reach reach) {
  frontend::Workspace workspace(sources);
  return frontend::planWorld(workspace, workspace.world(choice), reach);
}

frontend::WorldPlan planOfScript(const std::string& fields, Reach reach, const std::string& game) {
  const std::string script = "local df = require 'tuff' local rule = df.rule " +
                             (game.empty() ? "" : "df.game '" + game + "' ") + "return df.world { id = 't:w', " +
                             fields + " }";
  return planOf({{TempFolder().write("f.lua", script)}}, {}, reach);
}

std::vector<Chunk> chunksOf(const WorldEngine& engine, int64_t seed, const Box& area) {
  std::vector<Chunk> chunks;
  Generator(engine.recipe(), seed, engine.samplers(seed)).generate(area, [&](const Chunk& chunk) {
    chunks.push_back(chunk);
  });
  return chunks;
}

BlockNames namesIn(const Chunk& chunk, const WorldRecipe& world) {
  BlockNames names;
  for (int column = 0; column < kChunkColumns; ++column) {
    for (int32_t row = 0; row < world.shape.height; ++row)
      names.push_back(world.blocks[chunk.at(column, world.shape.minY + row)].name);
  }
  return names;
}

BlockNames generateNames(const WorldEngine& engine, int64_t seed, int32_t chunkX, int32_t chunkZ) {
  return namesIn(chunksOf(engine, seed, engine.recipe().shape.chunks(chunkX, chunkZ)).at(0), engine.recipe());
}

BlockNames namesInRuns(const std::string& text) {
  BlockNames names;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (const size_t star = word.find('*'); star != std::string::npos)
      names.insert(names.end(), std::stoi(word.substr(star + 1)), word.substr(0, star));
  }
  return names;
}

size_t countDifferences(const BlockNames& a, const BlockNames& b) {
  size_t count = std::max(a.size(), b.size());
  for (size_t i = 0; i < std::min(a.size(), b.size()); ++i) count -= a[i] == b[i] ? 1 : 0;
  return count;
}

std::vector<GameChunk> gameChunks() {
  std::map<std::string, size_t> tied{{"surface_overworld_0_7_4", 14}, {"surface_overworld_13579_-6_11", 56}};
  std::vector<GameChunk> chunks;
  for (const fs::path& file : fs::directory_iterator(kShared / "game-values/chunks")) {
    std::string name = file.stem();
    GameChunk& chunk =
        chunks.emplace_back(GameChunk{.blocks = namesInRuns(frontend::readFile(file)), .tied = tied[name]});
    std::ranges::replace(name, '_', ' ');
    std::istringstream(name) >> chunk.stage >> chunk.settings >> chunk.seed >> chunk.at.x >> chunk.at.z;
  }
  EXPECT_EQ(chunks.size(), 22);
  return chunks;
}

}  // namespace tuff::test
