// Finds what is in any box, whatever its steps and however it lies on chunks.
#pragma once

#include <tbb/parallel_for.h>
#include "tools/large_vector.h"
#include "tools/map_writer.h"
#include "tools/session.h"

namespace tuff::tools {

/// Calls `take(chunk, x, z)` for each column of a box, by its places along the two axes.
void forEachColumnOfChunks(ChunkSource& generator, const WorldShape& shape, const Box& box, const Poll& poll,
                           const std::function<void(const Chunk&, int32_t x, int32_t z)>& take);

/// In a sampler's order. The box's rows must be in the world, with a step of 1.
void findBlocks(ChunkSource& generator, const WorldShape& shape, const Box& box, std::span<BlockId> out);

/// One thread's means of finding biomes, and the ground that they are on.
class BiomeSurveyor {
 public:
  BiomeSurveyor(const WorldSource& source, int64_t seed) : source_(source), seed_(seed), finder_(source, seed) {}

  /// In a sampler's order: at each block, or for a box of one row as `onGround` finds them.
  void find(const Box& box, bool isFromAbove, std::span<BiomeId> out);
  /// Or on the sea, whatever the box's y. Also gives the heights of the ground, of which any above `ceiling` is left
  /// out.
  std::vector<BiomeId> onGround(const Box& box, std::vector<int32_t>& heights, int32_t ceiling = kCoordinateLimit);

 private:
  const WorldSource& source_;
  int64_t seed_;
  BiomeFinder finder_;
  std::unique_ptr<Sampler> ground_;
};

/// The world must outlive them.
std::shared_ptr<PerThread<BiomeSurveyor>> makeSurveyors(const WorldSource& source, int64_t seed);

/// Fills the results of a box on all cores, with `fill(piece, its results)` for pieces of up to `width` by `length`
/// columns.
template <class T, class Fill>
void fillInPieces(const Box& box, int32_t width, int32_t length, size_t perColumn, T* out, Fill fill) {
  const int64_t across = (box.x.size + width - 1) / width;
  const int64_t count = across * ((box.z.size + length - 1) / length);
  if (count == 1) return fill(box, std::span(out, box.columns() * perColumn));
  tbb::enumerable_thread_specific<LargeVector<T>> pieces;
  tbb::parallel_for(int64_t{0}, count, [&](int64_t number) {
    const auto x = static_cast<int32_t>(number % across * width);
    const auto z = static_cast<int32_t>(number / across * length);
    const Box part{box.x.slice(x, width), box.y, box.z.slice(z, length)};
    const auto destination = [&](size_t line) { return &out[((z + line) * box.x.size + x) * perColumn]; };
    if (across == 1) return fill(part, std::span(destination(0), part.columns() * perColumn));
    LargeVector<T>& piece = pieces.local();
    piece.resize(part.columns() * perColumn);
    fill(part, std::span(piece));
    const size_t size = part.x.size * perColumn;
    for (int32_t line = 0; line < part.z.size; ++line) std::copy_n(&piece[line * size], size, destination(line));
  });
}

template <class T>
void sampleInPieces(
    ThreadSamplers& samplers, void (Sampler::*sample)(const Box&, std::span<T>), const Box& box, size_t perColumn,
    T* out, const Poll& poll = [] {}) {
  const int32_t length = samplers.local().usualWidth();
  // A map is quickest in whole lines, which need no copying.
  const int32_t width = std::is_same_v<T, double> && box.y.size == 1 ? length * length : length;
  fillInPieces(box, width, length, perColumn, out, [&](const Box& piece, std::span<T> results) {
    poll();
    (samplers.local().*sample)(piece, results);
  });
}

}  // namespace tuff::tools
