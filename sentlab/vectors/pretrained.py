"""Loading vectors by name or from a file."""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from sentlab.data import SOURCES, fetch, folder
from sentlab.data.downloads import can_write
from sentlab.data.sources import user_cache
from sentlab.vectors import mapped
from sentlab.vectors.geometry import lengths
from sentlab.vectors.readers import Block, read_blocks
from sentlab.vectors.table import Vectors

PRETRAINED = ("spacy", "word2vec-sample", "word2vec", "glove-6b", "glove-840b")
# The other files state their own row counts. This one has 2,196,017 lines, not all distinct.
_FEWEST_WORDS = {"glove-840b": 2_196_000}


class MappedVectors(Vectors):
    """A pretrained table whose rows are read from disk when first used. It is read-only."""

    def __init__(self, place: Path, source: str) -> None:  # conversion has checked the contents
        self.words, self.matrix, self.index = mapped.read(place)
        self.source = source

    @cached_property
    def _lengths(self) -> np.ndarray:
        return lengths(np.asarray(self.matrix))

    # scikit-learn and joblib copy an estimator's arguments freely; neither should copy the table.
    def __reduce__(self) -> tuple[Any, ...]:
        return load, (self.source,)

    def __deepcopy__(self, memo: dict[int, Any]) -> "MappedVectors":
        return self


def load(
    source: str | os.PathLike[str],
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    progress: bool = True,
) -> Vectors:
    """Pretrained vectors by name (see `PRETRAINED`), or a word2vec or GloVe file by its path.

    A named table is downloaded and converted once, and memory-mapped from then on. A file is
    read into memory. Its contents tell its `format`, and its ending any compression. Its
    words are decoded with `encoding` and `errors`, as by `bytes.decode`.
    """
    if isinstance(source, str) and source in PRETRAINED:
        return MappedVectors(_converted(source, progress), source)
    path = Path(source).expanduser()
    if not path.exists() or path.is_dir():
        raise FileNotFoundError(
            f"{os.fspath(source)!r} is neither a file nor one of {', '.join(PRETRAINED)}"
        )
    words: list[str] = []
    numbers = np.empty(0, np.float32)  # grows in place; joining blocks would need twice the memory
    for new_words, matrix in read_blocks(path, format, encoding, errors, progress):
        words += new_words
        numbers.resize((len(words), matrix.shape[1]), refcheck=False)
        numbers[len(words) - len(matrix) :] = matrix
    return Vectors(words, numbers)


def _converted(name: str, progress: bool) -> Path:
    """The converted table: beside its source, or in the user's cache if that is read-only."""
    for home in (folder() / name, user_cache() / name):
        place = home / mapped.FOLDER
        if mapped.is_whole(place):
            return place
        if can_write(home):
            from filelock import FileLock

            with FileLock(home / ".converting"):
                if not mapped.is_whole(place):  # another process may have done it while we waited
                    mapped.convert(_source_blocks(name, progress), place)
            return place
    raise PermissionError(
        f"converting {name!r} needs a folder that can be written to, and {folder()} cannot. "
        "Set SENTLAB_DATA to one that can."
    )


def _source_blocks(name: str, progress: bool) -> Iterator[Block]:
    download = SOURCES[name].downloads[0]
    path = next(fetch(name, progress=progress).glob(download.members or download.file))
    count = 0
    blocks = _spacy_blocks(path.parent) if name == "spacy" else read_blocks(path, progress=progress)
    for block in blocks:
        count += len(block[0])
        yield block
    if count < _FEWEST_WORDS.get(name, 0):
        raise ValueError(f"{path} is cut short, with {count:,} words: replace or delete it")


def _spacy_blocks(place: Path) -> Iterator[Block]:
    """spaCy's table, commonest word first.

    Its rows are in no order, but its keys are in order of frequency. "Paris", "paris" and
    "PARIS" are three keys for one row, which we list once, in lower case.
    """
    from spacy.strings import StringStore
    from spacy.util import srsly

    try:
        strings = StringStore().from_disk(place / "strings.json")
        matrix = np.load(place / "vectors", mmap_mode="r")
        names: dict[int, str] = {}
        for key, row in srsly.read_msgpack(place / "key2row").items():
            word = strings[key]
            if row not in names or (word.islower() and not names[row].islower()):
                names[row] = word
    except (ValueError, KeyError, EOFError) as error:
        raise ValueError(f"{place} is cut short or damaged ({error}): delete it") from None
    rows = list(names)
    for start in range(0, len(rows), 4096):
        block = rows[start : start + 4096]
        yield [names[row] for row in block], matrix[block]
