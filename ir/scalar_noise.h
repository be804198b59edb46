// The noise formulas on plain numbers, one position at a time.
#pragma once

#include <span>

#include "runtime/noise.h"

namespace tuff::ir {

double sumLayers(std::span<const SeededLayer> layers, double x, double y, double z);
double endIslands(const SeededLayer& lattice, double blockX, double blockZ);

}  // namespace tuff::ir
