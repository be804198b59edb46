// What a compiled library holds besides its code. Only the runtime that was linked with it ever reads it.
#pragma once

#include "runtime/gpu_program.h"
#include "runtime/world_source.h"

namespace tuff {

/// The kernels of all of a world's functions, for one kind of processor.
struct Variant {
  /// A level of x86-64, or `generic`.
  std::string processor;
  /// By `FunctionId`, without their entry points.
  std::vector<Program> programs;
};

/// These take the place of a variant's.
using GpuFunctions = std::map<FunctionId, GpuCode>;

/// A library's table has a place for each of these, by variant, function and stage.
inline constexpr std::array kEntryMembers{&Kernel::run, &Kernel::prepare, &Kernel::mixFaces};

constexpr size_t placeOfEntry(size_t program, size_t stage, size_t member) {
  return (program * kStageCount + stage) * kEntryMembers.size() + member;
}

/// The variants go from the least demanding to the most.
std::string storeWorld(const WorldRecipe& recipe, std::span<const Variant> variants, const GpuFunctions& onGpu);

/// With the last variant that this processor can run. Throws `Unavailable` if there is none, or no GPU
/// for a world that needs one.
std::unique_ptr<RecipeWorld> openStoredWorld(std::string_view stored, const Kernel::Entry* entries);

}  // namespace tuff
