#pragma once

#include "tools/map_writer.h"
#include "tools/session.h"

namespace tuff::tools {

/// The values that a heat map's colours span.
struct HeatRange {
  double least = 0;
  double greatest = 1;

  /// All but the rarest extremes of a thin sample of a box. If that has both signs, 0 is in the middle.
  static HeatRange fitting(Sampler& values, const Box& box);

  Colour colourOf(double value) const;
  /// Evenly spaced values, from the least to the greatest.
  std::vector<double> marks() const;
};

/// At each block: a function's value. `values` must outlive the result.
MapSource heatLayer(ThreadSamplers& values, const HeatRange& range);

}  // namespace tuff::tools
