// Tuff's C API. A world comes from `tuff_open`, which compiles sources and is in libtuff, or from the function that a
// library made by `tuff compile` is opened with. Every other function is in both, and takes the handles of either.
//
// Threads: any number may share a world. A sampler serves one call at a time, so give each thread its own.
// Errors: a function that can fail returns a status and fills in `error`, which may be null. Its outputs are then
// unspecified, and its handles stay usable. None exits, prints or throws.
#ifndef TUFF_H
#define TUFF_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/// Later versions only add to this one.
#define TUFF_API_VERSION 1

/// The height of a column that has no solid block.
#define TUFF_NO_HEIGHT INT32_MIN

typedef struct tuff_world tuff_world;
/// A world under one seed, with its working memory.
typedef struct tuff_sampler tuff_sampler;

typedef int32_t tuff_status;
enum {
  TUFF_OK = 0,
  TUFF_BAD_ARGUMENT = 1,  ///< Such as a null pointer, a buffer that is too small, or a coordinate past the limit.
  TUFF_BAD_SOURCE = 2,    ///< The message gives the file, the line and the cause.
  TUFF_UNAVAILABLE = 3,   ///< The world was made without that stage or function, or lacks its processor or GPU.
  TUFF_STOPPED = 4,       ///< By a visitor.
  TUFF_NO_MEMORY = 5,
  TUFF_INTERNAL_ERROR = 6
};

typedef struct tuff_error {
  tuff_status status;
  char message[4092];  ///< UTF-8. A longer one is cut short.
} tuff_error;

typedef int32_t tuff_stage;
enum {
  TUFF_STAGE_SOLID = 1,   ///< The default block and air.
  TUFF_STAGE_NOISE = 2,   ///< With fluids, aquifers and veins.
  TUFF_STAGE_SURFACE = 3  ///< With biomes and the surface too.
};

typedef int32_t tuff_view;
enum {
  TUFF_VIEW_CHUNK = 0,  ///< As the game fills the chunk that a block is in.
  TUFF_VIEW_POINT = 1   ///< As the game asks for one block.
};

typedef struct tuff_position {
  int32_t x, y, z;
} tuff_position;

/// Evenly spaced coordinates. The size and the step must be positive.
typedef struct tuff_extent {
  int32_t origin, size, step;
} tuff_extent;

/// An array for a box is indexed [z][x][y].
typedef struct tuff_box {
  tuff_extent x, y, z;
} tuff_box;

/// In chunks. An array for an area is indexed by the chunk's [z][x] first.
typedef struct tuff_area {
  int32_t x, z, size_x, size_z;
} tuff_area;

typedef struct tuff_names {
  const char* const* items;
  size_t count;
} tuff_names;

/// All of it lasts as long as the world.
typedef struct tuff_info {
  uint32_t api_version;
  tuff_stage last_stage;
  int32_t min_y, height;
  int32_t filled_height;  ///< Rows above these are always air.
  int32_t cell_width, cell_height;
  int32_t sea_level;
  uint16_t default_block, default_fluid;
  tuff_names blocks;     ///< By id, as in `minecraft:basalt[axis=y]`. Air is 0.
  tuff_names biomes;     ///< By id. There are none before the surface stage.
  tuff_names functions;  ///< Those that can be sampled. The first is the terrain's density.
  const char* game;      ///< The version whose rules it follows.
  const char* tuff_version;
  const char* processor;  ///< What the kernels in use were compiled for, such as `x86-64-v3` or `cuda`.
  const char* messages;   ///< The warnings from `tuff_open`, and what its scripts printed.
} tuff_info;

typedef struct tuff_source {
  const char* path;  ///< A script, a function, a pack or a save.
  const char* text;  ///< If not null, the contents of a file of that name, which must end in .lua or .json.
} tuff_source;

/// Fields left at zero take the defaults of the command's options of the same names.
typedef struct tuff_options {
  uint32_t api_version;  ///< Must be `TUFF_API_VERSION`.
  tuff_stage last_stage;
  const tuff_source* sources;
  size_t source_count;
  const char* game;
  const char* settings;
  const char* dimension;
  const char* preset;
  const char* function;
  tuff_names with;  ///< Further functions to sample: router fields or ids.
  int32_t no_cache;
} tuff_options;

/// That of the library. `tuff_info` has that of the library that made a world.
uint32_t tuff_api_version(void);

