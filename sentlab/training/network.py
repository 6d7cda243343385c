"""A model with its head: the one way in which estimators run any model, built in or not."""

import inspect
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from sentlab.models import Batch, Encoder, TreeBatch, WordEmbedding, unseen_words
from sentlab.models.fast import is_stock, stand_in
from sentlab.seeds import CPU, seeded
from sentlab.text import PADDING
from sentlab.training import batching
from sentlab.training.batching import load, micro_batches
from sentlab.training.examples import Examples
from sentlab.training.settings import Settings

NARROWEST = 5  # a reader's model gets at least this many columns, so Kim's widest filter fits

_CONTRACT = (
    "A model of your own is a class with `__init__(self, embedding, outputs)`, and a "
    "`forward(self, tokens, lengths)` that returns a (batch, outputs) tensor of scores"
)


class Network(nn.Module):
    embedding: WordEmbedding

    def __init__(self, settings: Settings, classes: np.ndarray, table: Tensor) -> None:
        super().__init__()
        self.head, self.dim = settings.head(len(classes)), table.shape[1]
        self.head.set_labels(classes.tolist())
        embedding = WordEmbedding.from_pretrained(table, bool(settings.freeze), padding_idx=PADDING)
        embedding.dropout = settings.embedding_dropout or 0.0
        self.model = _build(settings, embedding, self.head.outputs)
        vars(self)["embedding"] = embedding  # the model holds it, so it is not registered again

    @property
    def tokens_at_once(self) -> int:
        large = self.device.type == "cuda" and is_stock(self.model)
        return batching.TOKENS_AT_ONCE_ON_GPU if large else batching.TOKENS_AT_ONCE

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def place(self, device: torch.device, sample: Examples, seed: int) -> "Network":
        """Move to the device. Lazy layers then need one run, to learn their sizes."""
        self.to(device).eval()
        if any(map(nn.parameter.is_lazy, self.parameters())):
            with seeded(CPU, seed, 2), seeded(device, seed, 2):
                self.run(sample)
        return self

    def train(self, mode: bool = True) -> "Network":
        # Every pass starts here, so a change made to the model since the last one is noticed.
        self.fast = stand_in(self.model)
        return super().train(mode)

    def forward(self, batch: Batch) -> Tensor:
        return self.model.output(self.fast(batch)) if self.fast else self.as_written(batch)

    def as_written(self, batch: Batch) -> Tensor:
        inputs, rows = _arguments(batch)
        try:
            scores = self.model(*inputs)
        except Exception as error:
            if not isinstance(batch, TreeBatch):
                shape = tuple(inputs[0].shape)
                error.add_note(f"Your model was given tokens of shape {shape}. {_CONTRACT}")
            raise
        if (found := getattr(scores, "shape", type(scores))) != (rows, self.head.outputs):
            raise ValueError(
                f"the model returned {found}, not shape {rows, self.head.outputs}. {_CONTRACT}"
            )
        return scores

    def losses(self, scores: Tensor, targets: Tensor) -> Tensor:
        losses = self.head.loss(scores, targets)
        if (found := getattr(losses, "shape", type(losses))) != (len(targets),):
            raise ValueError(
                f"a head's `loss` must give one number for each example, shape {(len(targets),)}, "
                f"not {found}. With torch's losses, pass reduction='none'"
            )
        return losses

    def encode(self, batch: Batch) -> Tensor:
        """The sentence vectors: with a `forward` of its own, the last linear layer's input."""
        if self.fast:
            return self.fast(batch)
        if not getattr(self.model.forward, "__module__", "").startswith("sentlab."):
            if call := self._last_linear_call(batch):
                return call[0]
            if not hasattr(self.model, "encode"):
                raise ValueError(f"{type(self.model).__name__} has no linear layer and no `encode`")
        return self.model.encode(*_arguments(batch)[0])

    @torch.no_grad()
    def last_layer(self, sample: Examples) -> nn.Linear:
        [((batch,), _)] = load(sample, [np.arange(1)], self.device)
        call = self.eval()._last_linear_call(batch)
        for layer in self.model.modules():
            if call and isinstance(layer, nn.Linear) and layer.weight is call[1]:
                return layer
        raise ValueError(f"this {type(self.model).__name__} has no last linear layer")

    def _last_linear_call(self, batch: Batch) -> tuple[Tensor, ...]:
        with _LinearCalls() as calls:
            self.as_written(batch)
        return calls.last

    @torch.no_grad()
    def run(self, examples: Examples, encode: bool = False) -> Tensor:
        """Every example's scores or sentence vector, in order, without dropout."""
        device, groups = self.eval().device, [np.arange(len(examples))]
        if type(examples) is Examples and not is_stock(self.model):
            # It may read its padding, so only texts of one length go together.
            order = examples.lengths.argsort(kind="stable")
            groups = np.split(order, np.flatnonzero(np.diff(examples.lengths[order])) + 1)
        limit = self.tokens_at_once
        parts = [part for rows in groups for part in micro_batches(rows, examples.lengths, limit)]
        function: Any = self.encode if encode else self
        unseen = None if examples.unseen is None else torch.from_numpy(examples.unseen).to(device)
        with unseen_words(unseen):
            results = torch.cat([function(*inputs) for inputs, _ in load(examples, parts, device)])
        if len(parts) == 1:
            return results
        return results[torch.from_numpy(np.concatenate(parts).argsort()).to(device)]

    @torch.no_grad()
    def log_probabilities(self, examples: Examples) -> Tensor:
        """(examples, classes), on the host."""
        return self.head.log_probabilities(self.run(examples)).cpu().double()


class _LinearCalls(TorchFunctionMode):
    """Keeps the latest linear layer's arguments. Unlike a hook, it sees only its own thread."""

    last: tuple[Tensor, ...] = ()

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is nn.functional.linear:
            self.last = args
        return func(*args, **kwargs or {})


def _arguments(batch: Batch) -> tuple[tuple[Any, ...], int]:
    """What a model's `forward` is given, and how many rows it should return."""
    if isinstance(batch, TreeBatch):
        return (batch,), len(batch.outputs)
    tokens = batch.tokens
    if tokens.shape[1] < NARROWEST:
        tokens = nn.functional.pad(tokens, (0, NARROWEST - tokens.shape[1]), value=PADDING)
    return (tokens, batch.lengths), len(tokens)


def _build(settings: Settings, embedding: nn.Embedding, outputs: int) -> Any:
    try:
        model = settings.model(embedding, outputs, **settings.options)
        if settings.structure == "sequence":
            inspect.signature(model.forward).bind("tokens", "lengths")
    except TypeError as error:
        options = ", ".join(list(inspect.signature(settings.model).parameters)[2:]) or "none"
        hint = f"Its options are {options}" if issubclass(settings.model, Encoder) else _CONTRACT
        raise TypeError(f"cannot use {settings.model.__name__}: {error}. {hint}") from error
    return model
