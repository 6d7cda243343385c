"""Keeping a named corpus's tokens on disk, so that its text is tokenised only once."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from sentlab import opening
from sentlab.data.corpus_array import Corpus
from sentlab.data.downloads import can_write
from sentlab.data.sources import folder, user_cache
from sentlab.files import atomic_path, remove_leftovers
from sentlab.text import tokeniser

# Read on import, because a later edit to these files does not change the code that runs.
_MODULES = [*sorted(Path(__file__).parent.glob("corpus_*.py")), Path(opening.__file__)]
_CODE = [path.read_bytes() for path in _MODULES]


def cached(name: str, files: list[Path], settings: str, read: Callable[[], Corpus]) -> Corpus:
    """What `read` gives. A stored copy is used if the files, settings and code are the same."""
    import regex

    made_by = [settings, sys.version, regex.__version__, tokeniser.SOURCE, _CODE]
    contents = [hashlib.sha256(file.read_bytes()).digest() for file in files]
    key = hashlib.sha256(repr([made_by, contents]).encode()).hexdigest()
    for home in (folder, user_cache):
        path = home() / name / "tokens-v1.npz"
        # A missing or damaged copy is made again. The zip format checks each array's CRC.
        damaged = OSError, ValueError, KeyError, EOFError, RuntimeError, BadZipFile
        with suppress(*damaged), path.open("rb") as file, np.load(file) as stored:
            if stored["key"] == key:
                words = stored["words"].tobytes().decode().split("\n")
                return Corpus(words, stored["counts"], stored["ids"], stored["offsets"])
        if can_write(path.parent):
            new = read()
            arrays = vars(new) | {"words": np.frombuffer("\n".join(new.words).encode(), np.uint8)}
            with suppress(OSError):  # a full disk only costs time
                remove_leftovers(path)
                with atomic_path(path) as temporary:
                    np.savez(temporary, key=key, **arrays)  # type: ignore[arg-type]
            return new
    return read()
