"""A compiled world fills NumPy arrays in place, through ctypes.

    tuff compile ../../desert.lua -o libdesert.so
    python3 chunk.py ./libdesert.so SEED CX CZ [SIDE]

It prints a chunk as `tuff chunk --stage surface` does, and times the square of chunks that starts there.
"""

import ctypes as c
import itertools
import sys
import time

import numpy as np
from numpy.typing import NDArray

STAGE_SURFACE = 3
TOGETHER = 4


class Error(c.Structure):
    _fields_ = [("status", c.c_int32), ("message", c.c_char * 4092)]


class Info(c.Structure):
    """The start of tuff_info."""

    _fields_ = [
        ("api_version", c.c_uint32),
        ("last_stage", c.c_int32),
        ("min_y", c.c_int32),
        ("height", c.c_int32),
        ("filled_height", c.c_int32),
        ("cell_width", c.c_int32),
        ("cell_height", c.c_int32),
        ("sea_level", c.c_int32),
        ("default_block", c.c_uint16),
        ("default_fluid", c.c_uint16),
        ("blocks", c.POINTER(c.c_char_p)),
        ("block_count", c.c_size_t),
    ]


class ChunkBuffers(c.Structure):
    _fields_ = [
        ("blocks", c.c_void_p),
        ("block_capacity", c.c_size_t),
        ("world_surface", c.c_void_p),
        ("ocean_floor", c.c_void_p),
        ("height_capacity", c.c_size_t),
        ("biomes", c.c_void_p),
        ("biome_capacity", c.c_size_t),
    ]


class SeededWorld:
    """One thread's use of a library under one seed. Calls release the interpreter's lock."""

    def __init__(self, path: str, seed_text: str) -> None:
        self._library = c.CDLL(path)
        self._library.tuff_describe.restype = c.POINTER(Info)
        self._sampler, world, seed = c.c_void_p(), c.c_void_p(), c.c_int64()
        self._call("tuff_parse_seed", seed_text.encode(), c.byref(seed))
        self._call("tuff_compiled_open", c.byref(world))
        try:
            info = self._library.tuff_describe(world).contents
            self.height: int = info.height
            self.blocks: list[str] = [name.decode() for name in info.blocks[: info.block_count]]
            self._call("tuff_seed", world, seed, c.byref(self._sampler))
        finally:
            self._library.tuff_close(world)

    def __enter__(self) -> "SeededWorld":
        return self

    def __exit__(self, *_: object) -> None:
        self._library.tuff_release(self._sampler)

    def _call(self, name: str, *arguments: object) -> None:
        error = Error()
        if getattr(self._library, name)(*arguments, c.byref(error)) != 0:
            raise RuntimeError(error.message.decode(errors="replace"))

    def new_chunks(self, side: int) -> NDArray[np.uint16]:
        """By the chunk's z and x, and then the block's z, x and y."""
        return np.empty((side, side, 16, 16, self.height), np.uint16)

    def fill_chunks(self, x: int, z: int, blocks: NDArray[np.uint16]) -> None:
        if blocks.dtype != np.uint16 or not blocks.flags.carray:
            raise TypeError("the array must be of uint16, contiguous and writable")
        area = (c.c_int32 * 4)(x, z, blocks.shape[1], blocks.shape[0])
        buffers = ChunkBuffers(blocks.ctypes.data, blocks.size)
        self._call("tuff_chunks", self._sampler, STAGE_SURFACE, area, c.byref(buffers))


def main(path: str, seed: str, chunk_x: str, chunk_z: str, side: str = str(TOGETHER)) -> None:
    with SeededWorld(path, seed) as world:
        first = world.new_chunks(1)
        world.fill_chunks(int(chunk_x), int(chunk_z), first)
        names = np.array([state.partition("[")[0] for state in world.blocks])
        for z, x in np.ndindex(16, 16):
            print(x, z, *(f"{name}*{len(list(run))}" for name, run in itertools.groupby(names[first[0, 0, z, x]])))

        blocks = world.new_chunks(TOGETHER)
        corners = list(itertools.product(range(0, int(side), TOGETHER), repeat=2))
        start = time.perf_counter()
        for z, x in corners:
            world.fill_chunks(int(chunk_x) + x, int(chunk_z) + z, blocks)
        print(f"{(time.perf_counter() - start) * 1e6 / len(corners) / TOGETHER**2:.1f} us per chunk", file=sys.stderr)


if __name__ == "__main__":
    if len(sys.argv) not in (5, 6):
        sys.exit(__doc__)
    main(*sys.argv[1:])
