"""Finding a word's row, whatever its case."""

import zlib
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

import numpy as np


def _hashes(words: Sequence[str]) -> np.ndarray:
    # Python's own hash() changes from run to run, so it could not be stored.
    hashes = (zlib.crc32(word.upper().encode(errors="replace")) for word in words)
    return np.fromiter(hashes, np.uint32, len(words))


class WordIndex:
    """The rows, sorted by a hash of each word in capitals.

    A dictionary would do the same job, but takes seconds to build for three million words.
    This is one array, which can be stored beside the vectors and used as it lies on disk.
    """

    def __init__(self, words: list[str], table: np.ndarray | None = None) -> None:
        if table is None:
            hashes = _hashes(words)
            order = np.argsort(hashes, kind="stable")
            table = np.stack([hashes[order], order.astype(np.uint32)])
        self.words = words
        self.table = table  # (2, words): sorted hashes, and the row of each
        self.found: dict[str, int] = {}

    def variants(self, words: Iterable[str]) -> list[list[int]]:
        """For each word, the rows that differ from it in case at most, lowest first."""
        if isinstance(words, str):
            raise TypeError(f"expected several words, not one string: try [{words[:40]!r}]")
        words = list(words)
        for word in words:
            if not isinstance(word, str):
                raise TypeError(f"a word must be a string, not {type(word).__name__}")
        (hashes, rows), wanted = self.table, _hashes(words)
        starts = hashes.searchsorted(wanted).tolist()
        stops = hashes.searchsorted(wanted, side="right").tolist()
        return [
            [row for row in rows[start:stop].tolist() if self.words[row].upper() == word.upper()]
            for word, start, stop in zip(words, starts, stops, strict=True)
        ]

    def rows(self, words: Iterable[str]) -> np.ndarray:
        """The row of each word as written, else in lower case, else in any case, else -1."""
        words = words if isinstance(words, str) else list(words)
        # A `fit` asks about its whole vocabulary several times, so recent answers are kept.
        found = self.found = self.found if len(self.found) < 200_000 else {}
        distinct = (
            words if isinstance(words, str) else [w for w in dict.fromkeys(words) if w not in found]
        )
        for word, rows in zip(distinct, self.variants(distinct), strict=True):
            if len(rows) > 1:
                spellings = {self.words[row]: row for row in rows}
                found[word] = spellings.get(word, spellings.get(word.lower(), rows[0]))
            else:
                found[word] = rows[0] if rows else -1
        return np.fromiter(map(found.__getitem__, words), np.int64, len(words))


class UnknownWordError(KeyError):
    """A word has no vector. The message suggests near spellings."""

    def __init__(self, word: str, known: list[str]) -> None:
        super().__init__(word)
        self.known = known

    def __str__(self) -> str:
        # The search waits until now, so that `except KeyError` costs nothing.
        word = self.args[0][:100].lower()
        similar = {
            known.lower(): known
            for known in reversed(self.known[:500_000])
            if abs(len(known) - len(word)) <= 2
            and (known[:1].lower() == word[:1] or known[-2:] == word[-2:])
        }
        near = [repr(similar[match]) for match in get_close_matches(word, similar, 3, 0.65)]
        advice = f"; near spellings: {', '.join(near)}" if near else ""
        return f"no vector for {self.args[0][:100]!r}{advice}"

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return KeyError, (str(self),)  # a worker process sends the message, not the vocabulary
