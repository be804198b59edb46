#include "tools/layers.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <numeric>
#include "tools/survey.h"

namespace tuff::tools {
namespace {

constexpr float kLandRelief = 0.42F;
constexpr float kSeaRelief = 0.1F;
constexpr Colour kSkyColour{206, 226, 244};

class BlockPainter {
 public:
  BlockPainter(const WorldFacts& world, std::optional<int32_t> y)
      : blocks_(world.blocks), minY_(world.shape.minY), maxY_(y.value_or(INT32_MAX)) {
    constexpr int32_t kDarkestDepth = 40;
    for (const BlockState& block : world.blocks) {
      const bool isFluid = block.kind() == BlockState::Kind::Water || block.kind() == BlockState::Kind::Lava;
      std::vector<Colour>& byDepth = colours_.emplace_back();
      for (int32_t depth = 0; depth <= (isFluid ? kDarkestDepth : 0); ++depth)
        byDepth.push_back(isFluid ? colourOfFluid(block.name, depth) : colourOfBlock(block.name));
    }
  }

  Spot paint(const Chunk& chunk, int column) const {
    const auto descend = [&](int32_t above, bool passesFluids) {
      int32_t y = std::max(minY_ - 1, std::min(above - 1, maxY_));
      const auto passes = [&](BlockState::Kind kind) {
        return kind == BlockState::Kind::Air || (passesFluids && kind != BlockState::Kind::Hard);
      };
      while (y >= minY_ && y < above - 1 && passes(blocks_[chunk.at(column, y)].kind())) --y;
      return y;
    };
    const int32_t top = descend(chunk.worldSurface[column], /*passesFluids=*/false);
    const int32_t floor = descend(chunk.oceanFloor[column], /*passesFluids=*/true);
    const Colour& ground = floor < minY_ ? kVoidColour : colours_[chunk.at(column, floor)][0];
    if (top == floor) return {ground, floor < minY_ ? kNoHeight : floor, kLandRelief};
    const std::vector<Colour>& byDepth = colours_[chunk.at(column, top)];
    const Colour& fluid = byDepth[std::min<size_t>(top - floor - 1, byDepth.size() - 1)];
    return {blend(ground, fluid, std::min(1.0F, 0.6F + 0.06F * static_cast<float>(top - floor))), floor, kSeaRelief};
  }

 private:
  std::span<const BlockState> blocks_;
  int32_t minY_;
  int32_t maxY_;
  std::vector<std::vector<Colour>> colours_;
};

/// The y of the highest block of a world's fluid, or its floor if it has none.
int32_t shoreOf(const WorldShape& shape, int32_t seaLevel, std::string_view fluid) {
  return fluid == "minecraft:air" ? shape.minY : std::max(shape.minY, seaLevel - 1);
}

std::vector<Colour> biomeColours(const WorldSource& source) {
  std::vector<Colour> colours;
  for (const std::string& name : source.biomeNames()) colours.push_back(colourOfBiome(name));
  return colours;
}

std::string biomeLegend(std::span<const std::string> names, std::span<const std::atomic<int64_t>> counts) {
  std::vector<size_t> order(names.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t biome) { return counts[biome].load(); });
  const double total = std::accumulate(counts.begin(), counts.end(), 0.0,
                                       [](double sum, int64_t count) { return sum + static_cast<double>(count); });
  std::string text;
  for (size_t biome : order) {
    if (counts[biome] > 0)
      text += fmt::format("{} {:5.1f}% {}\n", hexOf(colourOfBiome(names[biome])),
                          100 * static_cast<double>(counts[biome]) / total, names[biome]);
  }
  return text;
}

}  // namespace

MapSource heightLayer(ThreadSamplers& solid, const frontend::World& world) {
  const int32_t minY = world.shape.minY;
  const int32_t shore = shoreOf(world.shape, world.seaLevel, world.defaultFluid);
  // From one below the world's floor, which stands for the void.
  std::vector<Colour> colours;
  for (int32_t y = minY - 1; y < minY + world.shape.height; ++y) {
    colours.push_back(y >= shore      ? colourOfLand(world.defaultBlock, y - shore)
                      : shore == minY ? kVoidColour
                                      : colourOfFluid(world.defaultFluid, shore - 1 - y));
  }
  return {[=, &solid, rows = world.shape.filledRows()](const Box& box, std::span<Spot> spots) {
    std::vector<int32_t> heights(spots.size());
    solid.local().heights({box.x, rows, box.z}, heights);
    std::ranges::transform(heights, spots.begin(), [&](int32_t height) {
      return Spot{colours[std::max(height, minY - 1) - minY + 1], height, height >= shore ? kLandRelief : kSeaRelief};
    });
  }};
}

MapSource terrainLayer(const WorldSource& source, int64_t seed, std::optional<int32_t> y, const Poll& poll) {
  source.prepareForChunks(/*includesRules=*/false);
  return {[poll, &shape = source.facts().shape, painter = BlockPainter(source.facts(), y),
           generators = std::make_shared<ThreadGenerators>(source, seed, y ? Sight::All : Sight::Tops)](
              const Box& box, std::span<Spot> spots) {
    forEachColumnOfChunks(generators->local(), shape, box, poll, [&](const Chunk& chunk, int32_t x, int32_t z) {
      spots[z * box.x.size + x] = painter.paint(chunk, columnInChunk(box.x[x], box.z[z]));
    });
  }};
}

