"""The convolutional network of Kim (2014)."""

from collections.abc import Sequence
from copy import deepcopy

import torch
from torch import Tensor, nn

from sentlab.models.dropout import BatchwiseDropout
from sentlab.models.encoder import Encoder


class CNN(Encoder):
    """Each filter scores every window of h words and keeps its best:

        c_i = relu(w . x_{i:i+h-1} + b)        z = max_i c_i        scores = W z + b'

    With `multichannel`, filters see a tuned and a frozen copy of each vector. With `batchwise`,
    dropout removes the same filters for a whole batch.
    """

    training_defaults = {
        "epochs": (10, 4),  # a pair has the values for few examples, and for many
        "batch_size": (50, 104),
        "learning_rate": 0.003,
        "schedule": "warm-up",
        "decoupled_decay": (0.03, 1.0),
        "word_dropout": (0.1, 0.05),
        "average": 0,
    }

    def __init__(
        self,
        embedding: nn.Embedding,
        outputs: int,
        widths: Sequence[int] = (3, 4, 5),
        filters: int = 100,
        multichannel: bool = False,
        dropout: float = 0.5,
        batchwise: bool = False,
    ) -> None:
        super().__init__(embedding, dropout)
        if batchwise:
            self.dropout = BatchwiseDropout(dropout, groups=len(widths))
        self.static = deepcopy(embedding).requires_grad_(False) if multichannel else None
        dim = embedding.embedding_dim * (2 if multichannel else 1)
        self.filters = nn.ParameterList(
            torch.empty(h, filters, dim).uniform_(-1, 1) / (h * dim) ** 0.5 for h in widths
        )
        self.bias = nn.Parameter(torch.zeros(len(widths) * filters))
        self.output = nn.Linear(len(widths) * filters, outputs)

    def encode(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        x = self.embedding(tokens)  # (batch, time, dim)
        if self.static is not None:
            x = torch.cat([x, self.static(tokens)], dim=2)
        is_word = torch.arange(x.shape[1], device=x.device) < lengths[:, None]
        x = (x * is_word[:, :, None]).transpose(1, 2)  # (batch, dim, time)
        z = []
        for w, b in zip(self.filters, self.bias.chunk(len(self.filters)), strict=True):
            h = len(w)
            c = nn.functional.conv1d(x, w.permute(1, 2, 0), b, padding=h - 1).relu()
            has_word = torch.arange(c.shape[2], device=c.device) < lengths[:, None] + h - 1
            c = c.masked_fill(~has_word[:, None], -torch.inf)  # (batch, filters, windows)
            z.append(c.max(dim=2).values)  # (batch, filters)
        return torch.cat(z, dim=1)