/// Loads the sources. Each kernel is compiled when it is first needed.
tuff_status tuff_open(const tuff_options* options, tuff_world** world, tuff_error* error);
/// Compiles now, on all cores, what chunks would otherwise wait for. A compiled library has nothing left to do.
tuff_status tuff_prepare(const tuff_world* world, tuff_error* error);
/// Its samplers stay usable. Null is allowed.
void tuff_close(tuff_world* world);
const tuff_info* tuff_describe(const tuff_world* world);

/// The seed that the game makes of what is typed.
tuff_status tuff_parse_seed(const char* text, int64_t* seed, tuff_error* error);
tuff_status tuff_seed(const tuff_world* world, int64_t seed, tuff_sampler** sampler, tuff_error* error);
/// Null is allowed.
void tuff_release(tuff_sampler* sampler);

// A `function` is one of `tuff_info::functions`, or null for the first. A `capacity` counts elements.

tuff_status tuff_points(tuff_sampler* sampler, const char* function, tuff_view view, const tuff_position* blocks,
                        size_t count, double* values, tuff_error* error);
/// In the chunk view, as are the next two.
tuff_status tuff_grid(tuff_sampler* sampler, const char* function, const tuff_box* box, double* values, size_t capacity,
                      tuff_error* error);
/// A bit for each value above 0, from bit 0 up. Each column takes `(y.size + 63) / 64` words.
tuff_status tuff_solid(tuff_sampler* sampler, const char* function, const tuff_box* box, uint64_t* words,
                       size_t capacity, tuff_error* error);
/// For each column, the y of its highest solid block in the box.
tuff_status tuff_heights(tuff_sampler* sampler, const char* function, const tuff_box* box, int32_t* heights,
                         size_t capacity, tuff_error* error);

tuff_status tuff_biomes(tuff_sampler* sampler, const tuff_position* blocks, size_t count, uint16_t* biomes,
                        tuff_error* error);
/// These two count in the cells that the game stores biomes for, which are 4 blocks each way.
tuff_status tuff_biome_cells(tuff_sampler* sampler, const tuff_position* cells, size_t count, uint16_t* biomes,
                             tuff_error* error);
tuff_status tuff_biome_grid(tuff_sampler* sampler, const tuff_box* cells, uint16_t* biomes, size_t capacity,
                            tuff_error* error);

/// Arrays that are null are left out.
typedef struct tuff_chunk_buffers {
  uint16_t* blocks;  ///< [16][16][height] for each chunk.
  size_t block_capacity;
  int32_t* world_surface;  ///< [16][16]: the y above the highest block that is not air.
  int32_t* ocean_floor;    ///< The same, and not fluid either.
  size_t height_capacity;  ///< Of each of those two.
  uint16_t* biomes;        ///< [4][4][height / 4], at the surface stage.
  size_t biome_capacity;
} tuff_chunk_buffers;

/// Neighbours share work, so ask for 4 by 4 chunks or more where you can.
tuff_status tuff_chunks(tuff_sampler* sampler, tuff_stage stage, const tuff_area* area,
                        const tuff_chunk_buffers* buffers, tuff_error* error);

/// Sixteen rows of a chunk. Bit y of `planes[256 * b + 16 * z + x]` is bit b of a block's place in the palette.
typedef struct tuff_section {
  const uint16_t* palette;  ///< Each block that is there, and no other.
  const uint16_t* planes;
  int32_t palette_size;
  int32_t plane_count;  ///< 0 for a palette of one.
} tuff_section;

/// It lasts until the visitor returns. The last three are as in `tuff_chunk_buffers`.
typedef struct tuff_chunk {
  int32_t x, z;
  const tuff_section* sections;  ///< `height / 16`, from the bottom up.
  const int32_t* world_surface;
  const int32_t* ocean_floor;
  const uint16_t* biomes;
} tuff_chunk;

/// Returns 0 to go on. It may not use the sampler, and it runs with the default rounding, which it must leave alone.
typedef int (*tuff_visitor)(const tuff_chunk* chunk, void* context);

/// The same chunks as palette sections, with nothing unpacked, in no stated order.
tuff_status tuff_visit_chunks(tuff_sampler* sampler, tuff_stage stage, const tuff_area* area, tuff_visitor visitor,
                              void* context, tuff_error* error);

/// Gives `beardifier` a value for each block of a box with steps of 1, and 0 elsewhere. It acts on chunks, and on the
/// first function in the chunk view, until the next call. The array is not kept. A null box removes it.
tuff_status tuff_set_beardifier(tuff_sampler* sampler, const tuff_box* box, const double* values, size_t count,
                                tuff_error* error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
