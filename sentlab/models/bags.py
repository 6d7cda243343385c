"""Bags of words: add up the word vectors, and lose their order (Elbaghdadi and Hussain)."""

import torch
from torch import Tensor, nn

from sentlab.models.encoder import Encoder


class CBOW(Encoder):
    """scores = W (x_1 + ... + x_n) + b. With `mean`, the sum is divided by n."""

    def __init__(
        self, embedding: nn.Embedding, outputs: int, mean: bool = False, dropout: float = 0.0
    ) -> None:
        super().__init__(embedding, dropout)
        self.mean = mean
        self.output = nn.Linear(embedding.embedding_dim, outputs)

    def encode(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        x = self.embedding(tokens)  # (batch, time, dim)
        mask = torch.arange(x.shape[1], device=x.device) < lengths[:, None]  # False for padding
        total = (x * mask[:, :, None]).sum(dim=1)  # (batch, dim)
        return total / lengths[:, None] if self.mean else total


class DeepCBOW(CBOW):
    """scores = W3 tanh(W2 tanh(W1 (x_1 + ... + x_n) + b1) + b2) + b3."""

    def __init__(
        self,
        embedding: nn.Embedding,
        outputs: int,
        hidden: int = 100,
        mean: bool = False,
        dropout: float = 0.0,
    ) -> None:
        super().__init__(embedding, outputs, mean, dropout)
        self.first = nn.Linear(embedding.embedding_dim, hidden)
        self.second = nn.Linear(hidden, hidden)
        self.output = nn.Linear(hidden, outputs)

    def encode(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        total = super().encode(tokens, lengths)
        return self.second(self.first(total).tanh()).tanh()  # (batch, hidden)


class Bias(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.bias = nn.Parameter(torch.zeros(size))

    def forward(self, x: Tensor) -> Tensor:
        return x + self.bias


class BOW(CBOW):
    """scores = x_1 + ... + x_n + b, where each word's vector is its vote for each class.

    Pretrained vectors are wider than that, so a linear map turns them into votes, and the model
    is then the same as CBOW.
    """

    embeds_votes = True  # asks `Classifier` for random vectors with one number for each class

    def __init__(self, embedding: nn.Embedding, outputs: int) -> None:
        super().__init__(embedding, outputs)
        if embedding.embedding_dim == outputs:
            self.output = Bias(outputs)
