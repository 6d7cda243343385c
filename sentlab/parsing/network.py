"""The network that scores spans, after Zhang, Zhou and Li (2020), at a fraction of their size."""

import torch
from torch import Tensor, nn


class SpanScorer(nn.Module):
    """A BiLSTM encodes each gap between words. A span's score is a dot product of its two ends."""

    def __init__(
        self,
        words: int,
        spellings: int,
        dim: int = 40,
        hidden: int = 96,
        layers: int = 2,
        match: int = 96,
        dropout: float = 0.25,
    ) -> None:
        super().__init__()
        self.words: nn.Module = nn.Embedding(words, dim)
        self.spellings = nn.Embedding(spellings, dim)
        nn.init.normal_(self.spellings.weight, std=0.1)
        self.edges = nn.Parameter(torch.randn(2, 1, 1, dim))  # before and after the sentence
        self.lstm = nn.LSTM(
            dim, hidden, layers, batch_first=True, dropout=dropout, bidirectional=True
        )
        self.dropout = nn.Dropout(dropout)
        self.opens = nn.Sequential(nn.Linear(2 * hidden, match), nn.GELU(), nn.Linear(match, match))
        self.closes = nn.Sequential(nn.Linear(2 * hidden, match), nn.GELU())

    def forward(self, features: Tensor) -> Tensor:
        """Score every span, given each word's id followed by the ids of its spelling."""
        words = self.words(features[..., 0]) + self.spellings(features[..., 1:]).sum(dim=2)
        before, after = self.edges.expand(-1, len(words), -1, -1)
        states, _ = self.lstm(torch.cat([before, self.dropout(words), after], dim=1))
        forward, backward = self.dropout(states).chunk(2, dim=2)
        gaps = torch.cat([forward[:, :-1], backward[:, 1:]], dim=2)  # sentence, length + 1, 2h
        return self.opens(gaps) @ self.closes(gaps).mT  # sentence, start, end
