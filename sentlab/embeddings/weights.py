"""Reweighting co-occurrence counts, so that common words do not dominate them."""

import numpy as np
from scipy.sparse import csr_array

from sentlab.embeddings.settings import check_positive

WEIGHTINGS = ("raw", "log", "pmi", "ppmi")


def weigh(
    counts: csr_array | np.ndarray,
    weighting: str = "ppmi",
    *,
    smoothing: float = 0.75,
    shift: float = 1,
) -> csr_array:
    """Reweight a words-by-contexts matrix. A pair that was never seen stays at zero.

    "raw" is the count and "log" is log(1 + count). "pmi" is log P(c | w) / P(c) - log `shift`,
    where P(c) is proportional to the context's total raised to `smoothing` (Levy, Goldberg and
    Dagan, 2015). "ppmi" is its positive part.
    """
    if weighting not in WEIGHTINGS:
        raise ValueError(f"weighting must be one of {', '.join(WEIGHTINGS)}, not {weighting!r}")
    check_positive(smoothing=smoothing, shift=shift)
    matrix = csr_array(counts, dtype=np.float32, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    values = matrix.data
    if not np.all((values > 0) & (values < np.inf)):
        raise ValueError("counts must be finite, and 0 or more")
    if weighting == "log":
        np.log1p(values, out=values)
    elif weighting != "raw" and matrix.nnz:
        # Products with ones in float64: a float32 sum stops growing at about 17 million.
        words = matrix @ np.ones(matrix.shape[1])
        contexts = (np.ones(matrix.shape[0]) @ matrix) ** smoothing
        values /= np.repeat((words * shift).astype(np.float32), np.diff(matrix.indptr))
        values /= (contexts / contexts.sum()).astype(np.float32)[matrix.indices]
        np.log(values, out=values)
        if weighting == "ppmi":
            np.maximum(values, 0, out=values)
            matrix.eliminate_zeros()
    return matrix
