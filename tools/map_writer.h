// Shades and writes pictures. A map may be of any size, since it is made a strip at a time.
#pragma once

#include <filesystem>
#include <functional>
#include <span>

#include "runtime/chunk.h"
#include "runtime/sampler.h"
#include "tools/area.h"
#include "tools/png_writer.h"

namespace tuff::tools {

/// What a pixel shows.
struct Spot {
  Colour colour{};
  int32_t height = kNoHeight;
  /// How strongly its slope lights or shades it.
  float relief = 0;
  /// A function's, in a heat map.
  double value = 0;
};

/// It is called from any thread between pieces of work, and may throw to stop it.
using Poll = std::function<void()>;

struct MapSource {
  /// Fills in a spot for each block of a box, in a sampler's order. A view from above ignores the box's one y.
  /// It is called from any thread.
  std::function<void(const Box& box, std::span<Spot> spots)> survey;
  /// Text for the file, once all is surveyed.
  std::function<std::string()> legend;
};

/// Throws `UsageError` past the limit.
void checkPictureSize(int64_t width, int64_t height);

void writeMap(
    const std::filesystem::path& output, const Box& pixels, const MapSource& source, const Poll& poll = [] {});
void drawMap(
    const PngWriter::Sink& sink, const Box& pixels, const MapSource& source, const Poll& poll,
    const std::function<void()>& afterRow = [] {});

/// An upright picture. The columns have one y each, which is ignored, and are best in order along a line.
void drawSection(
    const PngWriter::Sink& sink, std::span<const Position> columns, const Extent& rows, const MapSource& source,
    const Poll& poll = [] {});

/// 16 bits for each height, as a PNG or else raw, with the low byte first. Returns how to read them.
std::string writeHeightLevels(const std::filesystem::path& output, bool isPng, const Box& pixels,
                              const MapSource& source, const WorldShape& shape);

}  // namespace tuff::tools
