#pragma once

#include "frontend/resources.h"

namespace tuff::frontend {

/// Adds a layer with what scripts and small packs need of vanilla when there is no game to read it from: the parameters
/// of its noises, and the functions `y`, `zero`, `shift_x` and `shift_z`.
void addBuiltInVanilla(Resources& resources);

/// The data format that added a vanilla noise, or 0 for one that is older or is not vanilla's.
int firstFormatOfNoise(std::string_view id);

}  // namespace tuff::frontend
