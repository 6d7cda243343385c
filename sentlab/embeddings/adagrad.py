"""Word vectors that are trained by AdaGrad, with one learning rate for each row."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag


class AdaGradEmbedding:
    """Each row's learning rate is divided by the root of the sum of its squared gradients so far.

    Rare words then take larger steps, so fewer epochs are needed (Duchi, Hazan and Singer, 2011).
    """

    def __init__(self, rows: np.ndarray, squares: np.ndarray, device: torch.device) -> None:
        self.rows = torch.from_numpy(rows).to(device)  # (words, dim)
        self.squares = torch.tensor(squares, dtype=self.rows.dtype, device=device)  # (words,)

    def look_up(self, ids: Tensor) -> Tensor:
        """`self.rows[ids]`. A bag of one row is the same, and faster because it prefetches."""
        return embedding_bag(ids.reshape(-1, 1), self.rows, mode="sum").view(*ids.shape, -1)

    def update(self, ids: Tensor, gradients: Tensor, rate: float) -> None:
        """Take a gradient descent step, given a gradient for each id. Overwrites `gradients`."""
        ids, gradients = ids.reshape(-1), gradients.flatten(0, -2)
        _add(self.squares, ids, torch.linalg.vector_norm(gradients, dim=1).square_())
        rates = self.squares.index_select(0, ids).rsqrt_().mul_(-rate)
        _add(self.rows, ids, gradients.mul_(rates[:, None]))


def _add(target: Tensor, ids: Tensor, values: Tensor) -> None:
    # Both sum over repeated ids. Each is the deterministic one on its device.
    if target.is_cuda:
        target.index_put_((ids,), values, accumulate=True)
    else:
        target.index_add_(0, ids, values)
