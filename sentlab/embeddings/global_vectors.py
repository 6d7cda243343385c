"""GloVe: a weighted least-squares fit to log counts (Pennington, Socher and Manning, 2014)."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from sentlab.data.corpus_readers import CorpusSource
from sentlab.devices import choose_device
from sentlab.embeddings.counts import Counts, as_counts
from sentlab.embeddings.settings import check_integers, check_positive
from sentlab.embeddings.sparse import SparseRows
from sentlab.progress import progress_bar
from sentlab.vectors import Vectors

_SHARDS = 32  # steps in an epoch


class Shard:
    """Some of the counts X, with the gradient of their loss, ½ Σ f(X) (w·c + b + b' - log X)²."""

    def __init__(self, counts: csr_array, x_max: float, power: float, device: torch.device) -> None:
        self.logs = SparseRows(counts, device)
        self.weights = (self.logs.values / x_max).clamp(max=1) ** power
        self.logs.values = self.logs.values.log()
        # The same entries by column. Each value is that entry's position in `logs`.
        positions = np.arange(counts.nnz, dtype=counts.indices.dtype)
        by_row = csr_array((positions, counts.indices, counts.indptr), shape=counts.shape)
        self.positions = SparseRows(by_row.T.tocsr(), device)

    def gradients(self, words: Tensor, contexts: Tensor) -> tuple[Tensor, Tensor]:
        """Rows are [w, b, 1] in `words` and [c, 1, b'] in `contexts`: their product adds b + b'."""
        errors = self.logs.residuals(words, contexts) * self.weights
        to_words = self.logs.times(contexts, errors)
        to_contexts = self.positions.times(words, errors.index_select(0, self.positions.values))
        to_words[:, -1] = to_contexts[:, -2] = 0  # the columns of ones are constant
        return to_words, to_contexts


def glove(
    corpus: CorpusSource | Counts,
    *,
    dim: int = 100,
    epochs: int = 10,
    x_max: float = 10,
    power: float = 0.75,
    learning_rate: float = 0.15,
    seed: int = 0,
    device: str | torch.device = "auto",
    progress: bool = True,
    **counting: Any,
) -> Vectors:
    """Fit GloVe, and give each word the sum of its word and context vectors, as the paper does.

    A count X has weight f(X) = min(X / `x_max`, 1)^`power`; the paper's `x_max` of 100 is for
    billions of tokens. `counting` goes to `cooccurrences`: `window`, `min_count`, `max_words`
    and so on, with `distance="harmonic"` by default.
    """
    check_integers(dim=dim, epochs=epochs)
    check_positive(x_max=x_max, learning_rate=learning_rate)
    check_positive(power=power, allow_zero=True)
    device, random = choose_device(device), np.random.default_rng(seed)
    counts = as_counts(corpus, counting, distance="harmonic", seed=seed, progress=progress)
    vocabulary, matrix = counts.words, counts.matrix
    if matrix.shape[0] != matrix.shape[1]:
        raise ValueError("GloVe needs counts of words by words, so window cannot be None")
    shards = [Shard(part, x_max, power, device) for part in _random_shards(matrix, random)]
    del counts, matrix

    start = (random.random((2, len(vocabulary), dim + 2), np.float32) - 0.5) / dim
    start[0, :, -1] = start[1, :, -2] = 1
    words, contexts = torch.from_numpy(start).to(device)
    # Like the paper's AdaGrad, the large eps keeps the steps of a rare word small.
    optimiser = torch.optim.Adam([words, contexts], learning_rate, (0.9, 0.99), eps=0.3, fused=True)
    order = np.concatenate([random.permutation(len(shards)) for _ in range(epochs)])
    for step, shard in enumerate(progress_bar(order, description="GloVe", show=progress)):
        optimiser.param_groups[0]["lr"] = learning_rate * (1 - step / len(order))
        words.grad, contexts.grad = shards[shard].gradients(words, contexts)
        optimiser.step()
    return Vectors(vocabulary, (words + contexts)[:, :dim].cpu().numpy())


def _random_shards(matrix: csr_array, random: np.random.Generator) -> Iterator[csr_array]:
    """Divide a matrix's entries at random among matrices of the same shape."""
    shard_numbers = random.integers(_SHARDS, size=matrix.nnz, dtype=np.uint8)
    for shard in range(_SHARDS):
        positions = np.flatnonzero(shard_numbers == shard)
        starts = np.searchsorted(positions, matrix.indptr).astype(matrix.indices.dtype)
        yield csr_array((matrix.data[positions], matrix.indices[positions], starts), matrix.shape)
