#include <fmt/format.h>

#include <deque>

#include "tools/commands.h"
#include "tools/meshing.h"
#include "tools/output_file.h"
#include "tools/stopwatch.h"

namespace tuff::tools {
namespace {

constexpr int32_t kMaxLevels = 8;

void writeMesh(const std::filesystem::path& output, std::span<const mesh::Piece> pieces) {
  const bool isObj = frontend::extensionOf(output) == ".obj";
  std::deque<OutputFile> files;
  for (size_t level = 0; level < (isObj ? pieces[0].levels.size() : 1); ++level) {
    OutputFile& file = files.emplace_back(
        level == 0 ? output : std::filesystem::path(output).replace_extension(fmt::format(".lod{}.obj", level)));
    isObj ? mesh::writeObj(pieces, level, file.stream())
          : mesh::writeGltf(pieces, frontend::extensionOf(output) == ".glb", file.stream());
  }
  for (OutputFile& file : files) file.commit();
}

}  // namespace

void meshCommand(const CommonOptions& common, const MeshOptions& options) {
  const std::string extension = frontend::extensionOf(options.output);
  if (extension != ".glb" && extension != ".gltf" && extension != ".obj")
    throw UsageError("the name after -o must end in .glb, .gltf or .obj");
  if (options.levels > kMaxLevels) throw UsageError(fmt::format("--levels may be at most {}", kMaxLevels));
  Mesher mesher(common, options, /*compilesAllRules=*/false);
  const Stopwatch stopwatch;
  const std::vector<mesh::Piece> pieces = mesher.run();
  const double seconds = stopwatch.seconds();
  if (pieces.empty())
    throw frontend::InputError({}, "the area has no surface",
                               "try another --center or --y, or --closed if it is all solid");
  writeMesh(options.output, pieces);

  std::vector<size_t> triangles(options.levels);
  for (const mesh::Piece& piece : pieces) {
    for (size_t level = 0; level < triangles.size(); ++level) triangles[level] += piece.levels[level].size() / 3;
  }
  fmt::print(stderr, "wrote {}: {} triangles, made in {:.0f} ms\n",
             absolute(options.output).lexically_normal().string(), fmt::join(triangles, ", "), 1e3 * seconds);
}

}  // namespace tuff::tools
