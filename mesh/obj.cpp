#include <fmt/compile.h>
#include <meshoptimizer.h>

#include "mesh/mesh.h"

namespace tuff::mesh {

void writeObj(std::span<const Piece> pieces, size_t level, std::ostream& out) {
  // Its numbers start at 1, and run on through the file.
  size_t firstVertex = 1;
  size_t firstNormal = 1;
  for (const Piece& piece : pieces) {
    std::vector<uint32_t> indices = piece.levels[level];
    std::vector<Vertex> used(piece.vertices.size());
    used.resize(meshopt_optimizeVertexFetch(used.data(), indices.data(), indices.size(), piece.vertices.data(),
                                            used.size(), sizeof(Vertex)));
    fmt::memory_buffer text;
    fmt::format_to(fmt::appender(text), "o {}\n", piece.name);
    for (const auto& [at, normal, tint] : used) {
      fmt::format_to(fmt::appender(text), FMT_COMPILE("v {} {} {} {:.3f} {:.3f} {:.3f}\n"), at[0], at[1], at[2],
                     tint[0] / 255.0, tint[1] / 255.0, tint[2] / 255.0);
      if (piece.hasNormals)
        fmt::format_to(fmt::appender(text), FMT_COMPILE("vn {} {} {}\n"), normal[0], normal[1], normal[2]);
    }
    for (size_t i = 0; i < indices.size(); ++i) {
      fmt::format_to(fmt::appender(text), FMT_COMPILE("{} {}"), i % 3 == 0 ? "f" : "", firstVertex + indices[i]);
      if (piece.hasNormals) fmt::format_to(fmt::appender(text), FMT_COMPILE("//{}"), firstNormal + indices[i]);
      if (i % 3 == 2) text.push_back('\n');
    }
    out.write(text.data(), static_cast<std::streamsize>(text.size()));
    firstVertex += used.size();
    firstNormal += piece.hasNormals ? used.size() : 0;
  }
}

}  // namespace tuff::mesh
