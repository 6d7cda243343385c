"""The table of word vectors inside a `Classifier`'s model."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, pad

from sentlab.models.dropout import drop

# A context variable, so threads that predict with one model don't see each other's words.
_unseen: ContextVar[Tensor | None] = ContextVar("unseen", default=None)


@contextmanager
def unseen_words(vectors: Tensor | None) -> Iterator[None]:
    """Within this block, the ids after a `WordEmbedding`'s last row stand for these vectors."""
    token = _unseen.set(vectors)
    try:
        yield
    finally:
        _unseen.reset(token)


class WordEmbedding(nn.Embedding):
    """An `nn.Embedding` that can borrow the pretrained vectors of words that training never saw."""

    dropout = 0.0  # the share of each word's numbers that training sets to zero
    in_fit = False  # while True, the gradient is sparse, and `fit` itself leaves padding alone

    def forward(self, input: Tensor) -> Tensor:
        if not (self.training and self.dropout):
            return self.look_up(input)
        # A word gets one dropout mask, wherever it recurs in the batch.
        words, places = pad(input.flatten(), (1, 0)).unique(return_inverse=True)
        return embedding(places[1:].view_as(input), pad(self.look_up(words[1:]), (0, 0, 1, 0)))

    def look_up(self, ids: Tensor) -> Tensor:
        """The same as calling the layer, provided that no id occurs twice."""
        if (unseen := _unseen.get()) is not None:
            past = ids - self.num_embeddings
            own = super().forward(ids.clamp(max=self.num_embeddings - 1))
            return torch.where((past < 0).unsqueeze(-1), own, unseen[past.clamp(min=0)])
        if self.in_fit:  # torch's own way of skipping padding would wait for the GPU
            x = embedding(ids, self.weight, None, self.max_norm, self.norm_type, sparse=True)
        else:
            x = super().forward(ids)
        return drop(x, self.dropout if self.training else 0)