MapSource overviewLayer(const WorldSource& source, int64_t seed, std::optional<int32_t> y) {
  return {[ceiling = y.value_or(kCoordinateLimit), &world = source.facts(), colours = biomeColours(source),
           surveyors = makeSurveyors(source, seed)](const Box& box, std::span<Spot> spots) {
    const std::string& fluid = world.blocks[world.fluid].name;
    const int32_t shore = std::clamp(ceiling, world.shape.minY, shoreOf(world.shape, world.seaLevel, fluid));
    std::vector<int32_t> heights;
    const std::vector<BiomeId> biomes = surveyors->local().onGround(box, heights, ceiling);
    for (size_t i = 0; i < spots.size(); ++i) {
      const int32_t depth = shore - std::max(heights[i], world.shape.minY - 1);
      spots[i] = depth <= 0                  ? Spot{colours[biomes[i]], heights[i], kLandRelief}
                 : shore == world.shape.minY ? Spot{kVoidColour}
                                             : Spot{colourOfFluid(fluid, depth - 1), heights[i], kSeaRelief};
    }
  }};
}

MapSource biomeLayer(const WorldSource& source, int64_t seed, bool isFromAbove) {
  const auto counts = std::make_shared<std::vector<std::atomic<int64_t>>>(source.biomeNames().size());
  const auto survey = [=, colours = biomeColours(source), surveyors = makeSurveyors(source, seed)](
                          const Box& box, std::span<Spot> spots) {
    std::vector<int64_t> found(colours.size());
    std::vector<BiomeId> biomes(spots.size());
    surveyors->local().find(box, isFromAbove, biomes);
    for (size_t i = 0; i < spots.size(); ++i) {
      spots[i] = {.colour = colours[biomes[i]]};
      ++found[biomes[i]];
    }
    for (size_t biome = 0; biome < found.size(); ++biome) (*counts)[biome] += found[biome];
  };
  return {survey, [counts, &source] { return biomeLegend(source.biomeNames(), *counts); }};
}

MapSource blockLayer(const WorldSource& source, int64_t seed) {
  source.prepareForChunks(/*includesRules=*/false);
  std::vector<Colour> colours;
  for (const BlockState& block : source.facts().blocks) colours.push_back(colourOfState(block));
  return {[colours, &world = source.facts(), generators = std::make_shared<ThreadGenerators>(source, seed)](
              const Box& box, std::span<Spot> spots) {
    forEachColumnOfChunks(
        generators->local(), world.shape, box, [] {},
        [&](const Chunk& chunk, int32_t x, int32_t z) {
          const int column = columnInChunk(box.x[x], box.z[z]);
          for (int32_t row = 0; row < box.y.size; ++row) {
            const int32_t y = box.y[row];
            const bool isSky = y >= chunk.worldSurface[column];
            const BlockId block = isSky || y < world.shape.minY ? kAir : chunk.at(column, y);
            spots[(z * box.x.size + x) * box.y.size + row] = {isSky ? kSkyColour
                                                              : world.blocks[block].kind() == BlockState::Kind::Air
                                                                  ? kVoidColour
                                                                  : colours[block]};
          }
        });
  }};
}

MapSource solidLayer(ThreadSamplers& solid, const frontend::World& world) {
  return {[&solid, stone = colourOfBlock(world.defaultBlock)](const Box& box, std::span<Spot> spots) {
    std::vector<uint64_t> bits(box.columns() * box.wordsPerColumn());
    solid.local().solid(box, bits);
    for (size_t i = 0; i < spots.size(); ++i) {
      const size_t row = i % box.y.size;
      spots[i] = {(bits[i / box.y.size * box.wordsPerColumn() + row / 64] >> row % 64 & 1) != 0 ? stone : kSkyColour};
    }
  }};
}

MapSource differenceLayer(MapSource first, MapSource second) {
  constexpr Colour kHigher{214, 48, 39};
  constexpr Colour kLower{40, 100, 210};
  constexpr Colour kOther{245, 200, 20};
  // Those that are the same, higher, lower and other.
  const auto counts = std::make_shared<std::array<std::atomic<int64_t>, 4>>();
  const auto survey = [=](const Box& box, std::span<Spot> spots) {
    std::vector<Spot> before(spots.size());
    first.survey(box, before);
    second.survey(box, spots);
    std::array<int64_t, 4> found{};
    for (size_t i = 0; i < spots.size(); ++i) {
      const double rise = static_cast<double>(spots[i].height) - before[i].height;
      const size_t kind = rise > 0 || spots[i].value > before[i].value   ? 1
                          : rise < 0 || spots[i].value < before[i].value ? 2
                          : spots[i].colour != before[i].colour          ? 3
                                                                         : 0;
      const float grey = 130 + std::reduce(spots[i].colour.begin(), spots[i].colour.end()) / 8;
      const auto strength = static_cast<float>(rise == 0 ? 1 : std::min(1.0, 0.4 + std::abs(rise) / 25));
      const std::array<Colour, 4> colours{{{grey, grey, grey}, kHigher, kLower, kOther}};
      spots[i].colour = blend(colours[0], colours[kind], strength);
      ++found[kind];
    }
    for (size_t kind = 0; kind < found.size(); ++kind) (*counts)[kind] += found[kind];
  };
  const auto legend = [=] {
    const auto& [same, higher, lower, other] = *counts;
    return fmt::format("{} {} pixels higher\n{} {} lower\n{} {} otherwise changed\n#b4b4b4 {} the same\n",
                       hexOf(kHigher), higher.load(), hexOf(kLower), lower.load(), hexOf(kOther), other.load(),
                       same.load());
  };
  return {survey, legend};
}

}  // namespace tuff::tools
