// Each command prints its results to standard output, and throws for bad input or usage.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tools/heat_map.h"
#include "tools/library_world.h"
#include "tools/map_writer.h"
#include "tools/session.h"

namespace tuff::tools {

struct EvalOptions {
  frontend::View view = frontend::View::Chunk;
  /// Without any, positions are read from standard input.
  std::vector<Position> positions;
};
void evalCommand(const CommonOptions& common, const EvalOptions& options);

struct BiomeOptions {
  /// Without any, positions are read from standard input.
  std::vector<Position> positions;
};
void biomeCommand(const CommonOptions& common, const BiomeOptions& options);

struct LocateOptions {
  std::string biome;
  int32_t x = 0;
  /// By default the sea's.
  std::optional<int32_t> y;
  int32_t z = 0;
  int32_t radius = 6400;
  int32_t step = kQuartWidth;
};
void locateCommand(const CommonOptions& common, const LocateOptions& options);

struct ChunkOptions {
  Reach stage = Reach::Solid;
  bool json = false;
  int32_t x = 0;
  int32_t z = 0;
};
void chunkCommand(const CommonOptions& common, const ChunkOptions& options);

enum class BenchStage : uint8_t { Density, Solid, Heights, Points, Noise, Surface, Biomes, Mesh };
struct BenchOptions {
  BenchStage stage = BenchStage::Solid;
  int32_t side = 16;
  int32_t stride = 1;
  bool json = false;
};
void benchCommand(const CommonOptions& common, const BenchOptions& options);

struct IrOptions {
  Goal goal = Goal::Values;
  frontend::View view = frontend::View::Chunk;
  std::string after = "fold";
  bool llvm = false;
  bool assembly = false;
};
void irCommand(const CommonOptions& common, const IrOptions& options);
std::string showCode(const ir::Graph& function, const CommonOptions& common, const IrOptions& options);

enum class Layer : uint8_t { Height, Terrain, Biomes, Function };
struct Slice {
  char axis = 'y';
  int32_t at = 0;
};
struct RenderOptions {
  std::filesystem::path output = "terrain.png";
  Area area;
  /// By default heights, or a heat map where those of a named function would show nothing.
  std::optional<Layer> layer;
  /// Terrain is shown up to it, and the other layers at it.
  std::optional<int32_t> y;
  std::optional<Slice> slice;
  std::optional<HeatRange> range;
  bool has16Bits = false;
  /// The source that the last one is compared with.
  std::optional<std::filesystem::path> other;
};
void renderCommand(const CommonOptions& common, const RenderOptions& given);

struct ExplainOptions {
  bool json = false;
  bool graphviz = false;
};
void explainCommand(const CommonOptions& common, const ExplainOptions& options);

struct MeshOptions {
  std::filesystem::path output;
  Area area{.width = 256, .length = 256};
  RowChoice rows;
  Reach stage = Reach::Surface;
  bool isBlocky = false;
  bool isClosed = false;
  int32_t levels = 1;
};
void meshCommand(const CommonOptions& common, const MeshOptions& options);

struct ServeOptions {
  /// By default, any that is free.
  int32_t port = 0;
};
void serveCommand(const CommonOptions& common, const ServeOptions& options);

struct RunOptions {
  std::string script;
  std::vector<std::string> arguments;
};
void runCommand(const CommonOptions& common, const RunOptions& options);

struct SearchOptions : RunOptions {
  int64_t first = 0;
  int64_t last = 0;
  /// 0 for none.
  int32_t limit = 0;
  /// Without it, seeds go to standard output.
  std::filesystem::path output;
};
void searchCommand(const CommonOptions& given, const SearchOptions& options);

struct GenerateOptions {
  enum class Layer : uint8_t { Heights, Biomes, Solid, Blocks, Function };

  std::filesystem::path output;
  Area area;
  RowChoice rows;
  std::optional<Layer> layer;
  std::optional<Reach> stage;
  /// 0 for one that suits the layer.
  int32_t tile = 0;
};
void generateCommand(const CommonOptions& given, const GenerateOptions& options);

struct ReplOptions {};
void replCommand(const CommonOptions& common, const ReplOptions& options);

struct ExportOptions {
  std::filesystem::path output;
  std::optional<std::string> id;
  std::optional<std::string> from;
};
void exportCommand(const CommonOptions& common, const ExportOptions& options);

struct CompileOptions {
  std::filesystem::path output;
  std::string prefix{kDefaultPrefix};
  /// This machine's by default.
  std::string target;
  Reach stage = Reach::Surface;
  std::vector<std::string> others;
};
void compileCommand(const CommonOptions& common, const CompileOptions& options);

struct CheckOptions {
  bool json = false;
  std::optional<std::string> which;
};

/// Thrown for bad input that has been reported already.
struct Reported : std::exception {};

void checkCommand(const CommonOptions& common, const CheckOptions& options);

}  // namespace tuff::tools
