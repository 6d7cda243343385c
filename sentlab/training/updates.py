"""What `fit` does at each step besides the optimiser's rule: schedule, penalty, cap and average."""

import math
from collections.abc import Mapping

import torch
from torch import Tensor

from sentlab.models import WordEmbedding
from sentlab.text import PADDING
from sentlab.training.examples import Examples
from sentlab.training.network import Network
from sentlab.training.optimiser import Optimiser
from sentlab.training.settings import Settings

AVERAGES_PER_ROUND = 16  # averaging at every step would cost a pass over the whole word table


class Updater:
    """An optimiser for `train_epoch`. No step of it reads a number back from the device."""

    def __init__(self, network: Network, settings: Settings, train: Examples) -> None:
        self.settings, self.steps_done = settings, 0
        self.steps_per_epoch = -(-len(train) // settings.batch_size)
        self.total_steps = settings.steps or settings.epochs * self.steps_per_epoch
        self.round_steps = settings.evaluate_every or self.steps_per_epoch

        self.weights: dict[str, Tensor] = {
            name: weight for name, weight in network.named_parameters() if weight.requires_grad
        }
        self.embeddings = [one for one in network.modules() if isinstance(one, WordEmbedding)]
        self.tables = {table for embedding in self.embeddings for table in embedding.parameters()}
        layers = [weight for weight in self.weights.values() if weight not in self.tables]
        tables = [weight for weight in self.weights.values() if weight in self.tables]
        self.optimisers = [
            Optimiser(settings.optimiser, layers, settings.learning_rate, settings.weight_decay),
            Optimiser(settings.optimiser, tables, settings.embedding_learning_rate),
        ]
        self.matrices = [weight.detach() for weight in layers if weight.dim() > 1]
        self.last_layer = network.last_layer(train) if settings.l2 or settings.max_norm else None
        self.averages = {k: x.detach().clone() for k, x in self.weights.items() if settings.average}
        self.rows_may_repeat = True  # in a table's gradient; a caller who knows better can say so

    def zero_grad(self) -> None:
        for optimiser in self.optimisers:
            optimiser.zero_grad()

    def step(self) -> None:
        settings, last = self.settings, self.last_layer
        for weight in self.weights.values() if self.rows_may_repeat else []:
            if (gradient := weight.grad) is not None and gradient.is_sparse:
                weight.grad = (
                    _merge_rows(gradient) if weight in self.tables else gradient.coalesce()
                )
        if last and settings.l2:
            for weight in last.parameters():
                (settings.l2 / 2 * weight.square().sum()).backward()
        done = self.steps_done
        scale = rate_scale(settings.schedule, done / self.steps_per_epoch, done / self.total_steps)
        if settings.decoupled_decay and self.matrices:
            kept = 1 - settings.decoupled_decay * settings.learning_rate * scale
            torch._foreach_mul_(self.matrices, kept)
        for optimiser in self.optimisers:
            optimiser.step(scale)
        self.steps_done += 1
        with torch.no_grad():
            if last and settings.max_norm:
                last.weight.renorm_(p=2, dim=0, maxnorm=settings.max_norm)
            self._average()

    def tensors(self) -> dict[str, Tensor]:
        """All that this keeps from step to step."""
        names = {weight: name for name, weight in self.weights.items()}
        return {f"average/{name}": x for name, x in self.averages.items()} | {
            f"optimiser/{names[weight]}/{place}": x
            for optimiser in self.optimisers
            for weight, state in zip(optimiser.weights, optimiser.states, strict=True)
            for place, x in enumerate(state)
        }

    def _average(self) -> None:
        shortest = min(self.steps_per_epoch, self.round_steps, self.total_steps)
        interval = -(-shortest // AVERAGES_PER_ROUND)
        if self.averages and self.steps_done % interval == 0:
            # Early on, a short memory keeps the random starting weights out of the average.
            memory = min(self.settings.average * self.steps_per_epoch, self.steps_done / 4)
            for name, average in self.averages.items():
                average.lerp_(self.weights[name], min(1.0, interval / memory))


def rate_scale(schedule: object, epochs_done: float, share_done: float) -> float:
    """What the schedule multiplies the learning rate by."""
    if schedule == "linear":
        return 1 - share_done
    if schedule == "warm-up":  # BERT's: up from 0 for a tenth of the steps, then down to 0
        return min(share_done / 0.1, (1 - share_done) / 0.9)
    if schedule == "cosine":
        return (1 + math.cos(math.pi * share_done)) / 2
    drops = schedule if isinstance(schedule, Mapping) else {}
    passed = [epoch for epoch in drops if epoch <= epochs_done]
    return drops[max(passed)] if passed else 1.0


def _merge_rows(gradient: Tensor) -> Tensor:
    """Add up each word's rows. The spare ones become padding, with a gradient of zero.

    `coalesce` would drop the spare rows, and to count them it must wait for the GPU.
    """
    rows, values = gradient._indices()[0], gradient._values()
    first = torch.searchsorted(rows.sort().values, rows)
    sums = torch.zeros_like(values).index_add_(0, first, values * (rows != PADDING)[:, None])
    merged = torch.zeros_like(rows).scatter_(0, first, rows)
    return torch.sparse_coo_tensor(merged[None], sums, gradient.shape, check_invariants=False)
