#pragma once

#include "tools/large_vector.h"
#include "tools/resuming.h"
#include "tools/tile_layer.h"

namespace tuff::tools {

/// The tiles of an area on disk, and their manifest. Its members throw `InputError`.
class TileFolder {
 public:
  /// `layer` must outlive it. It touches nothing yet.
  TileFolder(std::filesystem::path path, const TileLayer& layer, const Box& area, int32_t side, Description sources);

  const Description& manifest() const { return manifest_; }
  uint64_t tiles() const { return xs_.size() * zs_.size(); }
  size_t columnsOf(uint64_t tile) const { return boxOf(tile).columns(); }

  /// Makes the folder, or checks that it holds the same work, and clears away what a killed run left.
  void claim();
  bool has(uint64_t tile) const;
  /// Any thread of any process may call this, once one has claimed the folder.
  void write(uint64_t tile) const;
  /// Makes a tile that it has once more, and refuses the folder if that differs.
  void verify(uint64_t tile) const;
  void writeManifest(bool isComplete) const;

 private:
  Box boxOf(uint64_t tile) const { return {xs_[tile % xs_.size()], {}, zs_[tile / xs_.size()]}; }
  std::filesystem::path pathOf(const Box& tile) const;
  std::string headerOf(const Box& tile) const;
  LargeVector<std::byte> bytesOf(const Box& tile) const;

  std::filesystem::path path_;
  const TileLayer& layer_;
  std::vector<Extent> xs_;
  std::vector<Extent> zs_;
  Description manifest_;
  std::optional<Claim> claim_;
};

}  // namespace tuff::tools
