#pragma once

#include <span>

#include "jit/aot/platform.h"

namespace tuff::jit {

enum class LibraryKind : uint8_t { Shared, Static };

/// Links objects with the runtime. Only the C API and `exports` stay visible, so that nothing else can clash with
/// another world or with the host. Not for several threads at once.
std::string linkLibrary(const Platform& platform, LibraryKind kind, std::span<const std::string_view> objects,
                        std::span<const std::string> exports);

/// Whether a file is a whole shared library that defines the symbol.
bool exportsSymbol(const std::string& path, const std::string& name);

}  // namespace tuff::jit
