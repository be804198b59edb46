#pragma once

#include <string_view>
#include <vector>

#include "jit/target.h"

namespace tuff::jit {

/// A system that libraries can be made for.
struct Platform {
  /// This one if `name` is empty. Throws `BadArgument`.
  static Platform named(const std::string& name);

  /// The kinds of processor that a library carries kernels for, from the least demanding. `cpus` is a list with commas,
  /// or empty for the usual ones. Throws `BadArgument`.
  std::vector<Target> targets(const std::string& cpus) const;
  /// One of the objects that were built with Tuff for it.
  std::string_view part(std::string_view name) const;

  std::string triple;
};

}  // namespace tuff::jit
