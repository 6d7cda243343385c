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

from sentlab.progress import progress_bar
from sentlab.saving import behaviour
from sentlab.seeds import seeded
from sentlab.training.batching import MicroBatch, load, micro_batches, training_steps
from sentlab.training.examples import Examples
from sentlab.training.loop import train_epoch
from sentlab.training.network import Network
from sentlab.training.settings import Settings
from sentlab.training.updates import Updater


def best_round(history: list[dict[str, Any]]) -> int:
    """The round with the best dev accuracy, then the lowest dev loss; without dev, the last."""
    if not history or "dev_accuracy" not in history[0]:
        return len(history) - 1
    merits = [(row["dev_accuracy"], -row["dev_loss"]) for row in history]
    return merits.index(max(merits))


class Trainer:
    """A round is an epoch, unless `evaluate_every` says otherwise.

    Its batches and dropout depend only on the seed and the step at which it starts. So `tensors()`
    and `history` are all that a run needs in order to resume exactly.
    """

    def __init__(
        self, network: Network, settings: Settings, train: Examples, dev: Examples | None
    ) -> None:
        self.network, self.settings, self.train, self.dev = network, settings, train, dev
        self.updater = Updater(network, settings, train)
        self.history: list[dict[str, Any]] = []
        self.best = {name: x.detach().clone() for name, x in self.current.items()}

        # Dividing by a constant, not by the batch's own count, weighs every tree node alike.
        counts = np.bincount(train.all_targets, minlength=network.head.classes)
        weights = np.full(len(counts), 1 / counts.sum())
        if settings.class_weight == "balanced":
            weights = 1 / (counts.clip(min=1) * np.count_nonzero(counts))
        weights *= self.updater.steps_per_epoch
        self.loss_weights = torch.tensor(weights, dtype=torch.float32).to(network.device)

    @property
    def current(self) -> dict[str, Tensor]:
        return self.updater.weights | dict(self.network.named_buffers())

    def loss(self, scores: Tensor, targets: Tensor) -> Tensor:
        return self.network.losses(scores, targets) @ self.loss_weights[targets]

    def run(self, progress: bool, after_round: Callable[[], None]) -> None:
        """Train to the end. However that comes, the network is left with the best weights."""
        network, settings, updater = self.network, self.settings, self.updater
        first = updater.steps_done = self.history[-1]["step"] if self.history else 0
        steps = training_steps(self.train, settings, first, network.device)
        counts: dict[str, Any] = {"total": updater.total_steps, "initial": first, "unit": "step"}
        bar = progress_bar(description="training", show=progress, **counts)
        try:
            while updater.steps_done < updater.total_steps and not self._out_of_patience():
                started = time.perf_counter()
                count = min(updater.round_steps, updater.total_steps - updater.steps_done)
                batches = self._announce(islice(steps, count), bar)
                with seeded(network.device, settings.seed, 1, updater.steps_done), self.sparse():
                    loss = train_epoch(network, batches, self.loss, updater)
                self._end_round(loss, started)
                shown, last = ("epoch", "train_loss", "dev_accuracy"), self.history[-1]
                bar.set_postfix({key: last[key] for key in shown if key in last}, refresh=False)
                after_round()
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
        loaded = load(self.train, micro_batches(rows, self.train.lengths), network.device)
        weights = list(self.updater.weights.values())

        def compute() -> list[Tensor]:
            results = []
            for (batch,), targets in loaded:
                scores = network(batch)
                results += [scores[:50], network.losses(scores, targets)[:50]]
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
        return len(self.history) - 1 - best_round(self.history) >= patience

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
            if best_round(self.history) == len(self.history) - 1:
                _copy(self.best, self.current)

    @torch.no_grad()
    def _evaluate(self, examples: Examples) -> dict[str, float]:
        with seeded(self.network.device, self.settings.seed, 3):
            scores = self.network.run(examples)
        targets = torch.from_numpy(examples.targets).to(scores.device)
        right = self.network.head.log_probabilities(scores).argmax(dim=1) == targets
        loss = self.network.losses(scores[targets >= 0], targets[targets >= 0]).mean()
        return {"dev_loss": loss.item(), "dev_accuracy": right.sum().item() / len(targets)}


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
