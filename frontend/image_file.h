#pragma once

#include <filesystem>

#include "runtime/program.h"

namespace tuff::frontend {

struct ImageFile {
  size_t width = 0;
  size_t height = 0;
  /// By row, from the top.
  Image image;
};

/// A grey PNG, whose samples go from 0 to 1 with no regard to gamma, or a `.npy` of two axes, as it is.
/// Throws `InputError`.
ImageFile readImageFile(const std::filesystem::path& path);

}  // namespace tuff::frontend
