#include "tools/map_writer.h"

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>
#include <tbb/parallel_pipeline.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "tools/output_file.h"
#include "tools/png_writer.h"
#include "tools/progress.h"
#include "tools/session.h"

namespace tuff::tools {
namespace {

constexpr int32_t kMaxPixels = 65536;
/// Spots are found in squares of this many pixels, a row of squares at a time.
constexpr int32_t kSurveySide = 64;

using Row = std::vector<Spot>;

std::vector<Row> surveyStrip(const MapSource& source, const Box& strip, const Poll& poll) {
  std::vector<Row> rows(strip.z.size, Row(strip.x.size));
  tbb::parallel_for_each(alignedPieces(strip.x, kSurveySide), [&](const Extent& part) {
    poll();
    Row spots(rows.size() * part.size);
    source.survey({part, strip.y, strip.z}, spots);
    for (size_t z = 0; z < rows.size(); ++z)
      std::copy_n(&spots[z * part.size], part.size, &rows[z][(part.origin - strip.x.origin) / part.step]);
  });
  return rows;
}

void forEachRowOf(const Box& pixels, const MapSource& source, const Poll& poll, const std::function<void(Row)>& take) {
  // A few strips at once keep every core busy while an earlier one is compressed.
  constexpr size_t kStripsInFlight = 4;
  const std::vector<Extent> strips = alignedPieces(pixels.z, kSurveySide);
  size_t taken = 0;
  const auto nextStrip = [&](tbb::flow_control& flow) {
    if (taken == strips.size()) flow.stop();
    return taken++;
  };
  const auto generate = [&](size_t strip) { return surveyStrip(source, {pixels.x, pixels.y, strips[strip]}, poll); };
  const auto write = [&](std::vector<Row> rows) {
    for (Row& row : rows) take(std::move(row));
  };
  tbb::parallel_pipeline(kStripsInFlight,
                         tbb::make_filter<void, size_t>(tbb::filter_mode::serial_in_order, nextStrip) &
                             tbb::make_filter<size_t, std::vector<Row>>(tbb::filter_mode::parallel, generate) &
                             tbb::make_filter<std::vector<Row>, void>(tbb::filter_mode::serial_in_order, write));
}

/// Lights each row from the north-west, once the next has arrived. A slope goes on past the picture's edge, so tiles
/// join.
class RowShader {
 public:
  RowShader(std::function<void(std::span<const Rgb>)> take, int32_t scale)
      : take_(std::move(take)), run_(8 * std::sqrt(static_cast<float>(scale))) {}

  void add(Row row, bool isLast = false) {
    window_ = {std::move(window_[1]), std::move(window_[2]), std::move(row)};
    if (window_[1].empty()) return;
    const bool isEdge = isLast || window_[0].empty();
    if (window_[0].empty()) window_[0] = window_[1];
    pixels_.resize(window_[1].size());
    for (size_t x = 0; x < pixels_.size(); ++x) pixels_[x] = shade(x, isEdge);
    take_(pixels_);
  }

  void finish() { add(window_[2], /*isLast=*/true); }

 private:
  Rgb shade(size_t x, bool isEdgeRow) const {
    const Spot& spot = window_[1][x];
    const std::array columns{x == 0 ? 0 : x - 1, x, std::min(x + 1, pixels_.size() - 1)};
    // The void casts no shade, and lies flat itself.
    const auto rise = [&](int row, int column) {
      const int32_t height = window_[row][columns[column]].height;
      return height == kNoHeight || spot.height == kNoHeight ? 0.0F : static_cast<float>(height - spot.height);
    };
    // Weighting three pairs of neighbours smooths the steps between whole blocks.
    const float east = rise(0, 2) - rise(0, 0) + 2 * (rise(1, 2) - rise(1, 0)) + rise(2, 2) - rise(2, 0);
    const float south = rise(2, 0) - rise(0, 0) + 2 * (rise(2, 1) - rise(0, 1)) + rise(2, 2) - rise(0, 2);
    const float slope = (east * (columns[2] - columns[0] < 2 ? 2.0F : 1.0F) + south * (isEdgeRow ? 2.0F : 1.0F)) / run_;
    const float light = 1 + spot.relief * slope / (0.9F + std::abs(slope)) * (slope > 0 ? 0.6F : 1.2F);
    const auto channel = [&](size_t i) { return static_cast<uint8_t>(std::min(spot.colour[i] * light, 255.0F)); };
    return {channel(0), channel(1), channel(2)};
  }

