// tuff.h with ownership and exceptions, for C++20. That header describes each call.
#pragma once

#include <exception>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "tuff.h"

namespace tuff::host {

class Error : public std::runtime_error {
 public:
  explicit Error(const tuff_error& error) : std::runtime_error(error.message), status(error.status) {}

  tuff_status status;
};

/// Calls a function of the C API with all but its last argument, and throws if it fails.
template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
  tuff_error error;
  if (function(arguments..., &error) != TUFF_OK) throw Error(error);
}

inline int64_t parseSeed(const std::string& text) {
  int64_t seed = 0;
  call(tuff_parse_seed, text.c_str(), &seed);
  return seed;
}

class Sampler {
 public:
  explicit Sampler(tuff_sampler* owned) : handle_(owned, tuff_release) {}
  tuff_sampler* get() const { return handle_.get(); }

  void points(std::span<const tuff_position> blocks, std::span<double> values, tuff_view view = TUFF_VIEW_CHUNK,
              const char* function = nullptr) {
    call(tuff_points, get(), function, view, blocks.data(), countFor(blocks, values.size()), values.data());
  }
  void grid(const tuff_box& box, std::span<double> values, const char* function = nullptr) {
    call(tuff_grid, get(), function, &box, values.data(), values.size());
  }
  void solid(const tuff_box& box, std::span<uint64_t> words, const char* function = nullptr) {
    call(tuff_solid, get(), function, &box, words.data(), words.size());
  }
  void heights(const tuff_box& box, std::span<int32_t> heights, const char* function = nullptr) {
    call(tuff_heights, get(), function, &box, heights.data(), heights.size());
  }

  void biomes(std::span<const tuff_position> blocks, std::span<uint16_t> biomes) {
    call(tuff_biomes, get(), blocks.data(), countFor(blocks, biomes.size()), biomes.data());
  }
  void biomeCells(std::span<const tuff_position> cells, std::span<uint16_t> biomes) {
    call(tuff_biome_cells, get(), cells.data(), countFor(cells, biomes.size()), biomes.data());
  }
  void biomeGrid(const tuff_box& cells, std::span<uint16_t> biomes) {
    call(tuff_biome_grid, get(), &cells, biomes.data(), biomes.size());
  }

  void chunks(tuff_stage stage, const tuff_area& area, const tuff_chunk_buffers& buffers) {
    call(tuff_chunks, get(), stage, &area, &buffers);
  }
  void chunks(tuff_stage stage, const tuff_area& area, std::span<uint16_t> blocks) {
    if (blocks.empty()) throw Error({TUFF_BAD_ARGUMENT, "blocks has no room"});
    chunks(stage, area, tuff_chunk_buffers{blocks.data(), blocks.size(), nullptr, nullptr, 0, nullptr, 0});
  }

  /// Calls `visit(const tuff_chunk&)`. What it throws stops the work, and is thrown on.
  template <class Visit>
  void visitChunks(tuff_stage stage, const tuff_area& area, Visit visit) {
    static_assert(std::is_void_v<decltype(visit(tuff_chunk{}))>, "a visitor returns nothing; throw to stop");
    struct Context {
      Visit& visit;
      std::exception_ptr thrown;
    } context{visit, nullptr};
    const tuff_visitor visitor = [](const tuff_chunk* chunk, void* given) {
      try {
        static_cast<Context*>(given)->visit(*chunk);
        return 0;
      } catch (...) {
        static_cast<Context*>(given)->thrown = std::current_exception();
        return 1;
      }
    };
    try {
      call(tuff_visit_chunks, get(), stage, &area, visitor, &context);
    } catch (const Error&) {
      std::rethrow_exception(context.thrown ? context.thrown : std::current_exception());
    }
  }

  void setBeardifier(const tuff_box& box, std::span<const double> values) {
    call(tuff_set_beardifier, get(), &box, values.data(), values.size());
  }
  void clearBeardifier() { call(tuff_set_beardifier, get(), nullptr, nullptr, size_t{0}); }

 private:
  static size_t countFor(std::span<const tuff_position> positions, size_t capacity) {
    if (capacity < positions.size()) throw Error({TUFF_BAD_ARGUMENT, "there are more positions than room for results"});
    return positions.size();
  }

  std::unique_ptr<tuff_sampler, void (*)(tuff_sampler*)> handle_;
};

class World {
 public:
  /// With the function that a compiled library is opened with.
  explicit World(tuff_status (*open)(tuff_world**, tuff_error*)) {
    tuff_world* world = nullptr;
    call(open, &world);
    handle_.reset(world);
  }

  /// These need libtuff. The version and the sources in `options` are filled in here.
  explicit World(const std::vector<tuff_source>& sources, tuff_options options = {}) {
    options.api_version = TUFF_API_VERSION;
    options.sources = sources.data();
    options.source_count = sources.size();
    tuff_world* world = nullptr;
    call(tuff_open, &options, &world);
    handle_.reset(world);
  }
  static World fromLua(const std::string& text, const tuff_options& options = {}) {
    return World({{"script.lua", text.c_str()}}, options);
  }
  static World fromJson(const std::string& text, const tuff_options& options = {}) {
    return World({{"function.json", text.c_str()}}, options);
  }

  tuff_world* get() const { return handle_.get(); }
  const tuff_info& info() const { return *tuff_describe(get()); }

  void prepare() const { call(tuff_prepare, get()); }
  Sampler seed(int64_t seed) const {
    tuff_sampler* sampler = nullptr;
    call(tuff_seed, get(), seed, &sampler);
    return Sampler(sampler);
  }

 private:
  std::unique_ptr<tuff_world, void (*)(tuff_world*)> handle_{nullptr, tuff_close};
};

}  // namespace tuff::host
