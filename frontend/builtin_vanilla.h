#pragma once

#include "frontend/resources.h"

namespace tuff::frontend {

/// Adds a layer with what scripts and small packs need of vanilla when there is no game to read it from: the parameters
/// of its noises, and the functions `y`, `zero`, `shift_x` and `shift_z`.
void addBuiltInVanilla(Resources& resources);

}  // namespace tuff::frontend
