// The functions that every library has. They are weak, so that several can be linked into one program.
#include "runtime/boundary.h"
#include "runtime/handles.h"
#include "runtime/seed.h"

namespace {

template <class Handle, class Member, class... Argument>
tuff_status forward(Handle* handle, Member member, tuff_error* error, Argument... arguments) {
  return handle != nullptr ? (handle->*member)(arguments..., error)
                           : tuff::report(TUFF_BAD_ARGUMENT, "the handle is null", error);
}

}  // namespace

[[gnu::weak]] uint32_t tuff_api_version() { return TUFF_API_VERSION; }

[[gnu::weak]] tuff_status tuff_prepare(const tuff_world* world, tuff_error* error) {
  return forward(world, &tuff_world::prepare, error);
}

[[gnu::weak]] void tuff_close(tuff_world* world) {
  if (world != nullptr) world->close();
}

[[gnu::weak]] const tuff_info* tuff_describe(const tuff_world* world) {
  return world != nullptr ? world->describe() : nullptr;
}

[[gnu::weak]] tuff_status tuff_parse_seed(const char* text, int64_t* seed, tuff_error* error) {
  return tuff::guarded(error, [&] { tuff::required(seed, "seed") = tuff::parseSeed(&tuff::required(text, "text")); });
}

[[gnu::weak]] tuff_status tuff_seed(const tuff_world* world, int64_t seed, tuff_sampler** sampler, tuff_error* error) {
  return forward(world, &tuff_world::seed, error, seed, sampler);
}

[[gnu::weak]] void tuff_release(tuff_sampler* sampler) {
  if (sampler != nullptr) sampler->release();
}

[[gnu::weak]] tuff_status tuff_points(tuff_sampler* sampler, const char* function, tuff_view view,
                                      const tuff_position* blocks, size_t count, double* values, tuff_error* error) {
  return forward(sampler, &tuff_sampler::points, error, function, view, blocks, count, values);
}

[[gnu::weak]] tuff_status tuff_grid(tuff_sampler* sampler, const char* function, const tuff_box* box, double* values,
                                    size_t capacity, tuff_error* error) {
  return forward(sampler, &tuff_sampler::grid, error, function, box, values, capacity);
}

[[gnu::weak]] tuff_status tuff_solid(tuff_sampler* sampler, const char* function, const tuff_box* box, uint64_t* words,
                                     size_t capacity, tuff_error* error) {
  return forward(sampler, &tuff_sampler::solid, error, function, box, words, capacity);
}

[[gnu::weak]] tuff_status tuff_heights(tuff_sampler* sampler, const char* function, const tuff_box* box,
                                       int32_t* heights, size_t capacity, tuff_error* error) {
  return forward(sampler, &tuff_sampler::heights, error, function, box, heights, capacity);
}

[[gnu::weak]] tuff_status tuff_biomes(tuff_sampler* sampler, const tuff_position* blocks, size_t count,
                                      uint16_t* biomes, tuff_error* error) {
  return forward(sampler, &tuff_sampler::biomes, error, blocks, count, biomes);
}

[[gnu::weak]] tuff_status tuff_biome_cells(tuff_sampler* sampler, const tuff_position* cells, size_t count,
                                           uint16_t* biomes, tuff_error* error) {
  return forward(sampler, &tuff_sampler::biomeCells, error, cells, count, biomes);
}

[[gnu::weak]] tuff_status tuff_biome_grid(tuff_sampler* sampler, const tuff_box* cells, uint16_t* biomes,
                                          size_t capacity, tuff_error* error) {
  return forward(sampler, &tuff_sampler::biomeGrid, error, cells, biomes, capacity);
}

[[gnu::weak]] tuff_status tuff_chunks(tuff_sampler* sampler, tuff_stage stage, const tuff_area* area,
                                      const tuff_chunk_buffers* buffers, tuff_error* error) {
  return forward(sampler, &tuff_sampler::chunks, error, stage, area, buffers);
}

[[gnu::weak]] tuff_status tuff_visit_chunks(tuff_sampler* sampler, tuff_stage stage, const tuff_area* area,
                                            tuff_visitor visitor, void* context, tuff_error* error) {
  return forward(sampler, &tuff_sampler::visitChunks, error, stage, area, visitor, context);
}

[[gnu::weak]] tuff_status tuff_set_beardifier(tuff_sampler* sampler, const tuff_box* box, const double* values,
                                              size_t count, tuff_error* error) {
  return forward(sampler, &tuff_sampler::setBeardifier, error, box, values, count);
}
