"""Adam, AdaGrad and Adadelta, for dense weights and for the few rows of a table that a batch used.

The update rules are torch's own. Its optimiser classes aren't used because they would run over a
whole embedding table at every step, or (SparseAdam) offer one rule at a fraction of the speed.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor
from torch.optim.adadelta import adadelta
from torch.optim.adagrad import adagrad
from torch.optim.adam import adam


def _adam(weights: Any, gradients: Any, means: Any, squares: Any, steps: Any, **rates: Any) -> None:
    constants: Any = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-8, "amsgrad": False, "fused": True}
    adam(weights, gradients, means, squares, [], steps, **constants, **rates)


def _adagrad(*tensors: Any, **rates: Any) -> None:
    adagrad(*tensors, lr_decay=0, eps=1e-10, **rates)


def _adadelta(*tensors: Any, **rates: Any) -> None:
    adadelta(*tensors, rho=0.95, eps=1e-6, **rates)  # Kim's constants


# name: (update rule, how many running statistics it keeps for a weight, usual learning rate)
RULES: dict[str, tuple[Any, int, float]] = {
    "adam": (_adam, 2, 0.001),
    "adagrad": (_adagrad, 1, 0.05),
    "adadelta": (_adadelta, 2, 1.0),
}


class Optimiser:
    """Equal to torch's optimiser of the same name, except on a weight with a sparse gradient.

    There, rows without a gradient are left alone, statistics and all, as in `SparseAdam`. Such a
    gradient may repeat a row only if its gradient has always been zero, as padding's is.
    """

    def __init__(
        self, name: str, weights: Iterable[Tensor], rate: float, weight_decay: float = 0.0
    ) -> None:
        self.rule, statistics, _ = RULES[name]
        self.rate, self.weight_decay = rate, weight_decay
        self.weights = list(weights)
        self.states = [
            [
                *(torch.zeros_like(weight) for _ in range(statistics)),
                # The step count: fused Adam reads it on the device, the others on the host.
                torch.zeros((), device=weight.device if name == "adam" else "cpu"),
            ]
            for weight in self.weights
        ]

    def zero_grad(self) -> None:
        for weight in self.weights:
            weight.grad = None

    @torch.no_grad()
    def step(self, scale: float = 1.0) -> None:
        """Update the weights at `scale` times the learning rate, and clear their gradients."""
        updates, borrowed = [], []
        for weight, (*statistics, steps) in zip(self.weights, self.states, strict=True):
            gradient, tables = weight.grad, [weight, *statistics]
            weight.grad = None
            if gradient is None:
                continue
            if gradient.is_sparse:
                rows, gradient = gradient._indices()[0], gradient._values().contiguous()
                parts = [table.index_select(0, rows) for table in tables]
                borrowed += [(table, rows, part) for table, part in zip(tables, parts, strict=True)]
                tables = parts
            updates.append((tables[0], gradient, *tables[1:], steps))
        if updates:
            columns = map(list, zip(*updates, strict=True))
            self.rule(
                *columns, lr=self.rate * scale, weight_decay=self.weight_decay, maximize=False
            )
        for table, rows, part in borrowed:
            table.index_copy_(0, rows, part)
