"""Training in rounds, each followed by an evaluation, and keeping the best weights."""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from typing import Any

import numpy as np
import torch
from torch import Tensor

from sentlab.evaluation.selection import FEWEST_DEV_ROWS, best_round, class_scores, value_scores
from sentlab.progress import progress_bar
from sentlab.saving import behaviour
from sentlab.seeds import seeded
from sentlab.training.batching import (
    TOKENS_AT_ONCE,
    MicroBatch,
    load,
    micro_batches,
    training_steps,
)
from sentlab.training.examples import Examples
from sentlab.training.labels import Labels
from sentlab.training.loop import train_epoch
from sentlab.training.network import Network
from sentlab.training.settings import Settings
from sentlab.training.updates import Updater


class Trainer:
    """A round is an epoch, unless `evaluate_every` says otherwise.

    Its batches and dropout depend only on the seed and the step at which it starts. So `tensors()`
    and `history` are all that a run needs in order to resume exactly.
    """

    def __init__(
        self,
        network: Network,
        settings: Settings,
        train: Examples,
        dev: Examples | None,
        labels: Labels,
    ) -> None:
        self.network, self.settings, self.train, self.dev = network, settings, train, dev
        self.updater = Updater(network, settings, train)
        self.history: list[dict[str, Any]] = []
        self.best = {name: x.detach().clone() for name, x in self.current.items()}
        self.labels, self.select = labels, _criterion(settings, dev, labels)
        self.save: Callable[[], None] = lambda: None  # called after each round
        # Dividing by a constant, not by the batch's own count, weighs every tree node alike.
        weights = _loss_weights(train, settings.class_weight, labels) * self.updater.steps_per_epoch
        self.loss_weights = torch.tensor(weights, dtype=torch.float32).to(network.device)
        self.targets = torch.from_numpy(train.all_targets).to(network.device)

    @property
    def current(self) -> dict[str, Tensor]:
        return self.updater.weights | dict(self.network.named_buffers())

    def loss(self, scores: Tensor, places: Tensor) -> Tensor:
        return self.network.losses(scores, self.targets[places]) @ self.loss_weights[places]

    def run(self, progress: bool, callback: Callable[[dict[str, Any]], Any] | None) -> None:
        """Train to the end. However that comes, the network is left with the best weights."""
        network, settings, updater = self.network, self.settings, self.updater
        first = updater.steps_done = self.history[-1]["step"] if self.history else 0
        steps = training_steps(self.train, settings, first, network.device, network.tokens_at_once)
        counts: dict[str, Any] = {"total": updater.total_steps, "initial": first, "unit": "step"}
        bar = progress_bar(description="training", show=progress, **counts)

        def stops(row: dict[str, Any]) -> bool:
            answer = callback and callback(dict(row))
            return answer is True or answer is np.True_

        try:
            if any(map(stops, self.history)):  # a resumed run ends where an unbroken one would
                return
            while updater.steps_done < updater.total_steps and not self._out_of_patience():
                started = time.perf_counter()
                count = min(updater.round_steps, updater.total_steps - updater.steps_done)
                batches = self._announce(islice(steps, count), bar)
                with seeded(network.device, settings.seed, 1, updater.steps_done), self.sparse():
                    loss = train_epoch(network, batches, self.loss, updater)
                self._end_round(loss, started)
                shown, last = ("epoch", "train_loss", "dev_accuracy"), self.history[-1]
                bar.set_postfix({key: last[key] for key in shown if key in last}, refresh=False)
                self.save()
                if stops(last):
                    break
        finally:
            bar.close()
            if self.history:
                _copy(self.current, self.best)
            network.eval().zero_grad()

    @contextmanager
    def sparse(self) -> Iterator[None]:
        """Within this block, only the vectors of a batch's own words get a gradient."""
        embeddings = self.updater.embeddings
        try:
            for embedding in embeddings:
                embedding.in_fit = embedding.weight.is_leaf and not embedding.weight._backward_hooks
            yield
        finally:
            for embedding in embeddings:
                embedding.in_fit = False

    def tensors(self) -> dict[str, Tensor]:
        """Everything that training changes."""
        current = {f"current/{name}": x for name, x in self.current.items()}
        return (
            current | {f"best/{name}": x for name, x in self.best.items()} | self.updater.tensors()
        )

    def observe(self) -> list[behaviour.Record]:
        """The scores and losses of a few examples, and the size of their gradients in training."""
        network, rows = self.network, self.train.sample_rows()
        parts = micro_batches(rows, self.train.lengths, TOKENS_AT_ONCE)
        loaded = load(self.train, parts, network.device)
        weights = list(self.updater.weights.values())

        def compute() -> list[Tensor]:
            results = []
            for (batch,), places in loaded:
                scores = network(batch)
                results += [scores[:50], network.losses(scores, self.targets[places])[:50]]
                if network.training:
                    found = torch.autograd.grad(results[-1].mean(), weights, allow_unused=True)
                    dense = (
                        x.coalesce().values() if x.is_sparse else x for x in found if x is not None
                    )
                    results.append(torch.stack([x.norm() for x in dense]))
            return results

        records = []
        for training in (False, True):
            buffers = dict(network.train(training).named_buffers())
            with _using(buffers, buffers), self.sparse():
                records.append(behaviour.record(compute, network.device))
        return records

    def _announce(self, steps: Iterator[list[MicroBatch]], bar: Any) -> Iterator[Any]:
        for parts in steps:
            # A stand-in looks up each word of a micro-batch once, and never padding.
            self.updater.rows_may_repeat = len(parts) > 1 or not self.network.fast
            yield iter(parts)
            bar.update()

    def _out_of_patience(self) -> bool:
        patience = self.settings.patience or math.inf
        return len(self.history) - 1 - best_round(self.history, self.select) >= patience

    def _end_round(self, loss: float, started: float) -> None:
        if not math.isfinite(loss):
            raise FloatingPointError("the loss is no longer finite: lower learning_rate")
        step = self.updater.steps_done
        row = {"epoch": step / self.updater.steps_per_epoch, "step": step, "train_loss": loss}
        with _using(self.updater.weights, self.updater.averages):
            if self.dev is not None:
                row |= self._evaluate(self.dev)
            earlier = self.history[-1]["seconds"] if self.history else 0.0
            self.history.append(row | {"seconds": earlier + time.perf_counter() - started})
            if best_round(self.history, self.select) == len(self.history) - 1:
                _copy(self.best, self.current)

    @torch.no_grad()
    def _evaluate(self, examples: Examples) -> dict[str, float]:
        with seeded(self.network.device, self.settings.seed, 3):
            scores = self.network.run(examples)
        truth, scale = examples.targets, self.labels.scale
        targets = torch.from_numpy(truth).to(scores.device)
        known: Any = slice(None) if scale else targets >= 0
        row = {"dev_loss": self.network.losses(scores[known], targets[known]).mean().item()}
        if scale:
            return row | value_scores(scores[:, 0].cpu().numpy(), truth, scale[1])
        predicted = self.network.head.log_probabilities(scores).argmax(dim=1).cpu().numpy()
        return row | class_scores(predicted, truth, self.select)


