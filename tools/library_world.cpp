#include "tools/library_world.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "frontend/diagnostic.h"
#include "jit/aot/linker.h"
#include "runtime/gpu_frame.h"
#include "runtime/handles.h"
#include "tuff/tuff.hpp"

namespace tuff::tools {
namespace {

tuff_box toHost(const Box& box) { return std::bit_cast<tuff_box>(box); }

std::vector<tuff_position> toHost(std::span<const Position> positions) {
  std::vector<tuff_position> copies(positions.size());
  std::ranges::transform(positions, copies.begin(), std::bit_cast<tuff_position, Position>);
  return copies;
}

std::vector<std::string> fromHost(const tuff_names& names) { return {names.items, names.items + names.count}; }

class LibrarySampler final : public Sampler {
 public:
  LibrarySampler(host::Sampler sampler, const char* function, Query query, bool isOnGpu)
      : sampler_(std::move(sampler)),
        function_(function),
        view_(query == Query::Points ? TUFF_VIEW_POINT : TUFF_VIEW_CHUNK),
        width_(isOnGpu ? usualWidthOnGpu(goalOf(query)) : kUsualWidth) {}

  int32_t usualWidth() const override { return width_; }

  void points(std::span<const Position> positions, std::span<double> out) override {
    sampler_.points(toHost(positions), out, view_, function_);
  }
  void values(const Box& box, std::span<double> out) override { sampler_.grid(toHost(box), out, function_); }
  void solid(const Box& box, std::span<uint64_t> out) override { sampler_.solid(toHost(box), out, function_); }
  void heights(const Box& box, std::span<int32_t> out) override { sampler_.heights(toHost(box), out, function_); }
  void evaluate(std::span<const Position> /*positions*/, Table& /*inputs*/, Table& /*results*/) override {
    throw InternalError("a library's functions take no inputs");
  }

 private:
  host::Sampler sampler_;
  const char* function_;
  tuff_view view_;
  int32_t width_;
};

class LibraryBiomes final : public BiomeLookup {
 public:
  explicit LibraryBiomes(host::Sampler sampler) : sampler_(std::move(sampler)) {}

  void points(std::span<const Position> cells, std::span<BiomeId> out) override {
    sampler_.biomeCells(toHost(cells), out);
  }
  void box(const Box& cells, std::span<BiomeId> out) override { sampler_.biomeGrid(toHost(cells), out); }

 private:
  host::Sampler sampler_;
};

class LibraryChunks final : public ChunkSource {
 public:
  LibraryChunks(host::Sampler sampler, const WorldFacts& facts) : sampler_(std::move(sampler)), facts_(facts) {}

  void generate(const Box& area, const std::function<void(const Chunk&)>& take) override {
    const tuff_area chunks{area.x.origin / kChunkWidth, area.z.origin / kChunkWidth, area.x.size / kChunkWidth,
                           area.z.size / kChunkWidth};
    sampler_.visitChunks(stageOf(facts_.reach), chunks, [&](const tuff_chunk& chunk) { take(copyOf(chunk)); });
  }

 private:
  const Chunk& copyOf(const tuff_chunk& view) {
    const int32_t height = facts_.shape.height;
    chunk_.origin = {view.x * kChunkWidth, facts_.shape.minY, view.z * kChunkWidth};
    chunk_.sections.resize(height / kChunkWidth);
    for (const tuff_section* given = view.sections; Section & section : chunk_.sections) {
      section.palette.assign(given->palette, given->palette + given->palette_size);
      section.planes.resize(given->plane_count);
      for (size_t bit = 0; bit < section.planes.size(); ++bit)
        std::copy_n(given->planes + bit * kChunkColumns, kChunkColumns, section.planes[bit].begin());
      ++given;
    }
    std::copy_n(view.world_surface, kChunkColumns, chunk_.worldSurface.begin());
    std::copy_n(view.ocean_floor, kChunkColumns, chunk_.oceanFloor.begin());
    chunk_.biomes.assign(view.biomes, view.biomes + (view.biomes != nullptr ? kQuartWidth * height : 0));
    return chunk_;
  }

