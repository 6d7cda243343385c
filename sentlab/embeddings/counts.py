"""Counting co-occurrences of words, in a sparse matrix."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from sentlab import data
from sentlab.data.corpus_readers import CorpusSource
from sentlab.embeddings import windows
from sentlab.embeddings.settings import check_integers, check_positive, vocabulary_size
from sentlab.progress import progress_bar

_PAIRS_AT_ONCE = 2**23


@dataclass(frozen=True, eq=False, repr=False)
class Counts:
    """`matrix[i, j]` is how often `words[i]` was seen with context `j`, a word or a document."""

    words: list[str]
    matrix: csr_array

    def __repr__(self) -> str:
        rows, columns = self.matrix.shape
        return f"Counts({rows:,} words x {columns:,} contexts, {self.matrix.nnz:,} not zero)"


def cooccurrences(
    corpus: CorpusSource,
    *,
    window: int | None = 5,
    distance: str = "linear",
    subsample: float = 0,
    min_count: int = 5,
    max_words: int | None = None,
    seed: int = 0,
    progress: bool = True,
) -> Counts:
    """Count, for each pair of words, how often they lie within `window` tokens in a document.

    `distance` weighs a pair by how far apart it is: "flat", "linear" or "harmonic". As in
    word2vec, rare and subsampled tokens are taken out first, which brings the rest closer.
    With `window=None` the contexts are the documents themselves, as in the original LSA.
    """
    check_integers(window=1 if window is None else window)
    check_positive(subsample=subsample, allow_zero=True)
    weights = windows.distance_weights(window or 1, distance).astype(np.float32)
    corpus = data.corpus(corpus)
    size = vocabulary_size(corpus, min_count, max_words)
    keep = windows.keep_probabilities(corpus.counts[:size], subsample)
    ids, is_first = windows.subsample(corpus, keep, np.random.default_rng(seed))
    if window is None:
        documents = np.cumsum(is_first, dtype=np.int32) - 1
        shape = size, int(is_first.sum())
        matrix = csr_array((np.ones(len(ids)), (ids, documents)), shape=shape)
        return Counts(corpus.words[:size], matrix.astype(np.float32))

    # Adding parts of similar size, as in a merge sort, keeps the time close to linear in the text.
    parts, stride = [csr_array((size, size), dtype=np.float32)], _PAIRS_AT_ONCE // window
    for start in progress_bar(range(0, len(ids), stride), description="counting", show=progress):
        part = slice(start, start + stride + window)
        parts.append(_count_pairs(ids[part], is_first[part], stride, weights, size))
        while len(parts) > 1 and 1.5 * parts[-1].nnz >= parts[-2].nnz:
            parts.append(parts.pop() + parts.pop())
    while len(parts) > 1:
        parts.append(parts.pop() + parts.pop())
    return Counts(corpus.words[:size], parts[0] + parts[0].T)


def _count_pairs(
    ids: np.ndarray, is_first: np.ndarray, stride: int, weights: np.ndarray, size: int
) -> csr_array:
    """The upper triangle of the counts, for the pairs that begin in the first `stride` tokens."""
    # A pair is packed into one integer, so one sort brings its occurrences together:
    # 28 bits for each word and 7 for the distance.
    ids, document, packed = ids.astype(np.int64), np.cumsum(is_first, dtype=np.int32), []
    for gap in range(1, len(weights) + 1):
        left, right = ids[:-gap][:stride], ids[gap:][:stride]
        key = np.minimum(left, right) << 35 | np.maximum(left, right) << 7 | gap - 1
        packed.append(key[document[:-gap][:stride] == document[gap:][:stride]])
    keys = np.concatenate(packed)
    keys.sort()
    values = weights[keys & 127]
    keys >>= 7
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    keys = keys[firsts]
    columns = (keys & 2**28 - 1).astype(np.int32)
    row_starts = np.searchsorted(keys, np.arange(size + 1) << 28).astype(np.int32)
    return csr_array((np.add.reduceat(values, firsts), columns, row_starts), shape=(size, size))


def as_counts(source: CorpusSource | Counts, counting: dict[str, Any], **defaults: Any) -> Counts:
    """Count a corpus with the caller's settings, or accept counts that are already made."""
    if not isinstance(source, Counts):
        return cooccurrences(source, **(defaults | counting))
    if counting:
        raise TypeError(f"the counts are already made, so {', '.join(counting)} cannot apply")
    return source
