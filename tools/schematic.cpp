#include "tools/schematic.h"

#include <fmt/format.h>
#include <zlib.h>
#include <numeric>
#include "tools/large_vector.h"
#include "tools/output_file.h"

namespace tuff::tools {
namespace {

constexpr size_t kMaxSchematicBlocks = size_t{1} << 27;
/// That of 1.19, the first game that Tuff reads. WorldEdit brings older schematics up to date, and may refuse newer
/// ones.
constexpr int32_t kDataVersion = 3105;

/// The game's binary format. Its numbers have their high byte first.
class NbtWriter {
 public:
  void open(std::string_view name) { begin(10, name); }
  void close() { bytes += '\0'; }
  void addShort(std::string_view name, int32_t value) { begin(2, name).number(value, 2); }
  void addInt(std::string_view name, size_t value) { begin(3, name).number(value, 4); }
  void addBytes(std::string_view name, std::string_view data) { begin(7, name).number(data.size(), 4).bytes += data; }
  void addInts(std::string_view name, std::initializer_list<int32_t> values) {
    begin(11, name).number(values.size(), 4);
    for (int32_t value : values) number(value, 4);
  }

  std::string bytes;

 private:
  NbtWriter& begin(int tag, std::string_view name) {
    if (name.size() > INT16_MAX) throw UsageError("a block's name is too long for a schematic");
    number(tag, 1).number(name.size(), 2).bytes += name;
    return *this;
  }
  NbtWriter& number(uint64_t value, int length) {
    while (length-- > 0) bytes += static_cast<char>(value >> (8 * length));
    return *this;
  }
};

std::string gzipped(std::string bytes) {
  z_stream stream{};
  constexpr int kWindowWithGzipHeader = 15 + 16;
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kWindowWithGzipHeader, 8, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  LargeVector<char> packed(deflateBound(&stream, bytes.size()));
  stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  const int status = deflate(&stream, Z_FINISH);
  deflateEnd(&stream);
  check(status == Z_STREAM_END, "the bound leaves room");
  return {packed.data(), stream.total_out};
}

}  // namespace

void writeSchematic(const std::filesystem::path& output, const TileLayer& blocks, const Box& area) {
  const Box box{area.x, blocks.rows.value(), area.z};
  if (std::max(box.x.size, box.z.size) > INT16_MAX || box.volume() > kMaxSchematicBlocks) {
    throw UsageError(
        fmt::format("a schematic may have {} blocks, such as 512 each way, and be {} wide; lower --size, or give --y",
                    kMaxSchematicBlocks, INT16_MAX));
  }
  LargeVector<BlockId> ids(box.volume());
  blocks.fill(box.x, box.z, reinterpret_cast<std::byte*>(ids.data()));

  // Only the blocks that are there are listed, since WorldEdit objects to any that its game lacks.
  std::vector<BlockId> listed;
  std::vector<int32_t> places(blocks.palette.size(), -1);
  std::vector<std::string> levels(box.y.size);
  for (const BlockId* id = ids.data(); id != ids.data() + ids.size();) {
    for (std::string& level : levels) {
      if (places[*id] < 0) {
        places[*id] = static_cast<int32_t>(listed.size());
        listed.push_back(*id);
      }
      int32_t place = places[*id++];
      for (; place > 127; place >>= 7) level += static_cast<char>(place | 128);
      level += static_cast<char>(place);
    }
  }
  ids = LargeVector<BlockId>();

  NbtWriter nbt;
  nbt.open("Schematic");
  nbt.addInt("Version", 2);
  nbt.addInt("DataVersion", kDataVersion);
  nbt.open("Metadata");
  nbt.close();
  nbt.addShort("Width", box.x.size);
  nbt.addShort("Height", box.y.size);
  nbt.addShort("Length", box.z.size);
  nbt.addInts("Offset", {box.x.origin, box.y.origin, box.z.origin});
  nbt.addInt("PaletteMax", listed.size());
  nbt.open("Palette");
  for (BlockId id : listed) nbt.addInt(blocks.palette[id], places[id]);
  nbt.close();
  nbt.addBytes("BlockData", std::accumulate(levels.begin(), levels.end(), std::string()));
  nbt.close();
  levels.clear();
  writeFile(output, gzipped(std::move(nbt.bytes)));
}

}  // namespace tuff::tools
