"""The LSTM of Hochreiter and Schmidhuber (1997), read one way or both."""

import torch
from torch import Tensor, nn

from sentlab.models.encoder import Encoder


def last_state(lstm: nn.Module, x: Tensor, lengths: Tensor) -> Tensor:
    """Each sentence's h after its last word. Padding comes later, so it cannot affect that h."""
    h, _ = lstm(x.transpose(0, 1))  # (time, batch, hidden)
    return h.gather(0, (lengths - 1).view(1, -1, 1).expand(1, -1, h.shape[2]))[0]


class LSTM(Encoder):
    """Read the words in order, and score the state after the last one:

    i, f, o = sigmoid(W x_t + U h_{t-1} + b)        u = tanh(W x_t + U h_{t-1} + b)
    c_t = f * c_{t-1} + i * u                       h_t = o * tanh(c_t)
    """

    training_defaults = {
        "epochs": (10, 4),  # a pair has the values for few examples, and for many
        "batch_size": (25, 86),
        "learning_rate": (0.002, 0.005),
        "schedule": "warm-up",
        "average": 0,
    }

    def __init__(
        self, embedding: nn.Embedding, outputs: int, hidden: int = 168, dropout: float = 0.5
    ) -> None:
        super().__init__(embedding, dropout)
        self.forwards = nn.LSTM(embedding.embedding_dim, hidden)
        self.output = nn.Linear(hidden, outputs)

    def encode(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        x = self.embedding(tokens)  # (batch, time, dim)
        return last_state(self.forwards, x, lengths)  # (batch, hidden)


class BiLSTM(LSTM):
    """Two LSTMs, one reading from each end, with their last states joined."""

    def __init__(
        self, embedding: nn.Embedding, outputs: int, hidden: int = 168, dropout: float = 0.5
    ) -> None:
        super().__init__(embedding, outputs, hidden, dropout)
        self.backwards = nn.LSTM(embedding.embedding_dim, hidden)
        self.output = nn.Linear(2 * hidden, outputs)

    def encode(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        x = self.embedding(tokens)
        time = torch.arange(x.shape[1], device=x.device)
        mirror = (lengths[:, None] - 1 - time).clamp(min=0)  # each sentence's places, reversed
        left = last_state(self.forwards, x, lengths)
        right = last_state(self.backwards, x.gather(1, mirror[:, :, None].expand_as(x)), lengths)
        return torch.cat([left, right], dim=1)  # (batch, 2 * hidden)
