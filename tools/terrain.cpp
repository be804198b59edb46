#include "tools/terrain.h"

#include <fmt/format.h>

#include <tbb/parallel_for.h>

#include <algorithm>

#include "tools/layers.h"
#include "tools/survey.h"

namespace tuff::tools {
namespace {

constexpr size_t kPointsTogether = 1024;

std::vector<size_t> shapeOf(std::initializer_list<Extent> extents) {
  std::vector<size_t> shape;
  for (const Extent& extent : extents) shape.push_back(extent.size);
  return shape;
}

}  // namespace

Terrain::Terrain(const CommonOptions& options, frontend::World world, ir::Graph function, VolumeLowerer lowerVolume,
                 std::function<void()> poll, const int64_t& usualSeed)
    : seed(usualSeed),
      options_(options),
      world_(std::move(world)),
      function_(std::move(function)),
      lowerVolume_(std::move(lowerVolume)),
      poll_(std::move(poll)) {
  // It points into a definition that the script may replace.
  world_.settings.reset();
}

ThreadSamplers& Terrain::samplersFor(Goal goal) {
  if (seed.update()) samplers_.clear();
  if (!engines_.contains(goal)) engines_.try_emplace(goal, function_, engineOptions(options_, goal));
  return samplers_.try_emplace(goal, engines_.at(goal), seed.value()).first->second;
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
          ? volumeSamplers.emplace(volumeEngine.emplace(lowerVolume_(box), engineOptions(options_, goal)), seed.value())
          : samplersFor(goal);
  LargeVector<T> out = array.takeMemory<T>(box.columns(), perColumn);
  sampleInPieces(samplers, sample, box, perColumn, out.data(), poll_);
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
