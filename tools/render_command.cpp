#include <fmt/color.h>
#include <unistd.h>

#include <sstream>

#include "tools/commands.h"
#include "tools/layers.h"
#include "tools/output_file.h"
#include "tools/stopwatch.h"

namespace tuff::tools {
namespace {

/// Each line starts with its colour, which a terminal can also show.
void printLegend(const std::string& legend) {
  std::istringstream lines(legend);
  for (std::string line; std::getline(lines, line);) {
    if (isatty(STDOUT_FILENO) != 0) fmt::print(fmt::bg(fmt::rgb(std::stoul(line.substr(1), nullptr, 16))), "   ");
    fmt::print("{}{}\n", isatty(STDOUT_FILENO) != 0 ? " " : "", line);
  }
}

/// One version of the sources, loaded as far as a layer needs.
class Pictured {
 public:
  Pictured(const CommonOptions& common, Layer layer) : layer_(layer) {
    if (layer == Layer::Height || layer == Layer::Function) {
      function_.emplace(common, layer == Layer::Height ? Query::Solid : Query::Values);
    } else {
      world_.emplace(common, layer == Layer::Terrain ? Reach::Surface : Reach::Biomes);
    }
  }

  bool mayUseY() const { return !function_ || function_->mayUseY(); }
  WorldShape shape() const { return function_ ? function_->world().shape : world_->world->facts().shape; }
  int32_t seaLevel() const { return function_ ? function_->world().seaLevel : world_->world->facts().seaLevel; }
  HeatRange rangeIn(const Box& box) { return HeatRange::fitting(function_.value().samplers().local(), box); }

  MapSource source(const RenderOptions& options, const HeatRange& range) {
    switch (layer_) {
      case Layer::Height: return (options.slice ? solidLayer : heightLayer)(function_->samplers(), function_->world());
      case Layer::Function: return heatLayer(function_->samplers(), range);
      case Layer::Biomes: return biomeLayer(*world_->world, world_->seed, !options.y && !options.slice);
      default:
        return options.slice ? blockLayer(*world_->world, world_->seed)
                             : terrainLayer(*world_->world, world_->seed, options.y);
    }
  }

 private:
  Layer layer_;
  std::optional<Session> function_;
  std::optional<WorldSession> world_;
};

/// The blocks that a picture shows.
Box boxOfPicture(const RenderOptions& options, const Pictured& pictured) {
  Box box = options.area.pixels(options.y.value_or(pictured.seaLevel()));
  if (!options.slice) return box;
  const auto [axis, at] = *options.slice;
  if (std::abs(at) > kFurthestBlock) throw UsageError(fmt::format("the slice is beyond coordinate {}", kFurthestBlock));
  if (axis != 'y')
    box.y = {pictured.shape().minY, (pictured.shape().height - 1) / options.area.scale + 1, options.area.scale};
  (axis == 'x' ? box.x : axis == 'y' ? box.y : box.z) = {at};
  return box;
}

void writeSection(const std::filesystem::path& output, const Box& box, const MapSource& source) {
  checkPictureSize(static_cast<int64_t>(box.columns()), box.y.size);
  std::vector<Position> columns;
  forEachColumn({0, box.x.size}, {0, box.z.size},
                [&](int32_t x, int32_t z) { columns.push_back({box.x[x], 0, box.z[z]}); });
  OutputFile file(output);
  drawSection(file.sink(), columns, box.y, source);
  file.commit();
}

}  // namespace

void renderCommand(const CommonOptions& common, const RenderOptions& given) {
  RenderOptions options = given;
  const std::filesystem::path& output = options.output;
  const bool isDevice = exists(output) && !is_regular_file(output);
  const bool isRaw = frontend::extensionOf(output) == ".raw" || frontend::extensionOf(output) == ".r16";
  if (frontend::extensionOf(output) != ".png" && !isRaw && !isDevice)
    throw UsageError("the name after -o must end in .png, or for raw heights in .raw or .r16");
  options.has16Bits |= isRaw;
  const Stopwatch stopwatch;
  Layer layer = options.layer.value_or(
      options.range || (common.function && (options.y || options.slice)) ? Layer::Function : Layer::Height);
  if (options.y && layer == Layer::Height) throw UsageError("--y is for --layer terrain, biomes or function");
  if (options.range && layer != Layer::Function) throw UsageError("--range is for --layer function");
  if (options.has16Bits && (layer != Layer::Height || options.slice || options.other))
    throw UsageError("16 bits are for a map of heights, without --slice or --diff");

  auto pictured = std::make_unique<Pictured>(common, layer);
  // A function that ignores y fills its columns or leaves them empty, so it has no heights to show.
  if (layer == Layer::Height && !pictured->mayUseY() && options.has16Bits)
    throw frontend::InputError({}, "the function ignores y, so it has no heights",
                               "subtract df.y from it, or write its values with 'tuff generate'");
  if (layer == Layer::Height && !pictured->mayUseY() && !options.layer) {
    layer = Layer::Function;
    pictured = std::make_unique<Pictured>(common, layer);
  } else if (layer == Layer::Height && common.function && !options.layer && !options.has16Bits) {
    fmt::print(stderr, "tuff: note: showing where {} is above 0; for a heat map, add --y or --slice\n",
               *common.function);
  }
  const Box box = boxOfPicture(options, *pictured);
  if (options.slice && layer != Layer::Function)
    RowChoice{{{box.y.origin, box.y[box.y.size - 1]}}}.within({pictured->shape().minY, pictured->shape().height});
  const HeatRange range = options.range              ? *options.range
                          : layer == Layer::Function ? pictured->rangeIn(box)
                                                     : HeatRange();
  MapSource source = pictured->source(options, range);
  std::optional<Pictured> other;
  if (options.other) {
    CommonOptions changed = common;
    if (!changed.sources.paths.empty()) changed.sources.paths.pop_back();
    changed.sources.paths.push_back(*options.other);
    source = differenceLayer(source, other.emplace(changed, layer).source(options, range));
  }

  if (options.has16Bits) {
    fmt::print(stderr, "{}", writeHeightLevels(output, !isRaw, box, source, pictured->shape()));
  } else if (options.slice && options.slice->axis != 'y') {
    writeSection(output, box, source);
  } else {
    writeMap(output, box, source);
  }
  // The picture itself may be going there.
  if (source.legend && !isDevice) printLegend(source.legend());
  fmt::print(stderr, "wrote {} in {:.1f} s\n", absolute(output).lexically_normal().string(), stopwatch.seconds());
}

}  // namespace tuff::tools
