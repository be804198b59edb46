#include <fmt/format.h>
#include "runtime/seed.h"
#include "tools/crew.h"
#include "tools/digest.h"
#include "tools/progress.h"
#include "tools/schematic.h"
#include "tools/tile_folder.h"

namespace tuff::tools {
namespace {

constexpr double kMaxTiles = 1e8;

/// A power of two, so that tiles hold whole chunks.
int32_t tileSideOf(const GenerateOptions& options, const TileLayer& layer, const Box& area) {
  const auto bytesOf = [&](double side) { return side * side * static_cast<double>(layer.columnBytes()); };
  int32_t side = options.tile > 0 ? options.tile : 512;
  while (options.tile == 0 && side > kChunkWidth && bytesOf(side) > 0x1p25) side /= 2;
  if (bytesOf(side) > 0x1p30) throw UsageError("a tile would be over 1 GB; lower --tile, or give --y fewer rows");
  if (std::ceil(1.0 * area.x.size / side) * std::ceil(1.0 * area.z.size / side) > kMaxTiles)
    throw UsageError("the area would have over 100 million tiles; raise --tile or --scale");
  return side;
}

/// The manifest cannot tell all that decides a tile. A corner is often plain sea, so these are spread over the work so
/// far.
void verifySome(const TileFolder& folder, const std::vector<bool>& isDone) {
  constexpr int64_t kVerified = 3;
  const int64_t done = std::count(isDone.begin(), isDone.end(), true);
  const int64_t stride = (done + kVerified - 1) / kVerified;
  for (int64_t tile = 0, seen = 0; tile < std::ssize(isDone); ++tile) {
    if (isDone[tile] && seen++ % stride == stride / 2) folder.verify(tile);
  }
}

void generateSchematic(const CommonOptions& common, GenerateOptions options) {
  if (options.layer.value_or(GenerateOptions::Layer::Blocks) != GenerateOptions::Layer::Blocks ||
      options.area.scale != 1 || options.tile != 0)
    throw UsageError("a schematic holds every block, so it takes no other --layer, --scale or --tile");
  options.layer = GenerateOptions::Layer::Blocks;
  const Box area = options.area.pixels();
  const TileLayer blocks = openTileLayer(common, options);
  writeSchematic(options.output, blocks, area);
  fmt::print(stderr, "wrote {}: {} by {} by {} blocks from {},{},{}\n", options.output.string(), area.x.size,
             blocks.rows.value().size, area.z.size, area.x.origin, blocks.rows.value().origin, area.z.origin);
}

}  // namespace

void generateCommand(const CommonOptions& given, const GenerateOptions& options) {
  const std::string extension = frontend::extensionOf(options.output);
  if (extension == ".npy" || extension == ".npz" || extension == ".png" || extension == ".schematic")
    throw UsageError("-o names a folder for tiles, or a file that ends in .schem");
  Crew crew;
  if (extension == ".schem") {
    if (crew.isLeader()) generateSchematic(given, options);
    return crew.run({.deal = [](uint64_t /*wanted*/) { return Share(); }});
  }
  const Box area = options.area.pixels();
  CommonOptions common = given;
  const SourceDigest digest(common.sources);
  const TileLayer layer = openTileLayer(common, options);
  Description sources = describeSources(common, digest.value(), layer.game);
  // As text, since many readers of JSON would round it.
  sources["seed"] = std::to_string(parseSeed(common.seed));
  sources["layer"] = layer.name;
  constexpr std::array kStages{"solid", "", "noise", "surface"};
  sources["stage"] = layer.name == "blocks"
                         ? Description(kStages[static_cast<size_t>(options.stage.value_or(Reach::Surface))])
                         : Description();
  TileFolder folder(options.output, layer, area, tileSideOf(options, layer, area), sources);

  std::vector<bool> isDone(crew.isLeader() ? folder.tiles() : 0);
  const std::string unit = area.x.step == 1 ? "chunks" : "columns";
  const auto amountOf = [&](uint64_t tile) {
    return static_cast<double>(folder.columnsOf(tile)) / (area.x.step == 1 ? kChunkColumns : 1);
  };
  double amount = 0;
  if (crew.isLeader()) folder.claim();
  for (uint64_t tile = 0; tile < isDone.size(); ++tile) {
    isDone[tile] = folder.has(tile);
    amount += isDone[tile] ? 0 : amountOf(tile);
  }
  if (amount > 0) verifySome(folder, isDone);
  if (amount > 0) folder.writeManifest(/*isComplete=*/false);

  const Stopwatch stopwatch;
  std::optional<Progress> progress(std::in_place, "generating", amount, unit);
  uint64_t next = 0;
  crew.run({.identity = textOf(folder.manifest(), -1),
            .work =
                [&](Share share) {
                  folder.write(share.first);
                  return "";
                },
            .deal =
                [&](uint64_t /*wanted*/) {
                  while (next < isDone.size() && isDone[next]) ++next;
                  return next < isDone.size() ? Share{next++, 1} : Share();
                },
            .collect = [&](Share share, const std::string& /*result*/) { progress->advance(amountOf(share.first)); }});
  progress.reset();
  if (!crew.isLeader()) return;
  folder.writeManifest(/*isComplete=*/true);
  const double seconds = stopwatch.seconds();
  fmt::print(stderr, "wrote {} of the {} tiles in {} in {:.2f} s, at {:.0f} {} a second\n",
             std::count(isDone.begin(), isDone.end(), false), folder.tiles(),
             absolute(options.output).lexically_normal().string(), seconds, amount / seconds, unit);
}

}  // namespace tuff::tools
