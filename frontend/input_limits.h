// Input past these limits is refused. All are far above what published packs need.
#pragma once

#include <cstddef>

namespace tuff::frontend {

constexpr size_t kMaxFileBytes = size_t{64} << 20;
/// The server's jar holds the game as one file.
constexpr size_t kMaxInnerJarBytes = size_t{256} << 20;
/// Objects and lists inside one another, in one file or Lua table. Chains of references have no limit.
constexpr size_t kMaxNesting = 512;
constexpr size_t kMaxOctaves = 256;
/// For a script that builds a graph, unless it is trusted.
constexpr size_t kMaxNodes = 1'000'000;
constexpr size_t kMaxScriptBytes = size_t{512} << 20;
constexpr int kMaxScriptSeconds = 10;
/// `find_top_surface` in the density of another: each level multiplies the work.
constexpr int kMaxSearchNesting = 3;

}  // namespace tuff::frontend
