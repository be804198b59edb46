#include <fmt/format.h>

#include <deque>

#include "tools/commands.h"
#include "tools/meshing.h"
#include "tools/output_file.h"
#include "tools/stopwatch.h"

namespace tuff::tools {
namespace {

constexpr int64_t kMaxMeshColumns = int64_t{2048} * 2048;
constexpr int32_t kMaxLevels = 8;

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

void writeMesh(const std::filesystem::path& output, std::span<const mesh::Piece> pieces) {
  const bool isObj = frontend::extensionOf(output) == ".obj";
  std::deque<OutputFile> files;
  for (size_t level = 0; level < (isObj ? pieces[0].levels.size() : 1); ++level) {
    OutputFile& file = files.emplace_back(
        level == 0 ? output : std::filesystem::path(output).replace_extension(fmt::format(".lod{}.obj", level)));
    isObj ? mesh::writeObj(pieces, level, file.stream())
          : mesh::writeGltf(pieces, frontend::extensionOf(output) == ".glb", file.stream());
  }
  for (OutputFile& file : files) file.commit();
}

}  // namespace

void meshCommand(const CommonOptions& common, const MeshOptions& options) {
  const std::string extension = frontend::extensionOf(options.output);
  if (extension != ".glb" && extension != ".gltf" && extension != ".obj")
    throw UsageError("the name after -o must end in .glb, .gltf or .obj");
  if (options.levels > kMaxLevels) throw UsageError(fmt::format("--levels may be at most {}", kMaxLevels));
  std::optional<WorldSession> blocks;
  std::optional<Session> density;
  if (options.isBlocky || options.stage != Reach::Solid)
    blocks.emplace(common, options.stage).world->prepareForChunks(/*includesRules=*/false);
  if (!options.isBlocky) density.emplace(common, Query::Values);
  const WorldShape shape = density ? density->world().shape : blocks->world->facts().shape;
  const mesh::Region region = regionOf(options, shape);

  const Stopwatch stopwatch;
  std::optional<mesh::BlockStore> store;
  std::optional<mesh::Field> field;
  if (blocks)
    store.emplace(storeBlocks(*blocks->world, blocks->seed, region.blocks,
                              options.isBlocky || options.isClosed ? Sight::All : Sight::Exposed));
  if (density) {
    field = {[&](const Box& box, std::span<double> values) { density->samplers().local().values(box, values); },
             shape.minY + shape.filledRows().size, tintsByHeight(density->world())};
    if (store) field->tintAt = std::bind_front(&mesh::BlockStore::groundTintAt, &*store);
  }
  const std::vector<mesh::Piece> pieces =
      mesh::meshRegion(region, field ? &*field : nullptr, store ? &*store : nullptr, options.levels);
  const double seconds = stopwatch.seconds();
  if (pieces.empty())
    throw frontend::InputError({}, "the area has no surface",
                               "try another --center or --y, or --closed if it is all solid");
  writeMesh(options.output, pieces);

  std::vector<size_t> triangles(options.levels);
  for (const mesh::Piece& piece : pieces) {
    for (size_t level = 0; level < triangles.size(); ++level) triangles[level] += piece.levels[level].size() / 3;
  }
  fmt::print(stderr, "wrote {}: {} triangles, made in {:.0f} ms\n",
             absolute(options.output).lexically_normal().string(), fmt::join(triangles, ", "), 1e3 * seconds);
}

}  // namespace tuff::tools
