"""The binary Tree-LSTM of Tai, Socher and Manning (2015)."""

import torch
from torch import Tensor, nn

from sentlab.models.tree_encoder import TreeEncoder


class TreeLSTM(TreeEncoder):
    """A phrase's state (h, c) is made from those of its left and right children."""

    def __init__(
        self, embedding: nn.Embedding, outputs: int, hidden: int = 150, dropout: float = 0.2
    ) -> None:
        super().__init__(embedding, dropout)
        self.W = nn.Linear(embedding.embedding_dim, 3 * hidden)
        self.U = nn.Linear(2 * hidden, 5 * hidden)
        self.output = nn.Linear(hidden, outputs)

    def leaf(self, x: Tensor) -> tuple[Tensor, Tensor]:
        o, i, u = self.W(x).chunk(3, dim=-1)  # each (words, hidden)
        c = i.sigmoid() * u.tanh()
        return o.sigmoid() * c.tanh(), c

    def branch(self, left: tuple, right: tuple) -> tuple[Tensor, Tensor]:
        (h_left, c_left), (h_right, c_right) = left, right  # each (phrases, hidden)
        o, i, f_left, f_right, u = self.U(torch.cat([h_left, h_right], dim=-1)).chunk(5, dim=-1)
        c = i.sigmoid() * u.tanh() + f_left.sigmoid() * c_left + f_right.sigmoid() * c_right
        return o.sigmoid() * c.tanh(), c
