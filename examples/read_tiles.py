"""Joins the tiles from `tuff generate` into one array: python3 read_tiles.py FOLDER"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt


def read_tiles(folder: Path) -> npt.NDArray[Any]:
    """By z, x and any y. Folders and files are named for their first block."""

    def in_order(parent: Path, pattern: str) -> list[Path]:
        return sorted(parent.glob(pattern), key=lambda path: int(path.stem[1:]))

    rows = [[np.load(tile) for tile in in_order(row, "x*.npy")] for row in in_order(folder, "z*")]
    whole: npt.NDArray[Any] = np.concatenate([np.concatenate(row, axis=1) for row in rows])
    return whole


if __name__ == "__main__":
    tiles = read_tiles(Path(sys.argv[1]))
    print(f"{tiles.shape} of {tiles.dtype}, from {tiles.min()} to {tiles.max()}")
