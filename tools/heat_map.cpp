#include "tools/heat_map.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tuff::tools {

HeatRange HeatRange::fitting(Sampler& values, const Box& box) {
  const auto thinned = [](const Extent& all) {
    constexpr int32_t kMostSamples = 48;
    const int32_t stride = (all.size + kMostSamples - 1) / kMostSamples;
    return Extent{all.origin, (all.size + stride - 1) / stride, all.step * stride};
  };
  const Box thin{thinned(box.x), thinned(box.y), thinned(box.z)};
  std::vector<double> samples(thin.volume());
  values.values(thin, samples);
  std::erase_if(samples, [](double value) { return !(std::abs(value) < 1e300); });
  if (samples.empty()) return {};
  std::ranges::sort(samples);
  const size_t skipped =
      samples[samples.size() / 100] < samples.rbegin()[std::ssize(samples) / 100] ? samples.size() / 100 : 0;
  const double least = samples[skipped];
  const double greatest = samples[samples.size() - 1 - skipped];
  if (least < greatest && (least >= 0 || greatest <= 0)) return {least, greatest};
  const double reach = std::max(std::abs(least), std::abs(greatest));
  return reach > 0 ? HeatRange{-reach, reach} : HeatRange{-1, 1};
}

Colour HeatRange::colourOf(double value) const {
  static constexpr std::array<uint32_t, 5> kAroundZero{0x1b3f85, 0x6fa3d4, 0xf7f4ea, 0xe0914a, 0x7a2810};
  static constexpr std::array<uint32_t, 5> kRising{0x1c1240, 0x2c5a8c, 0x259586, 0x86cc5a, 0xfaf0a0};
  constexpr Colour kNotANumber{255, 0, 255};
  return std::isnan(value)
             ? kNotANumber
             : colourAlong(least == -greatest ? kAroundZero : kRising, (value - least) / (greatest - least));
}

std::vector<double> HeatRange::marks() const {
  std::vector<double> values;
  for (double share : {0.0, 0.25, 0.5, 0.75, 1.0}) values.push_back(std::lerp(least, greatest, share));
  return values;
}

MapSource heatLayer(ThreadSamplers& values, const HeatRange& range) {
  const auto survey = [&values, range](const Box& box, std::span<Spot> spots) {
    std::vector<double> samples(spots.size());
    values.local().values(box, samples);
    std::ranges::transform(samples, spots.begin(),
                           [&](double value) { return Spot{.colour = range.colourOf(value), .value = value}; });
  };
  const auto legend = [range] {
    std::string text;
    for (double value : range.marks()) text += fmt::format("{} {:.4g}\n", hexOf(range.colourOf(value)), value);
    return text;
  };
  return {survey, legend};
}

}  // namespace tuff::tools
