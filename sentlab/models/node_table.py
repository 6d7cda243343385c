"""A growing table of node states that autograd can follow in linear time."""

from typing import Any

import torch
from torch import Tensor


class NodeTable:
    """Equals keeping `table = torch.cat([table, rows])` and reading `table[rows]`.

    That copies the whole table at each level, forwards and backwards, which is quadratic in a
    deep tree. Here values and gradients live in buffers outside autograd, and an empty tensor,
    `link`, passes through the appends so that the backward pass visits readers before writers.
    A state is a tensor or a tuple of tensors, and each part has its own buffers.
    """

    def __init__(self, leaves: Any, more_rows: int) -> None:
        self.single = isinstance(leaves, Tensor)
        self.values = [x.new_zeros(len(x) + more_rows, *x.shape[1:]) for x in _parts(leaves)]
        self.gradients = [torch.zeros_like(x) for x in self.values if torch.is_grad_enabled()]
        self.link = self.values[0].new_zeros(0)
        self.filled = 0
        self.append(leaves)

    def append(self, state: Any) -> None:
        parts = _parts(state)
        found, expected = ([tuple(x.shape[1:]) for x in each] for each in (parts, self.values))
        if found != expected:
            raise ValueError(f"`leaf` gives each node a state of {expected}, but `branch` {found}")
        rows = slice(self.filled, self.filled + len(parts[0]))
        for values, part in zip(self.values, parts, strict=True):
            values[rows] = part.detach()
        self.link = _Append.apply(self.link, [x[rows] for x in self.gradients], *parts)
        self.filled = rows.stop

    def read(self, rows: Tensor) -> Any:
        parts = _Read.apply(self.link, rows, self.values, self.gradients)
        return parts[0] if self.single else parts

    def vectors(self, rows: Tensor) -> Tensor:
        """The first part of these nodes' states."""
        return _Read.apply(self.link, rows, self.values[:1], self.gradients[:1])[0]


def _parts(state: Any) -> list[Tensor]:
    parts = list(state) if isinstance(state, tuple | list) else [state]
    if not all(isinstance(part, Tensor) for part in parts):
        raise TypeError(f"a state must be a tensor or a tuple of tensors, not {state!r:.60}")
    return parts


class _Append(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, link: Tensor, gradients: list[Tensor], *parts: Tensor) -> Tensor:
        ctx.gradients = gradients
        return link.clone()

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, link: Tensor) -> tuple[Tensor | None, ...]:
        gathered = [gradient.clone() for gradient in ctx.gradients]
        for gradient in ctx.gradients:
            gradient.zero_()  # ready for another backward pass
        return link, None, *gathered


class _Read(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, link: Tensor, rows: Tensor, values: list[Tensor], gradients: list[Tensor]
    ) -> tuple[Tensor, ...]:
        ctx.rows, ctx.gradients = rows, gradients
        return tuple(part.index_select(0, rows) for part in values)

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, *parts: Tensor) -> tuple[Tensor, None, None, None]:
        for gradient, part in zip(ctx.gradients, parts, strict=True):
            gradient.index_add_(0, ctx.rows, part)
        return parts[0].new_zeros(0), None, None, None
