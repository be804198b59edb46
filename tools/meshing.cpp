#include "tools/meshing.h"

namespace tuff::tools {

namespace {

constexpr int64_t kMaxMeshColumns = int64_t{2048} * 2048;

mesh::Region regionOf(const MeshOptions& options, const WorldShape& shape) {
  Box blocks = options.area.pixels();
  if (static_cast<int64_t>(blocks.columns()) > kMaxMeshColumns)
    throw UsageError("a mesh may cover 2048 by 2048 blocks; those of areas side by side meet");
  blocks.y = options.rows.within({shape.minY, shape.height});
  return {blocks, {options.area.centerX, 0, options.area.centerZ}, options.isClosed};
}

/// Without blocks, ground has the colour of its height.
std::function<mesh::Tint(Position)> tintsByHeight(const frontend::World& world) {
  std::vector<mesh::Tint> tints;
  for (int32_t y = world.shape.minY - 1; y <= world.shape.minY + world.shape.height; ++y)
    tints.push_back(tintOf(y < world.seaLevel - 4
                               ? colourOfBlock(world.defaultBlock)
                               : colourOfLand(world.defaultBlock, std::max(0, y - world.seaLevel + 1))));
  return [tints, first = world.shape.minY - 1](Position block) { return tints[block.y - first]; };
}

}  // namespace

mesh::BlockStore storeBlocks(const WorldSource& world, int64_t seed, const Box& blocks, Sight sight) {
  std::vector<mesh::Tint> tints;
  for (const BlockState& block : world.facts().blocks) tints.push_back(tintOf(colourOfState(block)));
  ThreadGenerators generators(world, seed, sight);
  return {world.facts(), blocks, tints,
          [&](const Box& area, const auto& take) { generators.local().generateColumns(area, take); }};
}

Mesher::Mesher(const CommonOptions& common, const MeshOptions& options, bool compilesAllRules) : options_(options) {
  if (options.isBlocky || options.stage != Reach::Solid)
    blocks_.emplace(common, options.stage).world->prepareForChunks(compilesAllRules);
  if (!options.isBlocky) density_.emplace(common, Query::Values);
}

std::vector<mesh::Piece> Mesher::run() {
  const WorldShape shape = density_ ? density_->world().shape : blocks_.value().world->facts().shape;
  const mesh::Region region = regionOf(options_, shape);
  std::optional<mesh::BlockStore> store;
  std::optional<mesh::Field> field;
  if (blocks_)
    store.emplace(storeBlocks(*blocks_->world, blocks_->seed, region.blocks,
                              options_.isBlocky || options_.isClosed ? Sight::All : Sight::Exposed));
  if (density_) {
    field = {
        [&samplers = density_->samplers()](const Box& box, std::span<const uint64_t> wanted, std::span<double> values) {
          samplers.local().wantedValues(box, wanted, values);
        },
        shape.minY + shape.filledRows().size, tintsByHeight(density_->world())};
    if (store) field->tintAt = std::bind_front(&mesh::BlockStore::groundTintAt, &*store);
  }
  return mesh::meshRegion(region, field ? &*field : nullptr, store ? &*store : nullptr, options_.levels);
}

}  // namespace tuff::tools
