"""Skip-gram and CBOW with negative sampling (Mikolov et al., 2013)."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor

from sentlab import data
from sentlab.data.corpus_readers import CorpusSource
from sentlab.devices import choose_device
from sentlab.embeddings.adagrad import AdaGradEmbedding
from sentlab.embeddings.gradients import as_groups, cbow_gradients, skipgram_gradients
from sentlab.embeddings.settings import check_integers, check_positive, vocabulary_size
from sentlab.embeddings.windows import distance_weights, keep_probabilities, subsample
from sentlab.progress import progress_bar
from sentlab.vectors import Vectors

_GRADIENTS = {"skipgram": skipgram_gradients, "cbow": cbow_gradients}
# The starting rate, and the sum of squares that AdaGrad starts from. CBOW's gradients are smaller.
_RATES = {"skipgram": (2.5, 30), "cbow": (5.0, 3)}
_STEP_TOKENS = 4096  # with twice as many, CBOW learns much less in its first epoch
_GROUP_SIZE = 32  # tokens that serve as each other's noise words


def skipgram(corpus: CorpusSource, *, progress: bool = True, **settings: Any) -> Vectors:
    """Learn vectors by predicting each word's neighbours from the word.

    The settings are those of `Word2Vec`: `dim`, `window`, `negatives`, `subsample`, `min_count`,
    `max_words`, `epochs`, `learning_rate`, `seed` and `device`.
    """
    return Word2Vec(corpus, "skipgram", **settings).train(progress)


def cbow(corpus: CorpusSource, *, progress: bool = True, **settings: Any) -> Vectors:
    """Learn vectors by predicting each word from its neighbours. The settings are `skipgram`'s."""
    return Word2Vec(corpus, "cbow", **settings).train(progress)


