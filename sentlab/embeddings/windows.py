"""Subsampling and context windows, which word2vec and the co-occurrence counts share."""

import numpy as np

from sentlab.data import Corpus

_CHUNK_TOKENS = 2**18  # few enough for the temporary arrays to stay in the CPU's cache


def keep_probabilities(counts: np.ndarray, threshold: float) -> np.ndarray:
    """The probability that subsampling keeps a token of each word, as in the word2vec program.

    In a tiny corpus every word is frequent, and the usual rule would leave nothing to learn
    from, so the threshold never falls below 30 occurrences.
    """
    if not threshold:
        return np.ones(len(counts))
    ratio = max(threshold * counts.sum(), 30) / counts
    return np.minimum(np.sqrt(ratio) + ratio, 1)


def subsample(
    corpus: Corpus, keep: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Keep each token of word `w` with probability `keep[w]`, or 0 past the end of `keep`.

    Returns the remaining ids, and for each whether it is now the first in its document.
    """
    probability = np.zeros(len(corpus.words), np.float32)
    probability[: len(keep)] = keep
    parts, starts, total = [], [], 0
    for start in range(0, len(corpus), _CHUNK_TOKENS):
        ids = corpus.ids[start : start + _CHUNK_TOKENS]
        kept = np.flatnonzero(random.random(len(ids), np.float32) < probability.take(ids))
        first, last = np.searchsorted(corpus.offsets, [start, start + len(ids)])
        starts.append(total + np.searchsorted(kept, corpus.offsets[first:last] - start))
        parts.append(ids.take(kept))
        total += len(kept)
    is_first = np.zeros(total + 1, bool)
    is_first[np.concatenate(starts)] = True
    return np.concatenate(parts), is_first[:total]


def distance_weights(window: int, weighting: str) -> np.ndarray:
    """The weight of a neighbour at each distance from 1 to `window`.

    "linear" is the probability that word2vec's shrinking window, whose size is uniform from 1
    to `window`, includes that distance. "harmonic" is GloVe's 1 / distance.
    """
    distance = np.arange(1, window + 1)
    choices = {
        "flat": np.ones(window),
        "linear": (window + 1 - distance) / window,
        "harmonic": 1 / distance,
    }
    if weighting not in choices:
        raise ValueError(f"distance must be one of {', '.join(choices)}, not {weighting!r}")
    return choices[weighting]
