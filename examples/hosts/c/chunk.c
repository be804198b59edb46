// A world that was compiled during the build, and linked in.
//   cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build && build/chunk SEED CX CZ [SIDE]
// It prints a chunk as `tuff chunk --stage surface` does, and times the square of chunks that starts there.
#include <libworld.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { kTogether = 4, kColumns = 16 * 16 };

static tuff_error error;

static void require(tuff_status status) {
  if (status == TUFF_OK) return;
  fprintf(stderr, "%s\n", error.message);
  exit(1);
}

static double seconds(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/// Two states are one block if they differ only in their properties.
static int isSameBlock(const char* a, const char* b) {
  const size_t length = strcspn(a, "[");
  return length == strcspn(b, "[") && strncmp(a, b, length) == 0;
}

static void printChunk(const tuff_info* info, const uint16_t* blocks) {
  for (int column = 0; column < kColumns; ++column, blocks += info->height) {
    printf("%d %d", column % 16, column / 16);
    for (int start = 0, end = 0; start < info->height; start = end) {
      const char* state = info->blocks.items[blocks[start]];
      while (end < info->height && isSameBlock(state, info->blocks.items[blocks[end]])) ++end;
      printf(" %.*s*%d", (int)strcspn(state, "["), state, end - start);
    }
    printf("\n");
  }
}

int main(int argc, char** argv) {
  if (argc < 4) return fprintf(stderr, "usage: chunk SEED CX CZ [SIDE]\n"), 2;
  tuff_world* world = NULL;
  tuff_sampler* sampler = NULL;
  int64_t seed = 0;
  require(world_open(&world, &error));
  require(tuff_parse_seed(argv[1], &seed, &error));
  require(tuff_seed(world, seed, &sampler, &error));

  const tuff_info* info = tuff_describe(world);
  const size_t capacity = (size_t)kTogether * kTogether * kColumns * info->height;
  const tuff_chunk_buffers buffers = {.blocks = malloc(capacity * sizeof(uint16_t)), .block_capacity = capacity};
  if (buffers.blocks == NULL) return 1;
  const tuff_area first = {atoi(argv[2]), atoi(argv[3]), 1, 1};
  require(tuff_chunks(sampler, TUFF_STAGE_SURFACE, &first, &buffers, &error));
  printChunk(info, buffers.blocks);

  const int side = argc > 4 ? atoi(argv[4]) : kTogether;
  int chunks = 0;
  const double start = seconds();
  for (int z = 0; z < side; z += kTogether) {
    for (int x = 0; x < side; x += kTogether, chunks += kTogether * kTogether) {
      const tuff_area area = {first.x + x, first.z + z, kTogether, kTogether};
      require(tuff_chunks(sampler, TUFF_STAGE_SURFACE, &area, &buffers, &error));
    }
  }
  fprintf(stderr, "%.1f us per chunk, with kernels for %s\n", (seconds() - start) * 1e6 / chunks, info->processor);

  free(buffers.blocks);
  tuff_release(sampler);
  tuff_close(world);
  return 0;
}