class Word2Vec:
    """One training run. Call `train`, or loop over `steps` to watch it learn.

    The text is split into short blocks, which are shuffled, and every token of a block is scored
    against every other in one matrix product. Weights then replace word2vec's random samples:
    on average, skip-gram's loss is that of a shrinking `window` with `negatives` noise words for
    each pair, drawn in proportion to count^0.75.
    """

    def __init__(
        self,
        corpus: CorpusSource,
        model: str = "skipgram",
        *,
        dim: int = 100,
        window: int = 5,
        negatives: int = 5,
        subsample: float = 1e-4,
        min_count: int = 5,
        max_words: int | None = None,
        epochs: float = 3,
        learning_rate: float | None = None,
        seed: int = 0,
        device: str | torch.device = "auto",
    ) -> None:
        if model not in _GRADIENTS:
            raise ValueError(f"model must be 'skipgram' or 'cbow', not {model!r}")
        check_integers(dim=dim, window=window, negatives=negatives)
        default_rate, initial_squares = _RATES[model]
        learning_rate = default_rate if learning_rate is None else learning_rate
        check_positive(epochs=epochs, learning_rate=learning_rate)
        check_positive(subsample=subsample, allow_zero=True)
        self.model, self.epochs, self.learning_rate = model, epochs, learning_rate
        self.device, self.random = choose_device(device), np.random.default_rng(seed)
        self.corpus = data.corpus(corpus)

        counts = self.corpus.counts[: vocabulary_size(self.corpus, min_count, max_words)]
        self.words = self.corpus.words[: len(counts)]
        self.keep = keep_probabilities(counts, subsample)
        kept = counts * self.keep
        # A small corpus gets small batches, so that an epoch still has a few hundred steps.
        length = 16 * math.ceil(window / 5)
        blocks = 2 * max(2, int(min(_STEP_TOKENS, kept.sum() / 500)) // (2 * length))
        self.shape = blocks, length
        self.window_weights = self._tensor(_window_weights(window, length))
        self.noise = self._tensor(negatives * _noise_weights(blocks, length))
        # Importance sampling: a noise word's wanted probability over its frequency in the text.
        frequencies = kept / kept.sum()
        self.importance = self._tensor(counts**0.75 / np.sum(counts**0.75) / frequencies)

        # A word that occurs many times in a step has all those updates added up, and would
        # overshoot. A larger initial sum of squares lowers its learning rate in proportion.
        squares = initial_squares + (3 * learning_rate * frequencies * blocks * length) ** 2
        start = (self.random.random((len(counts), dim), np.float32) - 0.5) / dim
        self.inputs = AdaGradEmbedding(start, squares, self.device)
        self.outputs = AdaGradEmbedding(np.zeros(start.shape, np.float32), squares, self.device)

    def train(self, progress: bool = True) -> Vectors:
        """Run every epoch, and return the word vectors."""
        with progress_bar(description=self.model, show=progress, total=100, unit="%") as bar:
            for done in self.steps():
                bar.update(int(100 * done / self.epochs) - bar.n)
        return self.vectors()

    def steps(self) -> Iterator[float]:
        """Train, yielding after each step the number of epochs done, such as 1.25."""
        for epoch in range(math.ceil(self.epochs)):
            ids, is_first = self.batches()
            for step in range(math.ceil(len(ids) * min(1, self.epochs - epoch))):
                remaining = 1 - (epoch + step / len(ids)) / self.epochs
                self.step(ids[step], is_first[step], self.learning_rate * remaining)
                yield min(epoch + (step + 1) / len(ids), self.epochs)

    def batches(self) -> tuple[Tensor, Tensor]:
        """One epoch's ids, and whether each starts a document, as (steps, blocks, length)."""
        ids, is_first = subsample(self.corpus, self.keep, self.random)
        blocks, length = self.shape
        # Block boundaries move each epoch. Each token of padding is a document by itself.
        before = self.random.integers(length)
        padding = before, blocks * length - (before + len(ids)) % (blocks * length)
        ids = np.pad(ids, padding, mode="wrap" if len(ids) else "constant").reshape(-1, length)
        is_first = np.pad(is_first, padding, constant_values=True).reshape(-1, length)
        order = self.random.permutation(len(ids)).reshape(-1, blocks)
        ids, is_first = ids.take(order, axis=0), is_first.take(order, axis=0)
        return torch.from_numpy(ids).to(self.device), torch.from_numpy(is_first).to(self.device)

    def weights(self, ids: Tensor, is_first: Tensor) -> tuple[Tensor, Tensor]:
        """Each pair's weight: as neighbours within a block, and as noise within a group."""
        document = is_first.cumsum(1, dtype=torch.float32)
        pairs = (document[:, :, None] - document[:, None, :]).eq_(0).mul_(self.window_weights)
        importance = self.importance.index_select(0, as_groups(ids, len(self.noise)).flatten())
        return pairs, self.noise * importance.view(-1, 1, _GROUP_SIZE)

    def step(self, ids: Tensor, is_first: Tensor, rate: float) -> None:
        ids = ids.long()
        to_inputs, to_outputs = _GRADIENTS[self.model](
            self.inputs.look_up(ids), self.outputs.look_up(ids), *self.weights(ids, is_first)
        )
        self.inputs.update(ids, to_inputs, rate)
        self.outputs.update(ids, to_outputs, rate)

    def vectors(self) -> Vectors:
        """A copy of the current input vectors, which are the usual word vectors."""
        return Vectors(self.words, self.inputs.rows.cpu().numpy().copy())

    def context_vectors(self) -> Vectors:
        """A copy of the current output vectors."""
        return Vectors(self.words, self.outputs.rows.cpu().numpy().copy())

    def _tensor(self, values: np.ndarray) -> Tensor:
        return torch.as_tensor(values, dtype=torch.float32, device=self.device)


def _window_weights(window: int, length: int) -> np.ndarray:
    """The weight of each pair of positions in a block, scaled up for pairs lost at its ends."""
    distance = abs(np.arange(length)[:, None] - np.arange(length))
    weights = np.zeros(length)
    weights[1 : window + 1] = distance_weights(window, "linear")
    return weights[distance] * length / (length - distance)


def _noise_weights(blocks: int, length: int) -> np.ndarray:
    """For each token, equal weights that sum to 1 on the tokens of its group from other blocks."""
    block_numbers = torch.from_numpy(np.indices((blocks, length))[0])
    block = as_groups(block_numbers, blocks * length // _GROUP_SIZE).numpy()
    other_block = np.ascontiguousarray(block[:, :, None] != block[:, None, :])
    return other_block / other_block.sum(2, keepdims=True)
