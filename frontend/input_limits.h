// Input past these limits is refused. All are far above what published packs need.
#pragma once

#include <cstddef>

namespace tuff::frontend {

constexpr size_t kMaxFileBytes = size_t{64} << 20;
constexpr size_t kMaxFileValues = 2'000'000;
/// For all the files that are read, once unpacked.
constexpr size_t kMaxTotalBytes = size_t{512} << 20;
constexpr size_t kMaxTotalValues = 10'000'000;
constexpr size_t kMaxArchiveEntries = 1'000'000;
/// The server's jar holds the game as one file.
constexpr size_t kMaxInnerJarBytes = size_t{256} << 20;
/// Objects and lists inside one another, in one file or Lua table. Chains of references have no limit.
constexpr size_t kMaxNesting = 512;
constexpr size_t kMaxOctaves = 256;
constexpr int kMaxCellSize = 4096;
/// For a script that builds a graph, unless it is trusted.
constexpr size_t kMaxNodes = 1'000'000;
constexpr size_t kMaxScriptBytes = size_t{512} << 20;
constexpr int kMaxScriptSeconds = 10;
/// Rules and conditions of one surface or material rule, with each use of an id counted in full.
constexpr size_t kMaxRuleParts = 100'000;
/// Kinds of block, and of biome, in one world.
constexpr size_t kMaxPalette = 10'000;
/// For all the height images that are loaded, and for the file of each.
constexpr size_t kMaxImageSamples = size_t{1} << 27;
constexpr size_t kMaxImageBytes = size_t{1} << 30;
constexpr float kMaxImageSample = 1e30F;
/// `find_top_surface` in the density of another: each level multiplies the work.
constexpr int kMaxSearchNesting = 3;

}  // namespace tuff::frontend
