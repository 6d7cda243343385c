"""Dropout (Srivastava et al. 2014): in training, zero a random share and scale up the rest."""

import torch
from torch import Tensor, nn


class Dropout(nn.Dropout):
    """Equal to `nn.Dropout`, whose random draws are slow on some processors."""

    def forward(self, input: Tensor) -> Tensor:
        return drop(input, self.p if self.training else 0)


class BatchwiseDropout(nn.Dropout):
    """One mask for a whole batch (Graham, Reizenstein and Robinson 2015).

    The features come in `groups` of equal size, and each group keeps the same number.
    """

    def __init__(self, p: float, groups: int) -> None:
        super().__init__(p)
        self.groups = groups

    def choose(self, features: int, device: torch.device) -> Tensor:
        """The features to keep, by their places in their groups: (groups, kept)."""
        size = features // self.groups
        kept = max(1, round(size * (1 - self.p)))
        return torch.rand(self.groups, size, device=device).argsort()[:, :kept]

    def forward(self, input: Tensor) -> Tensor:
        if not self.training:
            return input
        kept = self.choose(input.shape[1], input.device)
        mask = input.new_zeros(input.shape[1]).view(self.groups, -1)
        return input * mask.scatter_(1, kept, mask.numel() / kept.numel()).flatten()


def drop(x: Tensor, share: float) -> Tensor:
    return x * torch.rand_like(x).ge_(share).div_(1 - share) if share else x
