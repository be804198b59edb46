#include "tools/tile_folder.h"

#include <fstream>
#include "tools/npy.h"
#include "tools/output_file.h"

namespace tuff::tools {
namespace {

constexpr const char* kManifestName = "manifest.json";

Description describeExtent(const Extent& extent) {
  return {{"origin", extent.origin}, {"size", extent.size}, {"step", extent.step}};
}

void makeFolder(const std::filesystem::path& path) {
  std::error_code error;
  create_directories(path, error);
  if (error) throw frontend::InputError(frontend::locationOfFile(path), "cannot make the folder: " + error.message());
}

void removeTemporaries(const std::filesystem::path& folder) {
  std::error_code absent;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder, absent)) {
    if (OutputFile::isTemporary(file)) remove(file);
  }
}

}  // namespace

TileFolder::TileFolder(std::filesystem::path path, const TileLayer& layer, const Box& area, int32_t side,
                       Description sources)
    : path_(std::move(path)),
      layer_(layer),
      xs_(alignedPieces(area.x, side)),
      zs_(alignedPieces(area.z, side)),
      manifest_(std::move(sources)) {
  manifest_["area"] = {{"x", describeExtent(area.x)},
                       {"y", layer.rows ? describeExtent(*layer.rows) : Description()},
                       {"z", describeExtent(area.z)}};
  manifest_["tile"] = side;
  manifest_["dtype"] = layer.type;
  manifest_["palette"] = layer.palette;
}

void TileFolder::claim() {
  makeFolder(path_);
  claim_.emplace(path_);
  const std::string remedy = "give -o a new folder, or resume with the sources and options of the first run";
  if (const std::filesystem::path file = path_ / kManifestName; exists(file)) {
    requireSameWork(file, frontend::readFile(file), manifest_, remedy);
  } else if (!std::ranges::all_of(std::filesystem::directory_iterator(path_), OutputFile::isTemporary)) {
    throw frontend::InputError(frontend::locationOfFile(path_), "the folder has other files, and no manifest.json",
                               "give -o a new or an empty folder");
  }
  removeTemporaries(path_);
  for (const Extent& row : zs_) removeTemporaries(pathOf({.z = row}).parent_path());
}

bool TileFolder::has(uint64_t tile) const {
  const Box box = boxOf(tile);
  std::error_code absent;
  return file_size(pathOf(box), absent) == headerOf(box).size() + box.columns() * layer_.columnBytes();
}

void TileFolder::write(uint64_t tile) const {
  if (!exists(path_ / kManifestName)) {
    throw frontend::InputError(frontend::locationOfFile(path_), "the manifest is not here",
                               "under mpirun, every machine must share this folder");
  }
  const Box box = boxOf(tile);
  const LargeVector<std::byte> bytes = bytesOf(box);
  makeFolder(pathOf(box).parent_path());
  OutputFile file(pathOf(box));
  file.stream() << headerOf(box);
  file.write(bytes.data(), bytes.size());
  file.flushToDisk();
  file.commit();
}

void TileFolder::verify(uint64_t tile) const {
  const Box box = boxOf(tile);
  const LargeVector<std::byte> bytes = bytesOf(box);
  std::ifstream file(pathOf(box), std::ios::binary);
  file.ignore(std::ssize(headerOf(box)));
  if (!std::equal(std::istreambuf_iterator(file), {}, bytes.begin(), bytes.end(),
                  [](char stored, std::byte made) { return static_cast<std::byte>(stored) == made; }))
    throw frontend::InputError(
        frontend::locationOfFile(pathOf(box)), "this run would make another tile than is here",
        "the file, a file that a script reads, or Tuff's library has changed; give -o a new folder");
}

void TileFolder::writeManifest(bool isComplete) const {
  Description whole = manifest_;
  whole["complete"] = isComplete;
  OutputFile file(path_ / kManifestName);
  file.stream() << textOf(whole, 2) << '\n';
  file.flushToDisk();
  file.commit();
}

std::filesystem::path TileFolder::pathOf(const Box& tile) const {
  return path_ / fmt::format("z{}/x{}.npy", tile.z.origin, tile.x.origin);
}

std::string TileFolder::headerOf(const Box& tile) const {
  std::vector shape{static_cast<size_t>(tile.z.size), static_cast<size_t>(tile.x.size)};
  if (layer_.depth) shape.push_back(*layer_.depth);
  return npyHeader(layer_.type, shape);
}

LargeVector<std::byte> TileFolder::bytesOf(const Box& tile) const {
  LargeVector<std::byte> bytes(tile.columns() * layer_.columnBytes());
  layer_.fill(tile.x, tile.z, bytes.data());
  return bytes;
}

}  // namespace tuff::tools
