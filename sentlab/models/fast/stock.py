"""Telling a stock model, built in and unchanged, from one that must run as it is written."""

import hashlib
import inspect
import sys
from typing import Any

from torch import nn

from sentlab.models import MODELS, WordEmbedding
from sentlab.models.bags import Bias
from sentlab.models.dropout import BatchwiseDropout, Dropout

# The hash of the models' source when the stand-ins were last proved equal to it. If you edit one
# of those files, the stand-ins are switched off and your version runs.
TESTED_SOURCE = "338fa771c3452db6"

_LAYERS = {WordEmbedding, Bias, Dropout, BatchwiseDropout, nn.Linear, nn.LSTM, nn.ParameterList}
_CLASSES = dict.fromkeys(
    base
    for kind in (*MODELS.values(), WordEmbedding, Bias, Dropout, BatchwiseDropout)
    for base in kind.__mro__
    if base.__module__.startswith("sentlab.")
)
_FILES = [sys.modules[name] for name in sorted({kind.__module__ for kind in _CLASSES})]
_HOOKS = ("forward_hooks", "forward_pre_hooks", "backward_hooks", "backward_pre_hooks")


def source_hash() -> str:
    return hashlib.sha256("".join(map(inspect.getsource, _FILES)).encode()).hexdigest()[:16]


def _functions() -> list[Any]:
    """What the files and classes define now, which assignment or a reload can change."""
    found = (each for place in (*_FILES, *_CLASSES) for each in list(vars(place).values()))
    return [getattr(each, "__code__", each) for each in found if callable(each)]


_AS_TESTED = _functions() if source_hash() == TESTED_SOURCE else None


def is_stock(model: nn.Module) -> bool:
    """Whether this is a built-in class itself, with no code edited, replaced or hooked."""
    return (
        type(model) in MODELS.values()
        and all(type(layer) in _LAYERS for layer in model.children())
        and not any(map(_is_altered, model.modules()))
        and not any(getattr(nn.modules.module, f"_global_{hooks}") for hooks in _HOOKS)
        and _functions() == _AS_TESTED
    )


def _is_altered(layer: nn.Module) -> bool:
    own = vars(layer)
    return (
        any(own[f"_{hooks}"] for hooks in _HOOKS)
        or any(map(callable, own.values()))
        or (isinstance(layer, nn.Linear) and layer.bias is None)
        or own.get("bidirectional", False)  # it would read the padding
    )
