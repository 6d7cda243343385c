"""The converted form of a pretrained table, which opens at once however large it is.

A folder holds the matrix as raw float32, the words one a line, and their index. The list of
those files' sizes is written last, so a folder without it, or at odds with it, is not used.
"""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from sentlab.files import atomic_path
from sentlab.vectors.index import WordIndex
from sentlab.vectors.readers import Block

FOLDER = "converted-v1"  # a change to the layout, or to WordIndex's hash, needs a new number
_FILES = ("matrix.f32", "words.txt", "index.u32")


def read(place: Path) -> tuple[list[str], np.ndarray, WordIndex]:
    """The words, the memory-mapped matrix and the index that `convert` wrote."""
    words = (place / "words.txt").read_bytes().decode().split("\n")
    matrix = np.memmap(place / "matrix.f32", "<f4", "r").reshape(len(words), -1)
    table = np.asarray(np.memmap(place / "index.u32", "<u4", "r")).reshape(2, -1)
    return words, matrix, WordIndex(words, table)


def is_whole(place: Path) -> bool:
    try:
        return json.loads((place / "sizes.json").read_bytes()) == _sizes(place)
    except (OSError, ValueError):
        return False


def convert(blocks: Iterable[Block], place: Path) -> None:
    """Fill `place`, holding only the words and one block of numbers in memory."""
    shutil.rmtree(place, ignore_errors=True)  # what a killed process left
    words: list[str] = []
    with atomic_path(place / "matrix.f32") as path, path.open("wb") as file:
        for new_words, matrix in blocks:
            words += new_words
            file.write(matrix.astype("<f4", copy=False).tobytes())
    _write(place / "words.txt", "\n".join(words).encode())
    _write(place / "index.u32", WordIndex(words).table.astype("<u4").tobytes())
    _write(place / "sizes.json", json.dumps(_sizes(place)).encode())


def _write(target: Path, data: bytes) -> None:
    with atomic_path(target) as path:
        path.write_bytes(data)


def _sizes(place: Path) -> dict[str, int]:
    return {name: (place / name).stat().st_size for name in _FILES}