  std::function<void(std::span<const Rgb>)> take_;
  /// Slopes flatten as a map zooms out, so they are exaggerated by the root of the scale.
  float run_;
  std::array<Row, 3> window_;
  std::vector<Rgb> pixels_;
};

/// Cuts columns into runs that lie in one chunk, each with the box around it.
std::vector<std::pair<Box, std::span<const Position>>> boxesAlong(std::span<const Position> columns,
                                                                  const Extent& rows) {
  std::vector<std::pair<Box, std::span<const Position>>> boxes;
  while (!columns.empty()) {
    const auto outside = std::ranges::find_if(
        columns, [&](Position at) { return at.x >> 4 != columns[0].x >> 4 || at.z >> 4 != columns[0].z >> 4; });
    const std::span run(columns.begin(), outside);
    boxes.emplace_back(Box{extentOf(run, &Position::x), rows, extentOf(run, &Position::z)}, run);
    columns = columns.subspan(run.size());
  }
  return boxes;
}

}  // namespace

void checkPictureSize(int64_t width, int64_t height) {
  if (std::max(width, height) > kMaxPixels)
    throw UsageError(fmt::format("the picture would be over {} pixels across; raise the scale", kMaxPixels));
}

void drawMap(const PngWriter::Sink& sink, const Box& pixels, const MapSource& source, const Poll& poll,
             const std::function<void()>& afterRow) {
  PngWriter png(sink, pixels.x.size, pixels.z.size);
  RowShader shader([&](std::span<const Rgb> row) { png.writeRow(row); }, pixels.x.step);
  forEachRowOf(pixels, source, poll, [&](Row row) {
    shader.add(std::move(row));
    afterRow();
  });
  shader.finish();
  png.finish(source.legend ? source.legend() : "");
}

void writeMap(const std::filesystem::path& output, const Box& pixels, const MapSource& source, const Poll& poll) {
  checkPictureSize(pixels.x.size, pixels.z.size);
  OutputFile file(output);
  Progress progress("rendering", pixels.z.size);
  drawMap(file.sink(), pixels, source, poll, [&] { progress.advance(1); });
  file.commit();
}

void drawSection(const PngWriter::Sink& sink, std::span<const Position> columns, const Extent& rows,
                 const MapSource& source, const Poll& poll) {
  std::vector picture(rows.size, std::vector<Rgb>(columns.size()));
  tbb::parallel_for_each(boxesAlong(columns, rows), [&](const auto& piece) {
    poll();
    const auto& [box, run] = piece;
    Row spots(box.volume());
    source.survey(box, spots);
    for (const Position& column : run) {
      for (int32_t row = 0; row < rows.size; ++row)
        picture[row][&column - columns.data()] =
            roundedRgb(spots[box.columnOf(column.x, column.z) * rows.size + row].colour);
    }
  });
  PngWriter png(sink, columns.size(), rows.size);
  for (const std::vector<Rgb>& row : picture | std::views::reverse) png.writeRow(row);
  png.finish(source.legend ? source.legend() : "");
}

std::string writeHeightLevels(const std::filesystem::path& output, bool isPng, const Box& pixels,
                              const MapSource& source, const WorldShape& shape) {
  checkPictureSize(pixels.x.size, pixels.z.size);
  const int32_t step = UINT16_MAX / shape.height;
  const std::string meaning =
      fmt::format("{} by {} levels; the highest solid block is at y = {} + level / {}, and level 0 has none\n",
                  pixels.x.size, pixels.z.size, shape.minY - 1, step);
  OutputFile file(output);
  std::optional<PngWriter> png;
  if (isPng) png.emplace(file.sink(), pixels.x.size, pixels.z.size, PngWriter::Pixels::Grey16);
  std::vector<uint16_t> levels(pixels.x.size);
  Progress progress("rendering", pixels.z.size);
  forEachRowOf(
      pixels, source, [] {},
      [&](const Row& row) {
        std::ranges::transform(row, levels.begin(), [&](const Spot& spot) {
          return (std::max(spot.height, shape.minY - 1) - shape.minY + 1) * step;
        });
        png ? png->writeRow(levels) : file.write(levels.data(), std::span(levels).size_bytes());
        progress.advance(1);
      });
  if (png) png->finish(meaning);
  file.commit();
  return meaning;
}

}  // namespace tuff::tools
