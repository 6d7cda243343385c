"""Continuing to train a model that is already trained."""

from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, nn

from sentlab.models import WordEmbedding
from sentlab.text import tokenise
from sentlab.training.fitted import Fitted
from sentlab.training.network import Network
from sentlab.training.settings import Settings, resolve


def check_unchanged(earlier: Fitted, settings: Settings) -> None:
    """Refuse a change to a setting that only a new model could follow."""

    def fixed(chosen: Settings) -> dict[str, Any]:
        return {name: getattr(chosen, name) for name in ("model", "options", "head", "dim")} | {
            "tokeniser": chosen.tokeniser or tokenise,
            "vectors": getattr(chosen.vectors, "source", None) or chosen.vectors,
        }

    before, now = fixed(resolve(earlier.parameters)), fixed(settings)
    if changed := [name for name in before if before[name] != now[name]]:
        raise ValueError(
            f"warm_start continues the trained model, so it cannot change {', '.join(changed)}. "
            "Set warm_start=False to train a new one"
        )


def continued(earlier: Fitted, settings: Settings, table: Tensor) -> Network:
    """A copy of the trained network, which gains the rows of `table` that it lacks."""
    network = deepcopy(earlier.network).cpu()
    for layer in network.modules():
        if isinstance(layer, WordEmbedding):
            rows = torch.cat([layer.weight.detach(), table[layer.num_embeddings :]])
            layer.weight = nn.Parameter(rows, layer.weight.requires_grad)
            layer.num_embeddings, layer.dropout = len(rows), settings.embedding_dropout or 0.0
    if settings.freeze != resolve(earlier.parameters).freeze:
        network.embedding.requires_grad_(not settings.freeze)
    return network
