"""A pretrained transformer as a sentence encoder (Reimers and Gurevych 2019)."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from sentlab.models.encoder import Encoder

# These accept a ready-made mask. Given a plain one, the library waits for the GPU to inspect it.
_TAKE_ADDITIVE_MASK = ("bert", "distilbert", "roberta", "xlm-roberta", "mpnet", "electra")


def window_size(bert: Any) -> int:
    """The most tokens that the model reads at once. RoBERTa's positions start after padding's."""
    padding = getattr(getattr(bert, "embeddings", None), "padding_idx", None)
    return getattr(bert.config, "max_position_embeddings", 512) - (padding + 1 if padding else 0)


class MeanTransformer(Encoder):
    """The mean of the vectors that the last layer of `bert` gives to a sentence's tokens."""

    def __init__(
        self, embedding: nn.Embedding, outputs: int, bert: Any, frozen_layers: int = 0
    ) -> None:
        super().__init__(embedding)
        lists = (list(part) for part in bert.modules() if isinstance(part, nn.ModuleList))
        layers = next((part for part in lists if len(part) == bert.config.num_hidden_layers), [])
        if frozen_layers not in range(len(layers) + 1):
            raise ValueError(f"frozen_layers must be 0 to {len(layers)}, not {frozen_layers!r}")
        bert.get_input_embeddings().weight = embedding.weight
        if frozen_layers:  # with the positions' vectors fixed too, the backward pass stops early
            for part in [bert.embeddings, *layers[:frozen_layers]]:
                part.requires_grad_(False)
        self.bert, self.window = bert, window_size(bert)
        self.output = nn.Linear(bert.config.hidden_size, outputs)

    def encode(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        mask = torch.arange(tokens.shape[1], device=tokens.device) < lengths[:, None]
        if tokens.shape[1] <= self.window:
            return self.total(tokens, mask) / lengths[:, None]  # (batch, dim)
        # `checkpoint` keeps one window in memory at a time, by running it again for its gradient.
        windows = zip(tokens.split(self.window, 1), mask.split(self.window, 1), strict=True)
        totals = [checkpoint(self.total, *window, use_reentrant=False) for window in windows]
        return torch.stack(totals).sum(dim=0) / lengths[:, None]

    def total(self, tokens: Tensor, mask: Tensor) -> Tensor:
        """The sum of the last layer's vectors, over the places where `mask` is True."""
        seen = mask
        if self.bert.config.model_type in _TAKE_ADDITIVE_MASK:
            seen = torch.where(mask, 0.0, -1e9)[:, None, None]  # added to the attention scores
        h = self.bert(tokens, attention_mask=seen).last_hidden_state  # (batch, time, dim)
        return (h * mask[:, :, None]).sum(dim=1)
