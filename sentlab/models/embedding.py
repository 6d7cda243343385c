"""The table of word vectors inside a `Classifier`'s model."""

from collections.abc import Iterator, Sequence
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
    slots: Tensor | None = None  # within `learning`, each word's row of `changes`, or 0

    def forward(self, input: Tensor) -> Tensor:
        if not (self.training and self.dropout):
            return self.look_up(input)
        # A word gets one dropout mask, wherever it recurs in the batch.
        words, places = pad(input.flatten(), (1, 0)).unique(return_inverse=True)
        return embedding(places[1:].view_as(input), pad(self.look_up(words[1:]), (0, 0, 1, 0)))

    def look_up(self, ids: Tensor) -> Tensor:
        """The same as calling the layer, provided that no id occurs twice."""
        unseen, size = _unseen.get(), self.num_embeddings
        own = ids if unseen is None else ids.clamp(max=size - 1)
        if self.in_fit:  # torch's own way of skipping padding would wait for the GPU
            x = embedding(own, self.weight, None, self.max_norm, self.norm_type, sparse=True)
        else:
            x = super().forward(own)
        if self.slots is not None:
            slots = self.slots[own]
            # Listing the few learned words saves work, but would make a GPU wait.
            if slots.is_cpu and slots.dim():
                places = slots.nonzero(as_tuple=True)
                x = x.index_put(
                    places, x[places] + embedding(slots[places], self.changes, sparse=True)
                )
            else:
                x = x + embedding(slots, self.changes, sparse=True) * (slots > 0).unsqueeze(-1)
        if unseen is not None:
            x = torch.where((ids < size).unsqueeze(-1), x, unseen[(ids - size).clamp(min=0)])
        return drop(x, self.dropout if self.training else 0)

    @contextmanager
    def learning(self, ids: Sequence[int]) -> Iterator[None]:
        """Within this block, these rows of a frozen table can be trained.

        Their changes are a small parameter of their own, which is added to the table at the end.
        """
        if not ids or self.weight.requires_grad:
            yield
            return
        rows = torch.tensor(ids, device=self.weight.device)
        self.changes = nn.Parameter(self.weight.new_zeros(1 + len(ids), self.embedding_dim))
        self.slots = rows.new_zeros(self.num_embeddings)
        self.slots[rows] = torch.arange(1, 1 + len(ids), device=rows.device)
        try:
            yield
        finally:
            self.weight.data.index_add_(0, rows, self.changes.data[1:])
            del self.changes, self.slots
