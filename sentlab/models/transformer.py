"""A pretrained transformer as a sentence encoder (Reimers and Gurevych 2019)."""

from typing import Any

import torch
from torch import Tensor, nn

from sentlab.models.encoder import Encoder


class MeanTransformer(Encoder):
    """The mean of the vectors that the last layer of `bert` gives to a sentence's tokens."""

    def __init__(
        self, embedding: nn.Embedding, outputs: int, bert: Any, frozen_layers: int = 0
    ) -> None:
        super().__init__(embedding)
        layers = bert.encoder.layer
        if frozen_layers not in range(len(layers) + 1):
            raise ValueError(f"frozen_layers must be 0 to {len(layers)}, not {frozen_layers!r}")
        bert.set_input_embeddings(embedding)
        if frozen_layers:  # with the positions' vectors fixed too, the backward pass stops early
            for part in [bert.embeddings, *layers[:frozen_layers]]:
                part.requires_grad_(False)
        self.bert = bert
        self.output = nn.Linear(embedding.embedding_dim, outputs)

    def encode(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        mask = torch.arange(tokens.shape[1], device=tokens.device) < lengths[:, None]
        h = self.bert(tokens, attention_mask=mask).last_hidden_state  # (batch, time, dim)
        return (h * mask[:, :, None]).sum(dim=1) / lengths[:, None]  # (batch, dim)
