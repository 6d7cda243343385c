"""Matrix products through oneDNN. torch's default, MKL, runs at half speed on AMD processors."""

from typing import Any

import torch
from torch import Tensor

_ONEDNN = (
    torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() == "AVX512"
)


def product(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """Equals `nn.functional.linear`, for two matrices, without a gradient."""
    # oneDNN compiles a kernel for each shape. That pays only for large products, and sooner if the
    # rows can be padded to one of a few sizes.
    large = len(x) >= 64 if x.is_contiguous() else x.shape[1] >= 1000
    if not (_ONEDNN and large and x.is_cpu and x.dtype == torch.float32):
        return torch.nn.functional.linear(x, weight, bias)
    spare = -len(x) % (16 if len(x) < 256 else 32) if x.is_contiguous() else 0
    padded = torch.nn.functional.pad(x, (0, 0, 0, spare)) if spare else x
    return torch.ops.mkldnn._linear_pointwise(padded, weight, bias, "none", [], "")[: len(x)]


class Linear(torch.autograd.Function):
    """`Linear.apply(x, weight, bias)` is `product` with its gradient."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        ctx.save_for_backward(x, weight)
        return product(x, weight, bias)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor, Tensor]:
        x, weight = ctx.saved_tensors
        x_gradient = product(gradient, weight.T) if ctx.needs_input_grad[0] else None
        return x_gradient, product(x.T, gradient.T).T, gradient.sum(0)
