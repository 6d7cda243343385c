"""What every model in the book shares."""

from typing import Any

from torch import Tensor, nn

from sentlab.models.dropout import Dropout


class Encoder(nn.Module):
    """`encode` makes one vector for each sentence, and a last layer, `output`, scores it."""

    output: nn.Module

    def __init__(self, embedding: nn.Embedding, dropout: float = 0.0) -> None:
        super().__init__()
        if not 0 <= dropout < 1:
            raise ValueError(f"dropout must be at least 0 and under 1, not {dropout!r}")
        self.embedding = embedding
        self.dropout: nn.Dropout = Dropout(dropout)

    def encode(self, *inputs: Any, **named: Any) -> Tensor:
        """The sentence vectors, (batch, size), from the same arguments as `forward`."""
        raise NotImplementedError(f"{type(self).__name__} needs a method `encode`")

    def forward(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        """Scores, (batch, outputs), from padded word ids, (batch, time), and true lengths."""
        return self.output(self.dropout(self.encode(tokens, lengths)))
