"""Writing word2vec and GloVe files."""

import os
from pathlib import Path

import numpy as np

from sentlab.files import atomic_path
from sentlab.limits import MAX_DIMENSIONS, MAX_WORD_BYTES
from sentlab.opening import inner_suffix, open_bytes
from sentlab.progress import progress_bar
from sentlab.vectors.formats import LOOSE_DECIMAL, check_format


def write(
    words: list[str], matrix: np.ndarray, path: str | os.PathLike[str], format: str | None
) -> None:
    """Write a whole file that reads back to exactly these words and numbers, or write nothing."""
    check_format(format)
    path = Path(path)
    binary = format == "word2vec-binary" if format else inner_suffix(path) == ".bin"
    spellings = [_spelling(word, binary) for word in words]
    count, dim = matrix.shape
    if dim > MAX_DIMENSIONS:
        raise ValueError(f"a file may have at most {MAX_DIMENSIONS:,} dimensions, not {dim:,}")
    numbers = b" %.9g" * dim  # nine digits tell any two float32 values apart
    with atomic_path(path) as temporary, open_bytes(temporary, "w", path.stem) as file:
        if format != "glove":
            file.write(b"%d %d\n" % (count, dim))
        rows = zip(spellings, np.asarray(matrix, "<f4"), strict=True)
        for word, row in progress_bar(rows, description="Saving", total=count, unit=" words"):
            vector = b" " + row.tobytes() if binary else numbers % tuple(row.tolist())
            file.write(word + vector + b"\n")


def _spelling(word: str, binary: bool) -> bytes:
    spelling = word.encode()
    if not spelling or spelling != spelling.strip() or "\n" in word or "\r" in word:
        problem = "is empty, holds a line break, or starts or ends with white space"
    elif len(spelling) > MAX_WORD_BYTES:
        problem = f"is longer than {MAX_WORD_BYTES:,} bytes"
    elif binary and " " in word:
        problem = "holds a space, which ends a word in the binary format; save as text"
    elif not binary and LOOSE_DECIMAL.search(spelling):
        problem = "has a decimal after a space, which looks like part of a vector; use '_'"
    else:
        return spelling
    raise ValueError(f"cannot save the word {word[:60]!r}: it {problem}")
