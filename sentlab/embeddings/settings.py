"""Checking the settings and the corpus before any vectors are learnt."""

import math
from numbers import Integral, Real

import numpy as np

from sentlab import limits
from sentlab.data import Corpus

_LARGEST = {
    "dim": limits.MAX_LEARNED_DIMENSIONS,
    "window": limits.MAX_WINDOW,
    "negatives": limits.MAX_NEGATIVES,
}


def check_integers(**settings: int) -> None:
    """Each setting must be a whole number from 1 up to its limit."""
    for name, value in settings.items():
        if not isinstance(value, Integral) or value < 1:
            raise ValueError(f"{name} must be a whole number above 0, not {value!r}")
        if value > _LARGEST.get(name, value):
            raise ValueError(f"{name} can be at most {_LARGEST[name]:,}, not {value:,}")


def check_positive(*, allow_zero: bool = False, **settings: float) -> None:
    """Each setting must be a finite number above 0, or with `allow_zero`, 0 too."""
    for name, value in settings.items():
        if not (isinstance(value, Real) and 0 <= value < math.inf and (allow_zero or value)):
            least = "0 or more" if allow_zero else "above 0"
            raise ValueError(f"{name} must be a number, {least}, not {value!r}")


def vocabulary_size(corpus: Corpus, min_count: int, max_words: int | None) -> int:
    """How many of the corpus's words, commonest first, get a vector."""
    check_integers(min_count=min_count, max_words=1 if max_words is None else max_words)
    size = int(np.count_nonzero(corpus.counts[:max_words] >= min_count))
    if not size:
        raise ValueError(
            f"no word occurs min_count={min_count} times (the commonest, {corpus.words[0]!r:.40}, "
            f"occurs {corpus.counts[0]} times); lower min_count or use more text"
        )
    if len(corpus.offsets) > len(corpus):
        raise ValueError(
            "every document is a single token, so no word has a neighbour; pass a list of token "
            "lists, or for a file with one word a line, documents='files'"
        )
    return size
