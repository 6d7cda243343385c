"""The Child-Sum Tree-LSTM of Tai, Socher and Manning (2015)."""

from collections.abc import Callable

from torch import Tensor, nn

from sentlab.models.tree_encoder import UnorderedTreeEncoder


class ChildSumTreeLSTM(UnorderedTreeEncoder):
    """A node has any number of children k, whose order is ignored, and may have a word x:

    o, i, u come from W x + U (h_1 + ... + h_n)        f_k = sigmoid(W_f x + U_f h_k)
    c = i * u + f_1 * c_1 + ... + f_n * c_n            h = o * tanh(c)
    """

    def __init__(
        self, embedding: nn.Embedding, outputs: int, hidden: int = 150, dropout: float = 0.5
    ) -> None:
        super().__init__(embedding, dropout)
        self.W = nn.Linear(embedding.embedding_dim, 3 * hidden)
        self.U = nn.Linear(hidden, 3 * hidden)
        self.U_f = nn.Linear(hidden, hidden)
        self.output = nn.Linear(hidden, outputs)
        self.W_f = nn.Linear(embedding.embedding_dim, hidden, bias=False)

    def leaf(self, x: Tensor) -> tuple[Tensor, Tensor]:
        o, i, u = self.W(x).chunk(3, dim=-1)  # each (words, hidden)
        c = i.sigmoid() * u.tanh()
        return o.sigmoid() * c.tanh(), c

    def branch(
        self, x: Tensor | None, children: tuple, parents: Tensor, total: Callable
    ) -> tuple[Tensor, Tensor]:
        h_k, c_k = children  # each (children, hidden)
        gates, f = self.U(total(h_k)), self.U_f(h_k)
        if x is not None:  # a dependency tree
            gates, f = gates + self.W(x), f + self.W_f(x)[parents]
        o, i, u = gates.chunk(3, dim=-1)  # each (nodes, hidden)
        c = i.sigmoid() * u.tanh() + total(f.sigmoid() * c_k)
        return o.sigmoid() * c.tanh(), c
