"""The training loop."""

from collections.abc import Callable, Iterable
from typing import Any

from torch import Tensor, nn

from sentlab.denormals import flush_denormals


@flush_denormals()  # gradients that vanish along a long text would slow every step
def train_epoch(
    model: nn.Module,
    batches: Iterable[Any],
    loss: Callable[[Tensor, Tensor], Tensor],
    optimiser: Any,
) -> float:
    """Take one step of the optimiser for each batch, and return the mean of the batches' losses.

    A batch is a pair `(inputs, labels)`. One that is too large for memory can be given as an
    iterator of such pairs, whose gradients are added up before the step.
    """
    model.train()
    total: Any = 0.0
    steps = 0
    for batch in batches:
        optimiser.zero_grad()
        for inputs, labels in [batch] if isinstance(batch, tuple | list) else batch:
            value = loss(model(*inputs), labels)
            value.backward()
            total += value.detach()  # `.item()` here would make every step wait for the GPU
        optimiser.step()
        steps += 1
    if not steps:
        raise ValueError("there are no batches: make new ones for each epoch")
    return float(total) / steps