def _criterion(settings: Settings, dev: Examples | None, labels: Labels) -> str:
    if settings.select:
        return settings.select
    if dev is not None and len(dev) < FEWEST_DEV_ROWS and not settings.patience:
        return "last"
    return "loss" if labels.scale else "balanced_accuracy" if settings.class_weight else "accuracy"


def _loss_weights(train: Examples, class_weight: Any, labels: Labels) -> np.ndarray:
    """Each target's share of an epoch's loss."""
    targets = train.all_targets
    weights = np.ones(len(targets)) if train.weights is None else train.weights.copy()
    if labels.scale is None:
        weights *= targets >= 0
    if class_weight == "balanced":
        totals = np.bincount(targets.clip(min=0), weights)
        weights /= np.where(totals > 0, totals, 1)[targets]
    elif class_weight:
        classes = labels.classes.tolist()
        if others := [label for label in class_weight if label not in classes]:
            raise ValueError(f"class_weight has {others[0]!r}, which is not in {classes!r:.200}")
        weights *= np.array([class_weight.get(label, 1) for label in classes])[targets]
    if not weights.any():
        raise ValueError("every example has a weight of 0")
    return weights / weights.sum()


@torch.no_grad()
def _copy(destinations: Mapping[str, Tensor], sources: Mapping[str, Tensor]) -> None:
    for name, source in sources.items():
        destinations[name].copy_(source)


@contextmanager
def _using(tensors: Mapping[str, Tensor], others: Mapping[str, Tensor]) -> Iterator[None]:
    """Give some of the tensors other values for the length of the block."""
    own = {name: tensors[name].detach().clone() for name in others}
    _copy(tensors, others)
    try:
        yield
    finally:
        _copy(tensors, own)
