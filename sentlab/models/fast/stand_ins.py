"""Functions that equal `model.dropout(model.encode(...))` for one stock model each.

They use the model's weights and draw the same random numbers, but work on each distinct word once.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, embedding_bag, pad

from sentlab.models import BOW, CBOW, CNN, DeepCBOW, SequenceBatch, TreeBatch, TreeLSTM
from sentlab.models.dropout import BatchwiseDropout
from sentlab.models.fast.binary_tree import compose_levels
from sentlab.models.fast.convolution import best_window
from sentlab.models.fast.products import Linear
from sentlab.models.fast.stock import is_stock


def stand_in(model: nn.Module) -> Callable[[Any], Tensor] | None:
    """A fast function from a batch to what `model.output` is given; None for a changed model."""
    function = _STAND_INS.get(type(model))
    return partial(function, model) if function and is_stock(model) else None


def _word_vectors(batch: SequenceBatch, *tables: Any) -> Tensor:
    """(1 + words, dim), with padding's zeros first, so that the batch's `positions` index it."""
    x = [table.look_up(batch.words) for table in tables if table is not None]
    return pad(x[0] if len(x) == 1 else torch.cat(x, dim=1), (0, 0, 1, 0))


def _bag(model: CBOW, batch: SequenceBatch) -> Tensor:
    z = embedding_bag(batch.positions, _word_vectors(batch, model.embedding), mode="sum")
    if model.mean:
        z = z / batch.lengths[:, None]
    if isinstance(model, DeepCBOW):
        z = model.second(model.first(z).tanh()).tanh()
    return model.dropout(z)


def _cnn(model: Any, batch: SequenceBatch) -> Tensor:
    x, weights = _word_vectors(batch, model.embedding, model.static), list(model.filters)
    bias, dropout, slots = model.bias, model.dropout, model.embedding.slots
    # Listing the rows that are learned would make a GPU wait, and saves it little.
    listed = slots is not None and x.is_cpu and x.requires_grad
    trained = slots[batch.words].nonzero()[:, 0] + 1 if listed else None
    windows = batch.positions, batch.lengths, trained
    if not (dropout.training and isinstance(dropout, BatchwiseDropout)):
        # Neither the bias nor the ReLU changes which window wins, so they can come last.
        return dropout((best_window(x, weights, *windows) + bias).relu())

    # The mask is drawn first, so that dropped filters are never computed.
    kept, filters = dropout.choose(len(bias), x.device), weights[0].shape[1]
    # Each is w[:, own], written as a lookup of rows, whose backward pass is far quicker.
    weights = [
        embedding(_rows(own, len(w), filters), w.flatten(0, 1))
        for w, own in zip(weights, kept, strict=True)
    ]
    units = _rows(kept, len(weights), filters).flatten()
    z = (best_window(x, weights, *windows) + bias[units]).relu()
    return z.new_zeros(len(z), len(bias)).index_copy(1, units, z * (len(bias) / len(units)))


def _rows(kept: Tensor, blocks: int, filters: int) -> Tensor:
    """Where the kept filters are, in so many blocks of all the filters laid end to end."""
    return kept + filters * torch.arange(blocks, device=kept.device)[:, None]


def _tree_lstm(model: Any, batch: TreeBatch) -> Tensor:
    x = model.embedding.look_up(batch.words)
    o, i, u = Linear.apply(x, model.W.weight, model.W.bias).chunk(3, dim=1)
    c = i.sigmoid() * u.tanh()
    h = o.sigmoid() * c.tanh()
    return model.dropout(compose_levels(h, c, model.U, batch).index_select(0, batch.outputs))


_STAND_INS: dict[type, Any] = {BOW: _bag, CBOW: _bag, DeepCBOW: _bag, CNN: _cnn}
_STAND_INS[TreeLSTM] = _tree_lstm
