#pragma once

#include <map>

#include "ir/schedule.h"

namespace tuff::ir {

/// A noise at a corner lies within `error` of a result of `Stage::Estimates`.
struct Estimate {
  uint32_t result = 0;
  double error = 0;
};

/// By node of the corner stage.
using Estimates = std::map<Id, Estimate>;

/// Where a few layers carry most of the weight of a corner's noise, adds their sum to `Stage::Estimates`. Heavy layers
/// tend to be the smooth ones, and so the cheapest.
Estimates addEstimates(Schedule& schedule);

}  // namespace tuff::ir
