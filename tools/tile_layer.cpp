#include "tools/tile_layer.h"

#include "tools/survey.h"

namespace tuff::tools {
namespace {

template <class T>
TileLayer layerOfSamples(const CommonOptions& common, const GenerateOptions& options, TileLayer layer,
                         void (Sampler::*sample)(const Box&, std::span<T>)) {
  constexpr bool kHasValues = std::is_same_v<T, double>;
  const auto session = std::make_shared<Session>(common, kHasValues ? Query::Values : Query::Solid);
  const Extent all = session->world().shape.filledRows();
  // Only blocks end where the world does.
  const Extent rows = !kHasValues ? options.rows.within(all) : options.rows.given(session->mayUseY() ? all : Extent());
  layer.game = session->game();
  layer.rows = rows;
  if (kHasValues) layer.depth = rows.size;
  if (std::is_same_v<T, uint64_t>) layer.depth = Box{.y = rows}.wordsPerColumn() * sizeof(T);
  layer.fill = [=, perColumn = layer.columnBytes() / sizeof(T)](const Extent& xs, const Extent& zs, std::byte* out) {
    sampleInPieces(session->samplers(), sample, {xs, rows, zs}, perColumn, reinterpret_cast<T*>(out));
  };
  return layer;
}

/// The session outlasts what its threads have made of it.
template <class Part>
struct WorldAtWork {
  WorldSession session;
  std::shared_ptr<PerThread<Part>> parts;
};

TileLayer layerOfBlocks(const CommonOptions& common, const GenerateOptions& options) {
  const auto held =
      std::make_shared<WorldAtWork<ChunkSource>>(WorldSession(common, options.stage.value_or(Reach::Surface)));
  const WorldFacts& world = held->session.world->facts();
  held->session.world->prepareForChunks(/*includesRules=*/false);
  held->parts = std::make_shared<ThreadGenerators>(*held->session.world, held->session.seed);
  const Extent rows = options.rows.within({world.shape.minY, world.shape.height});
  TileLayer layer{world.game, "blocks", "<u2", sizeof(BlockId), rows, rows.size};
  for (const BlockState& block : world.blocks) layer.palette.push_back(block.describe());
  layer.fill = [held, rows, &world](const Extent& xs, const Extent& zs, std::byte* out) {
    fillInPieces({xs, rows, zs}, Sampler::kUsualWidth, Sampler::kUsualWidth, rows.size, reinterpret_cast<BlockId*>(out),
                 [&](const Box& piece, std::span<BlockId> blocks) {
                   findBlocks(held->parts->local(), world.shape, piece, blocks);
                 });
  };
  return layer;
}

TileLayer layerOfBiomes(const CommonOptions& common, const GenerateOptions& options) {
  const auto held = std::make_shared<WorldAtWork<BiomeSurveyor>>(WorldSession(common, Reach::Biomes));
  const WorldSource& world = *held->session.world;
  held->parts = makeSurveyors(world, held->session.seed);
  TileLayer layer{world.facts().game, "biomes", "<u2", sizeof(BiomeId)};
  layer.palette.assign(world.biomeNames().begin(), world.biomeNames().end());
  if (options.rows.ends)
    layer.depth = layer.rows.emplace(options.rows.within({world.facts().shape.minY, world.facts().shape.height})).size;
  layer.fill = [held, rows = layer.rows](const Extent& xs, const Extent& zs, std::byte* out) {
    const Box box{xs, rows.value_or(Extent()), zs};
    fillInPieces(box, Sampler::kUsualWidth, Sampler::kUsualWidth, box.y.size, reinterpret_cast<BiomeId*>(out),
                 [&](const Box& piece, std::span<BiomeId> biomes) {
                   held->parts->local().find(piece, /*isFromAbove=*/!rows, biomes);
                 });
  };
  return layer;
}

}  // namespace

TileLayer openTileLayer(const CommonOptions& common, const GenerateOptions& options) {
  using enum GenerateOptions::Layer;
  const GenerateOptions::Layer layer = options.layer.value_or(options.stage     ? Blocks
                                                              : common.function ? Function
                                                                                : Heights);
  if (options.stage && layer != Blocks) throw UsageError("--stage is for --layer blocks");
  switch (layer) {
    case Heights: return layerOfSamples(common, options, {"", "heights", "<i4", sizeof(int32_t)}, &Sampler::heights);
    case Solid: return layerOfSamples(common, options, {"", "solid", "|u1", 1}, &Sampler::solid);
    case Function: return layerOfSamples(common, options, {"", "function", "<f8", sizeof(double)}, &Sampler::values);
    case Biomes: return layerOfBiomes(common, options);
    default: return layerOfBlocks(common, options);
  }
}

}  // namespace tuff::tools
