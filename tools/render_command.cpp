#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>

#include <algorithm>

#include "tools/commands.h"
#include "tools/progress.h"
#include "tools/relief.h"

namespace tuff::tools {
namespace {

constexpr int32_t kMaxPixels = 65536;
/// Heights are found in squares of this many pixels, a row of squares at a time.
constexpr int32_t kSquare = 64;

/// Pixels lie on multiples of the scale. Maps of one scale then line up, and from a scale of 4 up pixels tend to fall
/// on the corners of cells, which makes them cheaper.
Extent pixelsOf(int32_t center, int32_t blocks, int32_t scale) {
  if (blocks < 1 || scale < 1) throw UsageError("the size and the scale must be positive");
  const Extent pixels{roundDown(center - blocks / 2, scale), (blocks + scale - 1) / scale, scale};
  if (pixels.size > kMaxPixels) {
    throw UsageError(fmt::format("the picture would be over {} pixels across; raise the scale", kMaxPixels));
  }
  if (!pixels.isValid()) throw UsageError(fmt::format("the area reaches beyond coordinate {}", kCoordinateLimit));
  return pixels;
}

using HeightRows = std::vector<std::vector<int32_t>>;

HeightRows findHeights(ThreadSamplers& samplers, const Box& strip, Progress& progress) {
  HeightRows rows(strip.z.size, std::vector<int32_t>(strip.x.size));
  tbb::parallel_for(0, strip.x.size, kSquare, [&](int32_t first) {
    const Box square{strip.x.slice(first, kSquare), strip.y, strip.z};
    std::vector<int32_t> heights(square.columns());
    samplers.local().heights(square, heights);
    for (size_t z = 0; z < rows.size(); ++z) std::copy_n(&heights[z * square.x.size], square.x.size, &rows[z][first]);
    progress.advance(static_cast<int64_t>(square.columns()));
  });
  return rows;
}

/// Shades each row once the next has arrived. The picture's edges repeat outwards.
class RowShader {
 public:
  RowShader(const Relief& relief, PngWriter& png) : relief_(relief), png_(png) {}

  void add(std::vector<int32_t> row) {
    window_ = {std::move(window_[1]), std::move(window_[2]), std::move(row)};
    if (window_[1].empty()) return;
    if (window_[0].empty()) window_[0] = window_[1];
    pixels_.resize(window_[1].size());
    for (size_t x = 0; x < pixels_.size(); ++x) {
      const auto around = [&](const std::vector<int32_t>& heights) {
        return std::array{heights[x == 0 ? 0 : x - 1], heights[x], heights[std::min(x + 1, heights.size() - 1)]};
      };
      pixels_[x] = relief_.shade({around(window_[0]), around(window_[1]), around(window_[2])});
    }
    png_.writeRow(pixels_);
  }

  void finish() {
    add(window_[2]);
    png_.finish();
  }

 private:
  const Relief& relief_;
  PngWriter& png_;
  std::array<std::vector<int32_t>, 3> window_;
  std::vector<Rgb> pixels_;
};

}  // namespace

void renderHeightMap(ThreadSamplers& samplers, const frontend::World& world, const RenderOptions& options,
                     const std::function<void()>& poll) {
  const Extent xs = pixelsOf(options.centerX, options.width, options.scale);
  const Extent zs = pixelsOf(options.centerZ, options.length, options.scale);
  const Relief relief(world, options.scale);
  OutputFile file(options.output);
  PngWriter png(file, xs.size, zs.size);
  RowShader shader(relief, png);
  {
    // A few strips at once keep every core busy while an earlier one is compressed.
    constexpr size_t kStripsInFlight = 4;
    Progress progress("rendering", int64_t{xs.size} * zs.size);
    int32_t nextRow = 0;
    const auto nextStrip = [&](tbb::flow_control& flow) {
      if (nextRow >= zs.size) flow.stop();
      return std::exchange(nextRow, nextRow + kSquare);
    };
    const auto generate = [&](int32_t row) {
      poll();
      return findHeights(samplers, {xs, world.shape.filledRows(), zs.slice(row, kSquare)}, progress);
    };
    const auto write = [&](HeightRows rows) {
      for (std::vector<int32_t>& row : rows) shader.add(std::move(row));
    };
    tbb::parallel_pipeline(kStripsInFlight,
                           tbb::make_filter<void, int32_t>(tbb::filter_mode::serial_in_order, nextStrip) &
                               tbb::make_filter<int32_t, HeightRows>(tbb::filter_mode::parallel, generate) &
                               tbb::make_filter<HeightRows, void>(tbb::filter_mode::serial_in_order, write));
  }
  shader.finish();
  file.commit();
}

void renderCommand(const CommonOptions& common, const RenderOptions& options) {
  const bool isDevice = exists(options.output) && !is_regular_file(options.output);
  if (frontend::extensionOf(options.output) != ".png" && !isDevice) {
    throw UsageError("the picture is a PNG, so the name after -o must end in .png");
  }
  const Stopwatch stopwatch;
  const Session session(common);
  const Engine engine = session.compile(Goal::Solid);
  ThreadSamplers samplers(engine, session.seed());
  renderHeightMap(samplers, session.world(), options, [] {});
  fmt::print(stderr, "wrote {} in {:.1f} s\n", absolute(options.output).lexically_normal().string(),
             stopwatch.seconds());
}

}  // namespace tuff::tools
