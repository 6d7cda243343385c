"""Word vectors from the truncated singular value decomposition of weighted counts."""

from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array
from torch.nn.functional import pad

from sentlab.data.corpus_readers import CorpusSource
from sentlab.devices import choose_device
from sentlab.embeddings.counts import Counts, as_counts
from sentlab.embeddings.settings import check_integers, check_positive
from sentlab.embeddings.sparse import SparseRows
from sentlab.embeddings.weights import weigh
from sentlab.progress import progress_bar
from sentlab.vectors import Vectors


def svd(
    corpus: CorpusSource | Counts,
    *,
    dim: int = 100,
    weighting: str = "ppmi",
    smoothing: float = 0.75,
    shift: float = 1,
    exponent: float = 0.5,
    seed: int = 0,
    device: str | torch.device = "auto",
    progress: bool = True,
    **counting: Any,
) -> Vectors:
    """Count, `weigh`, factorise as U S Vᵀ, and give each word its row of U S^`exponent`.

    `counting` goes to `cooccurrences`: `window`, `min_count`, `max_words` and so on.
    LSA is `svd(corpus, dim=300, window=None, weighting="log", exponent=1)`.
    """
    check_integers(dim=dim)
    check_positive(exponent=exponent, allow_zero=True)
    weigh(np.ones((1, 1)), weighting, smoothing=smoothing, shift=shift)  # fail before counting
    device = choose_device(device)
    counts = as_counts(corpus, counting, seed=seed, progress=progress)
    words, matrix = counts.words, weigh(counts.matrix, weighting, smoothing=smoothing, shift=shift)
    del counts
    left, values = truncated_svd(matrix, dim, seed=seed, device=device, progress=progress)
    return Vectors(words, left * np.where(values > 0, values**exponent, 0))


def truncated_svd(
    matrix: csr_array,
    rank: int,
    *,
    seed: int = 0,
    device: str | torch.device = "auto",
    progress: bool = True,
) -> tuple[np.ndarray, np.ndarray]:
    """The first `rank` left singular vectors, as columns, and their singular values.

    This is the block Lanczos method. Multiplying a few random vectors by M Mᵀ again and again
    turns them towards the leading singular vectors. Every block is kept, and the result is the
    best approximation within their span. Past the matrix's own rank, values are zero.
    """
    check_integers(dim=rank)
    device, random = choose_device(device), np.random.default_rng(seed)
    matrix = csr_array(matrix, dtype=np.float32)
    forward, backward = SparseRows(matrix, device), SparseRows(matrix.T.tocsr(), device)
    rows, width = matrix.shape[0], 32
    size = min(rows, 3 * rank + 8 * width)

    basis = torch.empty(size, rows, device=device)  # orthonormal rows
    projected = torch.zeros(size, size, device=device)  # basis M Mᵀ basisᵀ, its upper triangle
    noise = torch.from_numpy(random.standard_normal((rows, width), np.float32)).to(device)
    block = noise
    for start in progress_bar(range(0, size, width), description="SVD", show=progress):
        stop, known = min(start + width, size), basis[:start]
        block = block[:, : stop - start]
        for _ in range(2):  # once is not enough in floating point
            block = torch.linalg.qr(block - known.T @ (known @ block)).Q
        basis[start:stop] = block.T
        block = forward.times(backward.times(block))
        projected[:stop, start:stop] = basis[:stop] @ block
        # A little noise supplies new directions when the matrix has low rank.
        noise_scale = (1e-5 * block.norm(dim=0) / rows**0.5).clamp(min=1e-12)
        block += noise_scale * noise.roll(stop // width, 0)[:, : stop - start]

    _, rotation = torch.linalg.eigh(projected.cpu().double(), UPLO="U")
    left = basis.T @ rotation[:, -rank:].float().to(device)
    # Computed again, because the eigenvalues are their squares, in which small values are lost.
    values = torch.cat([backward.times(part).norm(dim=0) for part in left.split(width, 1)])
    values, order = values.where(values > 1e-5 * values.max(), 0).sort(descending=True)
    padding = 0, rank - len(values)
    return pad(left[:, order], padding).cpu().numpy(), pad(values, padding).cpu().numpy()
