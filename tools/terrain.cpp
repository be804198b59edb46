#include "tools/terrain.h"

#include <fmt/format.h>

#include <tbb/parallel_for.h>

#include <algorithm>

#include "tools/layers.h"

namespace tuff::tools {
namespace {

constexpr size_t kPointsTogether = 1024;
/// A thread takes a square of this many columns each way, which is a tile of the usual cells.
constexpr int32_t kSquare = 64;

std::vector<size_t> shapeOf(std::initializer_list<Extent> extents) {
  std::vector<size_t> shape;
  for (const Extent& extent : extents) shape.push_back(extent.size);
  return shape;
}

}  // namespace

Terrain::Terrain(const CommonOptions& options, frontend::World world, ir::Graph function, VolumeLowerer lowerVolume,
                 std::function<void()> poll)
    : options_(options),
      world_(std::move(world)),
      function_(std::move(function)),
      lowerVolume_(std::move(lowerVolume)),
      poll_(std::move(poll)) {
  // It points into a definition that the script may replace.
  world_.settings.reset();
}

void Terrain::reseed(int64_t seed) {
  seed_ = seed;
  samplers_.clear();
}

ThreadSamplers& Terrain::samplersFor(Goal goal) {
  if (!engines_.contains(goal)) engines_.try_emplace(goal, function_, engineOptions(options_, goal));
  return samplers_.try_emplace(goal, engines_.at(goal), seed_).first->second;
}

SampleArray Terrain::points(std::span<const Position> positions) {
  ThreadSamplers& samplers = samplersFor(Goal::Points);
  SampleArray::Values out(positions.size());
  tbb::parallel_for(size_t{0}, positions.size(), kPointsTogether, [&](size_t first) {
    poll_();
    const size_t count = std::min(kPointsTogether, positions.size() - first);
    samplers.local().points(positions.subspan(first, count), std::span(out).subspan(first, count));
  });
  return {{positions.size()}, std::move(out)};
}

template <class T>
void Terrain::sampleBox(Goal goal, const Box& box, size_t perColumn, void (Sampler::*sample)(const Box&, std::span<T>),
                        SampleArray& array) {
  if (!box.isValid()) {
    throw frontend::InputError(
        {}, fmt::format("sizes and steps must be positive, and coordinates within ±{}", kCoordinateLimit));
  }
  if (box.y.size > 1'000'000)
    throw frontend::InputError({}, "the array would be over a million blocks high", "sample it in pieces");
  std::optional<Engine> volumeEngine;
  std::optional<ThreadSamplers> volumeSamplers;
  ThreadSamplers& samplers =
      lowerVolume_
          ? volumeSamplers.emplace(volumeEngine.emplace(lowerVolume_(box), engineOptions(options_, goal)), seed_)
          : samplersFor(goal);
  LargeVector<T> out = array.takeMemory<T>(box.columns(), perColumn);
  tbb::enumerable_thread_specific<std::vector<T>> pieces;
  // A map is quickest in whole lines, which need no copying.
  const int32_t width = goal == Goal::Values && box.y.size == 1 ? kSquare * kSquare : kSquare;
  const int64_t across = (box.x.size + width - 1) / width;
  tbb::parallel_for(int64_t{0}, across * ((box.z.size + kSquare - 1) / kSquare), [&](int64_t square) {
    poll_();
    const auto x = static_cast<int32_t>(square % across * width);
    const auto z = static_cast<int32_t>(square / across * kSquare);
    const Box part{box.x.slice(x, width), box.y, box.z.slice(z, kSquare)};
    const auto destination = [&](size_t line) { return &out[((z + line) * box.x.size + x) * perColumn]; };
    if (across == 1) return (samplers.local().*sample)(part, {destination(0), part.columns() * perColumn});
    std::vector<T>& piece = pieces.local();
    piece.resize(part.columns() * perColumn);
    (samplers.local().*sample)(part, piece);
    const size_t length = part.x.size * perColumn;
    for (int32_t line = 0; line < part.z.size; ++line) std::copy_n(&piece[line * length], length, destination(line));
  });
  array.data = std::move(out);
}

void Terrain::values(const Box& box, SampleArray& array) {
  sampleBox(Goal::Values, box, box.y.size, &Sampler::values, array);
  array.shape = shapeOf({box.z, box.x, box.y});
}

void Terrain::solid(const Box& box, SampleArray& array) {
  sampleBox(Goal::Solid, box, box.wordsPerColumn(), &Sampler::solid, array);
  array.shape = shapeOf({box.z, box.x, box.y});
}

void Terrain::heights(const Box& box, SampleArray& array) {
  sampleBox(Goal::Solid, box, 1, &Sampler::heights, array);
  array.shape = shapeOf({box.z, box.x});
}

void Terrain::render(const RenderOptions& options) {
  writeMap(options.output, options.area.pixels(), heightLayer(samplersFor(Goal::Solid), world_), poll_);
}

}  // namespace tuff::tools