  host::Sampler sampler_;
  const WorldFacts& facts_;
  Chunk chunk_;
};

class LibraryWorld final : public WorldSource {
 public:
  LibraryWorld(const std::filesystem::path& path, Reach reach, const std::optional<std::string>& function)
      : place_(frontend::locationOfFile(path)),
        library_(dlopen(absolute(path).c_str(), RTLD_NOW), dlclose),
        world_(findOpener()) {
    const tuff_info& info = world_.info();
    if (stageOf(reach) > info.last_stage)
      throw frontend::InputError(place_, "the library was compiled without this stage", "compile it without --stage");
    const std::vector<std::string> functions = fromHost(info.functions);
    function_ = function.value_or(functions[0]);
    if (std::ranges::none_of(functions, std::bind_front(namesOneFunction, function_))) {
      throw frontend::InputError(
          place_, fmt::format("the library has no function '{}'", function_),
          fmt::format("it has {}; 'tuff compile --with' adds others", fmt::join(functions, ", ")));
    }
    if (hasFluids(reach) && !namesOneFunction(function_, functions[0]))
      throw frontend::InputError(place_, fmt::format("the library's chunks are made from {}", functions[0]),
                                 "leave out --function");

    facts_ = {.reach = reach,
              .shape = {info.min_y, info.height, {info.cell_width, info.cell_height}, info.filled_height < info.height},
              .seaLevel = info.sea_level,
              .stone = info.default_block,
              .fluid = info.default_fluid,
              .game = info.game};
    for (const std::string& block : fromHost(info.blocks)) facts_.blocks.push_back(BlockState::ofDescription(block));
    if (hasBiomes(reach)) biomes_ = fromHost(info.biomes);
  }

  const WorldFacts& facts() const override { return facts_; }
  std::span<const std::string> biomeNames() const override { return biomes_; }
  std::unique_ptr<Sampler> makeSampler(Query query, int64_t seed) const override {
    return std::make_unique<LibrarySampler>(world_.seed(seed), function_.c_str(), query,
                                            world_.info().processor == kGpuName);
  }
  std::unique_ptr<ChunkSource> makeGenerator(int64_t seed) const override {
    return std::make_unique<LibraryChunks>(world_.seed(seed), facts_);
  }
  std::unique_ptr<BiomeLookup> makeBiomeLookup(int64_t seed) const override {
    return std::make_unique<LibraryBiomes>(world_.seed(seed));
  }

 private:
  using Opener = tuff_status (*)(tuff_world**, tuff_error*);

  Opener findOpener() const {
    if (!library_) {
      throw frontend::InputError(place_, "cannot load the library, which may be for another --target",
                                 fmt::format("the loader says: {}", dlerror()));
    }
    return reinterpret_cast<Opener>(dlsym(library_.get(), fmt::format("{}_open", kDefaultPrefix).c_str()));
  }

  frontend::Location place_;
  std::unique_ptr<void, int (*)(void*)> library_;
  host::World world_;
  std::string function_;
  WorldFacts facts_;
  std::vector<std::string> biomes_;
};

/// The loader would crash on a file that was cut short, and would run any other library's code.
void requireWorldLibrary(const std::filesystem::path& path) {
  if (!jit::exportsSymbol(path, fmt::format("{}_open", kDefaultPrefix)))
    throw frontend::InputError(frontend::locationOfFile(path), "this is not a whole library from 'tuff compile'",
                               "compile it again");
}

}  // namespace

std::unique_ptr<WorldSource> openLibrary(const std::filesystem::path& path, Reach reach,
                                         const std::optional<std::string>& function) {
  requireWorldLibrary(path);
  return std::make_unique<LibraryWorld>(path, reach, function);
}

}  // namespace tuff::tools
