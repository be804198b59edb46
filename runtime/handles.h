// What the C API's handles point to. One program may hold several libraries, each with its own runtime, and any one's
// functions may be called with another's handles. So those only forward, and the order of these virtual functions is a
// promise to every library that has been compiled: add to the end, and raise `TUFF_API_VERSION`.
#pragma once

#include <memory>
#include <string>

#include "runtime/world_source.h"
#include "tuff/tuff.h"

struct tuff_world {
  virtual void close() noexcept = 0;
  virtual const tuff_info* describe() const noexcept = 0;
  virtual tuff_status prepare(tuff_error* error) const noexcept = 0;
  virtual tuff_status seed(int64_t seed, tuff_sampler** sampler, tuff_error* error) const noexcept = 0;

 protected:
  ~tuff_world() = default;
};

struct tuff_sampler {
  virtual void release() noexcept = 0;
  virtual tuff_status points(const char*, tuff_view, const tuff_position*, size_t, double*, tuff_error*) noexcept = 0;
  virtual tuff_status grid(const char*, const tuff_box*, double*, size_t, tuff_error*) noexcept = 0;
  virtual tuff_status solid(const char*, const tuff_box*, uint64_t*, size_t, tuff_error*) noexcept = 0;
  virtual tuff_status heights(const char*, const tuff_box*, int32_t*, size_t, tuff_error*) noexcept = 0;
  virtual tuff_status biomes(const tuff_position*, size_t, uint16_t*, tuff_error*) noexcept = 0;
  virtual tuff_status biomeCells(const tuff_position*, size_t, uint16_t*, tuff_error*) noexcept = 0;
  virtual tuff_status biomeGrid(const tuff_box*, uint16_t*, size_t, tuff_error*) noexcept = 0;
  virtual tuff_status chunks(tuff_stage, const tuff_area*, const tuff_chunk_buffers*, tuff_error*) noexcept = 0;
  virtual tuff_status visitChunks(tuff_stage, const tuff_area*, tuff_visitor, void*, tuff_error*) noexcept = 0;
  virtual tuff_status setBeardifier(const tuff_box*, const double*, size_t, tuff_error*) noexcept = 0;

 protected:
  ~tuff_sampler() = default;
};

namespace tuff {

/// The world must have been planned for hosts.
tuff_world* makeWorldHandle(std::shared_ptr<const RecipeWorld> world, std::string messages);
tuff_sampler* makeSamplerHandle(std::shared_ptr<const RecipeWorld> world, int64_t seed);

/// Throws `BadArgument`.
Reach reachOf(tuff_stage stage);
constexpr tuff_stage stageOf(Reach reach) {
  return reach == Reach::Solid ? TUFF_STAGE_SOLID : reach == Reach::Noise ? TUFF_STAGE_NOISE : TUFF_STAGE_SURFACE;
}

}  // namespace tuff

/// What a compiled library's own opening function calls.
extern "C" tuff_status tuff_open_stored(const char* stored, size_t size, const tuff::Kernel::Entry* entries,
                                        tuff_world** world, tuff_error* error) noexcept;
