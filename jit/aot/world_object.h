#pragma once

#include "jit/object_code.h"
#include "runtime/stored_world.h"

namespace tuff::jit {

/// The kernels of each of a world's functions, for one kind of processor.
struct VariantCode {
  Target target;
  std::vector<ObjectCode> functions;
};

/// An object that holds the recipe and the kernels' addresses, and defines a function of each name that opens them.
std::string emitWorldObject(const WorldRecipe& recipe, std::span<const VariantCode> variants, const GpuFunctions& onGpu,
                            std::span<const std::string> openers);

}  // namespace tuff::jit
