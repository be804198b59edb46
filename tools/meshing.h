#pragma once

#include "mesh/mesh.h"
#include "tools/colours.h"
#include "tools/commands.h"
#include "tools/session.h"

namespace tuff::tools {

inline mesh::Tint tintOf(const Colour& colour) {
  const auto [red, green, blue] = roundedRgb(colour);
  return {red, green, blue, 255};
}

/// A region's blocks, in the colours of maps.
mesh::BlockStore storeBlocks(const WorldSource& world, int64_t seed, const Box& blocks, Sight sight = Sight::All);

/// Loads and compiles what a mesh needs. A biome's rule is otherwise compiled when it is first met.
class Mesher {
 public:
  Mesher(const CommonOptions& common, const MeshOptions& options, bool compilesAllRules);
  std::vector<mesh::Piece> run();

 private:
  MeshOptions options_;
  std::optional<WorldSession> blocks_;
  std::optional<Session> density_;
};

}  // namespace tuff::tools
