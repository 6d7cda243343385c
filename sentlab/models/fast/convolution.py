"""A convolution followed by a maximum over time, without the work that the maximum throws away."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag, max_pool2d, pad

from sentlab.models.fast.products import product

RADIX_SORT_FROM = 2**15  # torch sorts this many integers sooner than it sorts 10,000


def best_window(
    x: Tensor,
    weights: Sequence[Tensor],
    positions: Tensor,
    lengths: Tensor,
    trained: Tensor | None = None,
) -> Tensor:
    """Each filter's highest score over each sentence's windows: (batch, widths * filters).

    `x` is (1 + words, dim) with zeros first, and each weight is (width, filters, dim). For one
    sentence and weight this equals `conv1d(x[positions].T, weight.permute(1, 2, 0),
    padding=width - 1)` followed by a maximum over time. If only a few rows of `x` need a gradient,
    `trained` lists them.
    """
    windows = [_windows(positions, lengths, len(weight)) for weight in weights]
    return _BestWindow.apply(x, torch.cat(list(weights)), windows, trained)


def _windows(positions: Tensor, lengths: Tensor, width: int) -> Tensor:
    windows = pad(positions, (width - 1, width - 1)).unfold(1, width, 1)  # (batch, starts, width)
    # Windows that lie wholly in padding become copies of the last real one, so they never win.
    starts = torch.arange(windows.shape[1], device=positions.device)
    starts = starts.minimum(lengths[:, None] + (width - 2))
    return windows.gather(1, starts[:, :, None].expand(-1, -1, width))


class _BestWindow(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, x: Tensor, weight: Tensor, by_width: list[Tensor], trained: Any
    ) -> Tensor:
        places, filters, _ = weight.shape  # the places of every width's window, end to end
        # A window's score is a sum of one piece a word, so each distinct word is multiplied once.
        pieces = product(x, weight.flatten(0, 1)).view(-1, filters)  # (words * places, filters)
        ends = accumulate(windows.shape[2] for windows in by_width)
        bests, ctx.winning, ctx.trained = [], [], trained
        for windows, end in zip(by_width, ends, strict=True):
            batch, starts, width = windows.shape
            needed = windows * places + torch.arange(end - width, end, device=x.device)
            scores = embedding_bag(needed.view(-1, width), pieces, mode="sum")
            # Pooling an image whose channels come last is several times faster than Tensor.max.
            image = scores.view(batch, 1, starts, filters).permute(0, 3, 1, 2)
            best, where = max_pool2d(image, (1, starts), return_indices=True)
            bests.append(best.view(batch, filters))
            ctx.winning.append((windows, where.view(batch, filters)))
        ctx.save_for_backward(x, weight)
        return torch.cat(bests, dim=1)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor, None, None]:
        x, weight = (saved.detach() for saved in ctx.saved_tensors)
        # Only the winning window has a gradient: one word for each place, filter and sentence.
        words, parts = [], []
        for (windows, where), own in zip(
            ctx.winning, gradient.T.split(weight.shape[1]), strict=True
        ):
            width = windows.shape[2]
            words.append(windows.permute(2, 1, 0).gather(1, where.T.expand(width, -1, -1)))
            parts.append(own.expand(width, -1, -1))
        winners, upstream = (torch.cat(each).flatten(0, 1) for each in (words, parts))
        # Both are (places * filters, batch). A weight sums its words, and a word its weights.
        weight_gradient = embedding_bag(winners, x, mode="sum", per_sample_weights=upstream)
        x_gradient, rows = None, weight.flatten(0, 1)
        if ctx.needs_input_grad[0] and ctx.trained is None and x.is_cpu:
            x_gradient = _sum_by_sorting(winners, upstream, rows, len(x))
        elif ctx.needs_input_grad[0]:  # a GPU would give all of padding's long sum to one thread
            trained = torch.arange(len(x), device=x.device) if ctx.trained is None else ctx.trained
            x_gradient = _sum_by_product(winners, upstream, rows, len(x), trained)
        return x_gradient, weight_gradient.view_as(weight), None, None


def _sum_by_sorting(winners: Tensor, upstream: Tensor, weights: Tensor, words: int) -> Tensor:
    spare = max(0, RADIX_SORT_FROM - winners.numel())
    keys = pad(winners.flatten().int(), (0, spare), value=words)
    by_word, order = (part[: winners.numel()] for part in keys.sort(stable=True))
    starts = torch.searchsorted(by_word, torch.arange(words).int())
    factors = upstream.flatten().index_select(0, order)
    rows = order // winners.shape[1]
    return embedding_bag(rows, weights, starts, mode="sum", per_sample_weights=factors)


def _sum_by_product(
    winners: Tensor, upstream: Tensor, weights: Tensor, words: int, trained: Tensor
) -> Tensor:
    columns = winners.new_full((words,), len(trained))  # the last column takes the other words
    columns[trained] = torch.arange(len(trained), device=trained.device)
    factors = weights.new_zeros(len(weights), len(trained) + 1)
    factors.scatter_add_(1, columns.take(winners), upstream)
    sums = factors[:, :-1].T @ weights
    return sums.new_zeros(words, sums.shape[1]).index_copy_(0, trained, sums)
